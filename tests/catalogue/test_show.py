"""`catalogue show` lists harnesses and records, and prints one record with its evidence."""

import pytest

from outlast.catalogue.loading import load_catalogue
from tests.catalogue.support import edit, reported


def test_it_goes_from_harnesses_to_records_to_evidence(pinned, outlast):
    assert outlast("catalogue", "show").out.endswith("otter  Otter 2.0, 7 records\n")
    assert "otter/budget        each OTTER.md [measured]\n" in outlast("catalogue", "show", "otter").out
    text = outlast("catalogue", "show", "otter/nested-fate").out
    parts = ["Since 1.0, before 2.0", 'outcome = "lost"', "(manual, release 1.0, 2026-01-15)", "Since 2.0", '"returns"']
    assert sorted(parts, key=text.index) == parts


def test_a_release_selects_its_era(pinned, outlast):
    (record,) = reported(outlast, "catalogue", "show", "otter/nested-fate@1.5")["records"]
    assert [(era["since"], era["extrapolated"]) for era in record["eras"]] == [("1.0", True)]


def test_every_bundled_record_can_be_shown(outlast):
    bundled = load_catalogue()
    shown = [each for name in bundled.harness_ids for each in reported(outlast, "catalogue", "show", name)["records"]]
    assert sorted(record["id"] for record in shown) == sorted(bundled.records)


def test_a_withdrawn_record_says_why_and_its_text_stays_text(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "title =", 'withdrawn = "A \\u001b[2J mistake."\ntitle =')
    edit(catalogue / "otter/budget.toml", "limit = 3", 'limit = 3\nremedy = "\\u009b2J"')
    text = outlast("catalogue", "show", "otter/budget", "--catalogue", catalogue).out
    assert "Withdrawn: A " in text
    assert {"\x1b", "\x9b"}.isdisjoint(text)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("oter", "Did you mean 'otter'"),
        ("otter/budgte", "Did you mean 'otter/budget'"),
        ("budget", "starts with its harness: otter/budget"),
        ("otter@x", "is not a release"),
    ],
)
def test_a_wrong_name_gets_a_suggestion(pinned, outlast, name, said):
    ran = outlast("catalogue", "show", name)
    assert (ran.code, said in ran.err) == (2, True)
