"""The evaluator agrees with the real harnesses on generated layouts."""

import attrs
import pytest
from hypothesis import given, settings

from outlast.catalogue.cases import expand
from outlast.catalogue.loading import load_catalogue
from outlast.predict.replay import replay
from tests.differential.comparison import ROOT, disagreements, observed, shrunk
from tests.differential.layouts import layout, layouts
from tests.probe.harnesses import PROGRAMS, installed, marker

CATALOGUE = load_catalogue()
SAMPLES = {"claude-code": 4, "codex-cli": 4}


@pytest.mark.parametrize("harness", PROGRAMS)
def test_any_layout_stays_in_its_folder_and_can_be_predicted(harness):
    @settings(max_examples=8)
    @given(layouts(harness, CATALOGUE.release(harness).version))
    def check(case):
        assert all(path == "/".join(filter(None, path.split("/"))) for path in (*case.files, *case.symlinks))
        assert {".", ".."}.isdisjoint(part for path in (*case.files, *case.symlinks) for part in path.split("/"))
        assert set(case.read) <= set(case.files)
        assert len(replay(CATALOGUE, case, ROOT)) == len(expand(case, ROOT).canaries) > 0

    check()


def test_a_number_names_one_layout():
    assert layout("aider", "1", 7) == layout("aider", "1", 7) != layout("aider", "1", 8)


@pytest.mark.parametrize("harness", [pytest.param(harness, marks=marker(harness)) for harness in PROGRAMS])
def test_the_real_harness_does_as_predicted(harness):
    installation = installed(harness)
    for number in range(1, 1 + SAMPLES.get(harness, 2)):
        assert disagreements(CATALOGUE, observed(layout(harness, installation.version, number), installation)) == {}


@pytest.mark.real_harness
def test_a_disagreement_shrinks_to_the_file_that_shows_it():
    installation = installed("codex-cli")
    without_agents = attrs.evolve(
        CATALOGUE,
        records={name: record for name, record in CATALOGUE.records.items() if name != "codex-cli/agents-chain"},
    )
    files = {"repo/AGENTS.md": "{{????}}", "repo/CLAUDE.md": "{{????}}"}
    case = attrs.evolve(layout("codex-cli", installation.version, 0), cwd="repo", read=(), skills=(), symlinks={})
    seen = observed(attrs.evolve(case, files=files), installation)
    assert shrunk(without_agents, seen, installation).files == {"repo/AGENTS.md": "{{YYYY}}"}
