"""`catalogue new` writes records that load at once, and that lint refuses until they are filled in."""

import re

import pytest

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.loading import load_catalogue
from tests.catalogue.support import OTTER, contents, edit, fates, reported


def lints(outlast):
    return {fault["lint"] for fault in reported(outlast, "catalogue", "lint")["faults"]}


@pytest.mark.parametrize("kind", sorted(all_kinds().keys() - {"harness"}))
def test_a_record_of_any_kind_is_valid_but_for_its_placeholders(catalogue, outlast, kind):
    assert outlast("catalogue", "new", "otter/fresh", "--kind", kind).code == 0
    record = load_catalogue(catalogue).records["otter/fresh"]
    assert (record.kind, record.eras[0].since) == (kind, "2.0")
    assert lints(outlast) - {"replay"} == {"placeholder"}


def test_a_new_case_is_refused_until_it_is_observed(catalogue, outlast):
    outlast("catalogue", "new", "otter/fresh", "--kind", "case")
    assert lints(outlast) == {"placeholder", "case"}


def test_a_harness_filled_in_as_the_guide_says_passes_and_predicts(catalogue, outlast, tmp_path):
    outlast("catalogue", "new", "seal", "--release", "1.4.0")
    assert lints(outlast) == {"placeholder"}
    edit(catalogue / "seal/instructions.toml", '"home"', '"chain"')
    edit(catalogue / "seal/startup-fate.toml", '"unknown"', '"kept"')
    for file in (catalogue / "seal").iterdir():
        fill_in(file, "SEAL.md")
    assert outlast("catalogue", "lint", "--fix").code == 0
    (tmp_path / "SEAL.md").write_text("Never push to main.\n")
    assert fates(outlast, "--harness", "seal", "--catalogue", "catalogue") == {("SEAL.md", 1, 1): "survives"}


def fill_in(file, text):
    file.write_text(re.sub('"TODO.*"', f'"{text}"', re.sub("  # TODO.*", "", file.read_text())))


def test_evidence_goes_to_the_era_of_its_release_and_comments_stay(catalogue, outlast):
    file = catalogue / "otter/nested-fate.toml"
    edit(file, 'since = "2.0"', 'since = "2.0"  # Bisected.')
    outlast("catalogue", "new", "otter/nested-fate", "--kind", "evidence", "--release", "1.2")
    assert lints(outlast) == {"placeholder"}
    fill_in(file, "A post")
    first, _ = load_catalogue(catalogue).records["otter/nested-fate"].eras
    assert (first.evidence[-1].version, lints(outlast), "# Bisected." in file.read_text()) == ("1.2", set(), True)


def test_an_era_states_only_what_changed_and_then_decides(pinned, catalogue, outlast):
    file, where = catalogue / "otter/budget.toml", ("--catalogue", catalogue)
    outlast("catalogue", "new", "otter/budget", "--kind", "era", "--release", "2.1", *where)
    assert "[eras.changes]  # TODO: the keys that differ" in file.read_text()
    fill_in(file, "A post")
    edit(file, "[eras.changes]", "[eras.changes]\nlimit = 9")
    edit(catalogue / "otter/harness.toml", 'release = "2.0"', 'release = "2.1"')
    assert outlast("catalogue", "lint", *where).code == 0
    assert "cut" in fates(outlast, "--harness", "otter@2.0", *where).values()
    assert "cut" not in fates(outlast, "--harness", "otter@2.1", *where).values()


def test_a_project_copies_one_record_or_adds_its_own(project, ship, outlast):
    ship(OTTER)
    outlast("catalogue", "new", "otter/budget", "--project")
    edit(project / ".outlast/records/otter/budget.toml", "limit = 3", "limit = 2")
    assert (fates(outlast)["OTTER.md", 3, 4], lints(outlast)) == ("cut", set())
    assert "already exists" in outlast("catalogue", "new", "otter/budget", "--project").err
    outlast("catalogue", "new", "otter/ours", "--kind", "note", "--project")
    assert (sorted(contents(project / ".outlast/records")), lints(outlast)) == (
        ["otter/budget.toml", "otter/ours.toml"],
        {"placeholder"},
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("otter", "already exists"),
        ("otter/budget --kind budget", "already exists"),
        ("otter/fresh", "Say what otter/fresh is with --kind"),
        ("otter/fresh --kind budgte", "Did you mean 'budget'"),
        ("otter/fresh --kind harness", "and no other record"),
        ("seal/fresh --kind note", "Start it with `outlast catalogue new seal`"),
        ("otter/bugdet --kind era", "Did you mean 'otter/budget'"),
        ("otter/nested-fate --kind era", "already has an era since 2.0"),
        ("../seal", "is not an id"),
        ("Seal", "is not an id"),
        ("seal --release newest", "is not a release"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(catalogue, outlast, tmp_path, arguments, said):
    before = contents(tmp_path)
    ran = outlast("catalogue", "new", *arguments.split())
    assert (ran.code, contents(tmp_path)) == (2, before)
    assert said in ran.err
