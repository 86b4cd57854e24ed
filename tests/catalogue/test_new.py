"""`catalogue new` writes records that load at once, and that lint refuses until they are filled in."""

import re

import pytest

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.loading import load_catalogue
from tests.catalogue.support import contents, edit, fates, reported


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
        file.write_text(re.sub('"TODO.*"', '"SEAL.md"', re.sub("  # TODO.*", "", file.read_text())))
    assert outlast("catalogue", "lint", "--fix").code == 0
    (tmp_path / "SEAL.md").write_text("Never push to main.\n")
    assert fates(outlast, "--harness", "seal", "--catalogue", "catalogue") == {("SEAL.md", 1, 1): "survives"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("otter", "already exists"),
        ("otter/budget --kind budget", "already exists"),
        ("otter/fresh", "Say what otter/fresh is with --kind"),
        ("otter/fresh --kind budgte", "Did you mean 'budget'"),
        ("otter/fresh --kind harness", "and no other record"),
        ("seal/fresh --kind note", "Start it with `outlast catalogue new seal`"),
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
