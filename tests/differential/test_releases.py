"""The catalogue's eras predict what earlier releases were seen to do."""

import datetime
import json
from collections import defaultdict

import pytest

from outlast.catalogue.cases import load_cases
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import version_key
from tests.differential.history import FOLDER, judged, read_history
from tests.differential.sweep import changes, eras_are_bisected, monthly, worth_asking
from tests.support import write_files

CATALOGUE = load_catalogue()
HARNESSES = sorted(file.stem for file in FOLDER.glob("*.toml"))


@pytest.mark.parametrize("harness", HARNESSES)
@pytest.mark.slow
def test_every_release_is_predicted_but_for_its_known_exceptions(harness):
    cases = {case.id.partition("/")[2]: case for case in load_cases(CATALOGUE, harness)}
    history = read_history(harness)
    assert judged(CATALOGUE, cases, history) == history
    assert history


def test_evidence_that_cites_the_history_is_in_it():
    histories = {f"tests/differential/releases/{harness}.toml": read_history(harness) for harness in HARNESSES}
    evidence = [item for record in CATALOGUE.records.values() for era in record.eras for item in era.evidence]
    cited = [item for item in evidence if item.source in histories]
    assert cited
    for item in cited:
        _, named, case = item.observed.removesuffix(").").partition("(case ")
        rows = histories[item.source][item.version]
        assert case in rows if named else rows, item


@pytest.mark.parametrize(
    ("release", "agents_md", "listing"),
    [
        ("2.1.214", "ignored", "lost"),
        ("2.1.280", "ignored", "lost"),
        ("2.1.281", "survives", "lost"),
        ("2.1.303", "survives", "lost"),
        ("2.1.304", "survives", "survives"),
    ],
)
def test_predict_follows_the_release_of_claude_code(outlast, tmp_path, release, agents_md, listing):
    files = {"AGENTS.md": "Use pnpm.\n", ".claude/skills/ship/SKILL.md": "---\ndescription: Ships it\n---\nGo.\n"}
    shop = write_files(tmp_path / "shop", files)
    ran = outlast("predict", shop, "--harness", f"claude-code@{release}", "--no-home", "--format", "json")
    spans = json.loads(ran.out)["harnesses"][0]["spans"]
    assert [span["verdict"] for span in spans if span["path"] == "AGENTS.md"] == [agents_md]
    assert [span["verdict"] for span in spans if "claude-code/skill-listing-fate" in span["records"]] == [listing]


def test_bisection_finds_each_change_and_steps_over_what_a_release_cannot_run():
    changed, broken = {"a": "1.10", "b": "1.41", "c": "1.10", "never": "9"}, {("1.40", "b"), ("1.32", "a")}
    known = defaultdict(dict)

    def answers(release, questions):
        runnable = [name for name in questions if (release, name) not in broken]
        known[release] |= {name: version_key(release) >= version_key(changed[name]) for name in runnable}

    answers("1.0", changed)
    answers("1.63", changed)
    found = changes([f"1.{minor}" for minor in range(64)], known.__getitem__, answers)
    assert found == [("1.9", "1.10", "a"), ("1.9", "1.10", "c"), ("1.39", "1.41", "b")]
    assert sum(map(bool, known.values())) < 20


def test_a_settled_difference_costs_no_run():
    known = defaultdict(dict, {"1": {"a": "Y"}, "3": {"a": "."}})
    assert changes(["1", "2", "3"], known.__getitem__, lambda *_: pytest.fail("asked"), lambda *_: True) == []


@pytest.mark.parametrize(
    ("starts", "expected"),
    [(["1.4"], True), (["1.3"], True), (["1.0", "2.0"], True), (["1.2"], False), (["1.4", "1.6"], False)],
)
def test_an_era_is_bisected_where_one_case_tells_its_neighbours_apart(starts, expected):
    known = {"1.0": {"b": "Y"}, "1.2": {"a": "Y"}, "1.4": {"a": "."}, "1.6": {"a": ".", "b": "."}}
    assert eras_are_bisected(starts, list(known), known.__getitem__) == expected


def test_releases_between_two_run_the_most_telling_cases_and_those_that_are_unexplained_or_failed():
    newest = {"same": "YYYY ....", "odd": "....", "known": "....", "failed": "....", "broad": "YYYY .Y.Y"}
    oldest = {"same": "YYYY ....", "odd": "YYYY", "known": "YYYY", "broad": "YYYY ...."}
    assert worth_asking(oldest, newest, 1, lambda name: name != "odd") == ["broad", "odd", "failed"]


def test_the_sweep_takes_one_release_a_month_and_prefers_those_it_has_measured():
    days = {"1.0": (5, 30), "1.1": (6, 2), "1.2": (6, 20), "1.3": (7, 1), "1.4": (7, 9), "1.9": (9, 1), "1.10": (9, 2)}
    days = {version: datetime.date(2026, *day) for version, day in days.items()}
    assert monthly(days, datetime.date(2026, 6, 1), measured={"1.4"}) == ["1.1", "1.4", "1.9", "1.10"]
