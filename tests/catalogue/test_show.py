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


def test_a_variant_is_shown_and_compared_in_words(pinned, catalogue, outlast):
    with (catalogue / "otter/budget.toml").open("a") as file:
        file.write('[[eras.variants]]\nwhen = { "env:ROOMY" = true }\nchanges = { limit = 9 }\n')
    sentence = "`limit` = 9 when `env:ROOMY` is true."
    assert sentence in outlast("catalogue", "show", "otter/budget", "--catalogue", catalogue).out
    assert f"Now: {sentence}" in outlast("catalogue", "diff", catalogue).out
    assert "env:ROOMY" in outlast("catalogue", "export", "--format", "html", "--catalogue", catalogue).out


def test_the_matrix_tells_a_feature_that_is_absent_from_one_that_is_unknown(catalogue, outlast):
    edit(catalogue / "otter/nested-fate.toml", 'outcome = "returns"', 'outcome = "no-such-feature"')
    table = outlast("compact-matrix", "--format", "markdown", "--catalogue", catalogue).out
    assert "| On-demand instructions | n/a |" in table
    (harness,) = reported(outlast, "compact-matrix", "--catalogue", catalogue)["harnesses"]
    assert "no-such-feature" in [fact["outcome"] for fact in harness["facts"]]
