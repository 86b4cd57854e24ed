"""Each lint finds its fault, with the file, line and key, and nothing else."""

import datetime
import os
import re

import pytest

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.source import SCHEMA_VERSION
from outlast.catalogue.stamp import next_version
from outlast.catalogue.validation import read_manifest
from outlast.catalogue.versions import version_key
from outlast.contribute.lint import LINTS
from tests.catalogue.support import OTTER, SAVED_AS, contents, edit, reported
from tests.support import PROJECT

CASE = "cases/long-file"
OWN_RUN = 'case = "otter/long-file"\nversion = "2.0"'
FIRST, SECOND = "eras[0].evidence[0]", "eras[0].evidence[1]"

FAULTS = [
    ("schema", "budget", "limit = 3", "limit = 3.5", 30, "eras[0].behaviour.limit", "integer"),
    ("schema", CASE, "date =", "red = []\ndate =", 4, "red", "did you mean 'read'"),
    ("id", "budget", "otter/budget", "otter/size", 2, "id", "must be 'otter/budget'"),
    ("reference", "budget", "otter/notes", "otter/none", 25, "eras[0].behaviour.members[0]", "no record"),
    ("placeholder", "budget", "each OTTER.md", "TODO: a title", 4, "title", "is not filled in"),
    ("placeholder", "budget", "limit = 3", "limit = 3  # TODO: ask", 30, "eras[0].behaviour.limit", "check this"),
    ("evidence", "budget", 'source = "manual"\n', "", 9, FIRST, "needs a `source`"),
    ("evidence", "budget", '"documented"', '"measured"', 13, f"{FIRST}.source", "needs a `case`"),
    ("evidence", "budget", '"measured"', '"documented"', 17, f"{SECOND}.tag", "cites a run of ours"),
    ("evidence", "budget", "long-file", "lng-file", 20, f"{SECOND}.case", "Did you mean 'otter/long-file'"),
    ("evidence", "budget", "otter/long-file", "seal/long-file", 20, f"{SECOND}.case", "another harness"),
    ("evidence", "budget", '"2.0"', '"2.1"', 21, f"{SECOND}.version", "was measured on 2.0"),
    ("evidence", "budget", OWN_RUN, 'case = "otter/long-file"', 16, SECOND, 'add `version = "2.0"`'),
    ("evidence", "budget", OWN_RUN, 'source = "docs/evidence.md#one-off-runs"', 16, SECOND, "needs the `version`"),
    ("evidence", "budget", "2026-01-15", "2999-01-15", 12, f"{FIRST}.date", "in the future"),
    ("evidence", "budget", "Invented for the tests.", " ", 11, f"{FIRST}.observed", "is blank"),
    ("evidence", "budget", "source", "trials = { seen = 9, of = 8 }\nsource", 13, f"{FIRST}.trials", "9 of 8"),
    ("evidence", "budget", "source", 'outcome = "lost"\nsource', 13, f"{FIRST}.outcome", "contradicts a fate"),
    ("evidence", "nested-fate", 'version = "1.0"', 'version = "2.5"', 14, f"{FIRST}.version", "era since 2.0"),
    ("case", CASE, "otter/long-file", "otter/long", 2, "id", "must be 'otter/long-file'"),
    ("case", CASE, "date =", 'read = ["/etc/a"]\ndate =', 4, "read[0]", "must be a relative path"),
    ("case", CASE, "{{....}}", "{{...}}", 7, "files.repo/OTTER.md", "is not a canary"),
    ("case", CASE, "{{YYYY}}\n{{lines 2}}Last. {{....}}", "{{????}}", 6, "files", "no canary has been observed"),
    ("replay", CASE, "{{....}}", "{{YY..}}", 7, "files.repo/OTTER.md", "canary 2 was seen YY.. (present: start, t"),
]


def lint(outlast, *arguments):
    return reported(outlast, "catalogue", "lint", *arguments)["faults"]


def named(faults):
    return [(fault["lint"], os.path.basename(fault["file"])) for fault in faults]


def test_a_sound_catalogue_passes(catalogue, outlast):
    ran = outlast("catalogue", "lint")
    assert (ran.code, ran.out) == (0, "No faults in 7 records and 1 case (all replayed).\n")


@pytest.mark.parametrize(("name", "record", "old", "new", "line", "key", "said"), FAULTS)
def test_a_fault_is_located_and_explained(catalogue, outlast, name, record, old, new, line, key, said):
    edit(catalogue / f"otter/{record}.toml", old, new)
    (fault,) = lint(outlast, "--skip", "canonical")
    assert (fault["lint"], fault["line"], fault["key"]) == (name, line, key)
    assert fault["file"] == os.path.join("catalogue", "otter", *f"{record}.toml".split("/"))
    assert said in fault["message"]


def test_eras_out_of_order_are_located(catalogue, outlast):
    edit(catalogue / "otter/nested-fate.toml", 'since = "2.0"', 'since = "0.5"')
    ran = outlast("catalogue", "lint", "--skip", "evidence")
    assert ran.code == 1
    assert "nested-fate.toml:22: eras[1].since: must be later than 1.0: list eras oldest first [eras]" in ran.out
    assert ran.out.endswith("1 fault in 7 records and 1 case (0 replayed).\n")


def test_a_record_that_contradicts_a_case_fails_the_replay(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "limit = 3", "limit = 4")
    assert named(lint(outlast)) == [("replay", "long-file.toml")]


@pytest.mark.parametrize(
    "path", ["loose.toml", "otter/deep/a.toml", "otter/a.TOML", "otter/a.toml.txt", "otter/a.yaml"]
)
def test_a_record_that_would_never_be_read_is_found(catalogue, outlast, path):
    (catalogue / path).parent.mkdir(exist_ok=True)
    (catalogue / path).write_text("")
    assert named(lint(outlast)) == [("stray", os.path.basename(path))]


