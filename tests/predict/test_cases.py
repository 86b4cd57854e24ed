"""The evaluator agrees with what the real harnesses did."""

import attrs
import pytest

from outlast.catalogue.cases import load_cases
from outlast.catalogue.loading import load_catalogue
from outlast.predict.replay import replay

CATALOGUE = load_catalogue()
CASES = [case for harness in CATALOGUE.harness_ids for case in load_cases(CATALOGUE, harness)]


def disagreements(case):
    return [(c.path, c.offset, c.expected, seen) for c, seen in replay(CATALOGUE, case).items() if not c.agrees(seen)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
@pytest.mark.slow
def test_every_canary_is_predicted(case):
    assert replay(CATALOGUE, case), "a case needs a canary"
    assert disagreements(case) == []


def test_a_wrong_expectation_is_caught():
    case = next(case for case in CASES if case.id == "codex-cli/monorepo-chain")
    wrong = attrs.evolve(case, files={**case.files, "repo/web/AGENTS.md": "{{YYYY}}"})
    assert disagreements(wrong) == [("repo/web/AGENTS.md", 0, "YYYY", "....")]