def test_text_about_a_todo_list_is_no_placeholder(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "each OTTER.md", "TODO.md and the TODO list")
    assert lint(outlast) == []


def test_fix_gives_the_canonical_form_and_keeps_comments_and_line_ends(catalogue, outlast):
    outlast("catalogue", "lint", "--fix")
    outlast("catalogue", "stamp")
    file = catalogue / "otter/budget.toml"
    wanted = file.read_text().replace("limit = 3", "# Counted.\nlimit = 3  # Twice.").replace("\n", "\r\n")
    edit(file, 'unit = "lines"\nlimit = 3', "# Counted.\nlimit=3 # Twice.\nunit = 'lines'")
    edit(file, "#:schema ../../schemas/record.schema.json\n", "")
    file.write_bytes(SAVED_AS["crlf"](file.read_text()))
    assert named(lint(outlast)) == [("canonical", "budget.toml")]
    assert (lint(outlast, "--fix"), file.read_bytes().decode()) == ([], wanted)
    assert reported(outlast, "catalogue", "lint", "--fix")["rewritten"] == []


def test_fix_moves_a_catalogue_to_the_newest_schema_and_changes_no_record(catalogue, outlast):
    assert lint(outlast, "--fix") == []
    assert read_manifest(str(catalogue))["schema_version"] == SCHEMA_VERSION
    assert "[eras.changes]" in (catalogue / "otter/nested-fate.toml").read_text()
    assert load_catalogue(catalogue).records == load_catalogue(OTTER).records


def test_a_key_outside_its_mode_is_located(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "limit = 3", "limit = 3\nlargest = 9")
    (fault,) = lint(outlast)
    assert (fault["lint"], fault["key"], fault["line"]) == ("mode", "eras[0].behaviour.largest", 31)
    assert 'applies only with `effect` = "restores' in fault["message"]


@pytest.mark.parametrize(
    ("since", "changes", "said"),
    [("3.0", "limit = 9", "`release` in otter/harness.toml is 2.0: raise that to 3.0"), ("2.0", "", "changes nothing")],
)
def test_an_era_with_no_effect_is_found(catalogue, outlast, since, changes, said):
    with (catalogue / "otter/budget.toml").open("a") as file:
        file.write(f'[[eras]]\nsince = "{since}"\nchanges = {{ {changes} }}\n')
        file.write('evidence = [{ tag = "documented", observed = "So.", source = "manual", date = 2026-01-15 }]\n')
    (fault,) = lint(outlast, "--skip", "evidence")
    assert (fault["lint"], said in fault["message"]) == ("effect", True)


def test_fix_leaves_an_invalid_file_alone(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "limit = 3", "limit=3\ncolour='red'")
    before = contents(catalogue)
    assert (named(lint(outlast, "--fix")), contents(catalogue)) == ([("schema", "budget.toml")], before)


@pytest.mark.parametrize("form", sorted(SAVED_AS.keys() - {"no-final-newline"}))
def test_encoding_and_line_ends_are_no_fault(catalogue, outlast, form):
    for file in catalogue.rglob("*.toml"):
        file.write_bytes(SAVED_AS[form](file.read_text() + "# Vérifié.\n"))
    assert lint(outlast) == []


def test_changed_records_pass_and_say_so_in_their_version_until_stamp(catalogue, outlast):
    assert "nothing to do" in outlast("catalogue", "stamp").out
    edit(catalogue / "otter/budget.toml", "Invented", "Made up")
    edited = load_catalogue(catalogue)
    assert (lint(outlast), edited.version) == ([], f"2026.01.15+1079d06b.edited.{edited.digest[7:15]}")
    assert "(was 2026.01.15+1079d06b)" in outlast("catalogue", "stamp").out
    assert lint(outlast) == []
    assert version_key(load_catalogue(catalogue).version) > version_key(load_catalogue(OTTER).version)


def test_a_change_in_any_layout_passes_between_releases(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", 'title = "each OTTER.md"', "title='every OTTER.md'")
    assert lint(outlast) == []


def test_a_version_written_by_hand_is_refused(catalogue, outlast):
    edit(catalogue / "catalogue.toml", "2026.01.15+1079d06b", "2.0")
    assert named(lint(outlast)) == [("version", "catalogue.toml")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2026.01.14+00000000", "2026.01.15"),
        ("2026.01.15+00000000", "2026.01.15.1"),
        ("2026.03.01.9+00000000", "2026.03.01.10"),
    ],
)
def test_versions_rise_within_a_day_and_on_a_slow_clock(old, new):
    assert next_version(old, "sha256:abcdef0123", datetime.date(2026, 1, 15)) == f"{new}+abcdef01"


def test_an_unknown_lint_cannot_be_skipped(catalogue, outlast):
    ran = outlast("catalogue", "lint", "--skip", "verison")
    assert (ran.code, "There is no lint 'verison'" in ran.err) == (2, True)


@pytest.mark.parametrize("command", [["lint", "--fix"], ["stamp"], ["new", "seal"]])
def test_the_installed_catalogue_is_never_changed(project, ship, catalogue, outlast, command):
    ship(catalogue)
    ran = outlast("catalogue", *command)
    assert (ran.code, "There is no catalogue/ here" in ran.err) == (2, True)


def test_the_guide_lists_every_lint():
    guide = (PROJECT / "docs/contributing.md").read_text().partition("## What lint checks")[2]
    assert re.findall(r"^\| `(\w+)` \|", guide, re.MULTILINE) == list(LINTS)
