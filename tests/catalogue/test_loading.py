"""A catalogue is read as people save it, and a wrong one is refused with every fault located."""

import os

import pytest

from outlast.base.errors import OutlastError
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.structure import structure
from outlast.catalogue.validation import InvalidFilesError
from tests.catalogue.support import OTTER, SAVED_AS, edit

BEHAVIOUR = "eras[0].behaviour"
PATTERNS = 'patterns = [\n    "OTTER.md",\n]'


def faults(folder):
    with pytest.raises(InvalidFilesError) as raised:
        load_catalogue(folder)
    return {(os.path.basename(fault.file), fault.key): fault.message for fault in raised.value.faults}


@pytest.mark.parametrize(
    ("name", "old", "new", "key", "said"),
    [
        ("budget", "limit = 3", 'limit = "3"', f"{BEHAVIOUR}.limit", "integer"),
        ("budget", "limit = 3", "limit = 3.0", f"{BEHAVIOUR}.limit", "integer"),
        ("budget", "limit = 3", "limit = true", f"{BEHAVIOUR}.limit", "integer"),
        ("budget", "limit = 3", "limit = -1", f"{BEHAVIOUR}.limit", "minimum"),
        ("budget", "limit = 3", "", BEHAVIOUR, "'limit' is a required"),
        ("budget", "limit = 3", "limit = 3\nreserve = 1", f"{BEHAVIOUR}.reserve", "did you mean 'reserved'"),
        ("budget", '"lines"', '"words"', f"{BEHAVIOUR}.unit", "'words' is not one of"),
        ("budget", 'kind = "budget"', 'kind = "limit"', "kind", "'limit' is not one of"),
        ("budget", 'kind = "budget"', 'kind = ["budget"]', "kind", "is not one of"),
        ("budget", "2026-01-15", '"2026-01-15"', "eras[0].evidence[0].date", "without quotes"),
        ("budget", "2026-01-15", "2026-01-15T10:00:00", "eras[0].evidence[0].date", "is not a date"),
        ("budget", '"documented"', '"guessed"', "eras[0].evidence[0].tag", "'guessed' is not one of"),
        ("budget", 'since = "1.0"', "since = 1.0", "eras[0].since", "string"),
        ("budget", 'since = "1.0"', 'since = "v1"', "eras[0].since", "is not a release"),
        ("budget", 'since = "1.0"', 'since = "1.0\\n"', "eras[0].since", "is not a release"),
        ("budget", '"otter/budget"', '"Otter Budget"', "id", "is not an id"),
        ("budget", '"otter/budget"', '"otter/notes"', "id", "must be 'otter/budget'"),
        ("budget", '"otter/notes"', '"otter/note"', f"{BEHAVIOUR}.members[0]", "Did you mean 'otter/notes'"),
        ("notes", PATTERNS, 'patterns = "OTTER.md"', f"{BEHAVIOUR}.patterns", "array"),
        ("notes", PATTERNS, 'ignore_case = "false"', f"{BEHAVIOUR}.ignore_case", "boolean"),
        ("notes", '"otter/startup-fate"', '"otter/format"', f"{BEHAVIOUR}.fate", "takes a fate record"),
        ("nested-fate", 'since = "2.0"', 'since = "0.9"', "eras[1].since", "oldest first"),
        ("nested-fate", 'since = "2.0"', 'since = "1.0.0"', "eras[1].since", "oldest first"),
    ],
)
def test_a_fault_names_its_file_and_key(catalogue, name, old, new, key, said):
    edit(catalogue / f"otter/{name}.toml", old, new)
    found = faults(catalogue)
    assert list(found) == [(f"{name}.toml", key)]
    assert said in found[f"{name}.toml", key]


def test_every_fault_is_reported_at_once_and_a_command_exits_2(catalogue, outlast):
    edit(catalogue / "otter/budget.toml", "limit = 3", 'limit = "3"\ncolour = 1')
    edit(catalogue / "otter/imports.toml", "hops = 2", "hops = = 2")
    edit(catalogue / "otter/nested-fate.toml", 'since = "2.0"', 'since = "0.9"')
    assert list(faults(catalogue)) == [
        ("budget.toml", f"{BEHAVIOUR}.colour"),
        ("budget.toml", f"{BEHAVIOUR}.limit"),
        ("imports.toml", ""),
        ("nested-fate.toml", "eras[1].since"),
    ]
    ran = outlast("predict", "--catalogue", catalogue)
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (2, "", 4)
    assert "imports.toml: not valid TOML: Invalid value (at line 25" in ran.err


@pytest.mark.parametrize("wrong", [{"patterns": "a.md"}, {"ignore_case": "false"}, {"rank": "1"}, {"pattern": []}])
def test_structuring_coerces_nothing_even_without_the_schema(wrong):
    table = {"folders": ["root"], "fate": "otter/startup-fate"}
    assert structure(table, Discovery).folders == ("root",)
    with pytest.raises(Exception, match=r"expected|Extra fields"):
        structure(table | wrong, Discovery)


def test_a_withdrawn_record_stops_applying_and_cannot_be_named(catalogue):
    edit(catalogue / "otter/budget.toml", "title =", 'withdrawn = "A mistake."\ntitle =')
    loaded = load_catalogue(catalogue)
    assert loaded.records.keys() - {record.id for record in loaded.release("otter").records} == {"otter/budget"}
    edit(catalogue / "otter/imports.toml", "title =", 'withdrawn = "A mistake."\ntitle =')
    assert "is withdrawn" in faults(catalogue)["format.toml", f"{BEHAVIOUR}.imports"]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"# Soon.\n", b"\0\1\xff", b"a = " + b"[" * 5000])
@pytest.mark.parametrize("name", ["otter/budget.toml", "otter/harness.toml", "catalogue.toml"])
def test_a_file_without_usable_content_is_named(catalogue, outlast, name, content):
    (catalogue / name).write_bytes(content)
    for command, code in (["predict"], 2), (["catalogue", "lint"], 1):
        ran = outlast(*command, "--catalogue", catalogue)
        assert (ran.code, str(catalogue / name) in ran.out + ran.err) == (code, True)


def test_a_folder_that_is_no_catalogue_is_refused(catalogue):
    for folder in (catalogue / "otter", catalogue / "missing", catalogue / "otter/budget.toml"):
        with pytest.raises(OutlastError, match=r"not a catalogue: it has no catalogue\.toml"):
            load_catalogue(folder)
    (catalogue / "otter").rename(catalogue / ".otter")
    assert "has no records" in faults(catalogue)["catalogue", ""]


def test_a_newer_schema_asks_for_an_upgrade_and_judges_nothing(catalogue, outlast):
    edit(catalogue / "catalogue.toml", "schema_version = 1", "schema_version = 99\nsigned = true")
    for command in (["predict"], ["catalogue", "lint"], ["catalogue", "new", "seal"], ["catalogue", "pin"]):
        ran = outlast(*command, "--catalogue", catalogue)
        assert ran.code == 2
        assert ran.err.endswith("uses record schema 99, and this outlast reads up to 2. Upgrade outlast.\n")


@pytest.mark.parametrize("form", SAVED_AS)
def test_how_files_are_saved_changes_neither_records_nor_digest(catalogue, form):
    edit(catalogue / "otter/harness.toml", 'title = "Otter"', 'title = """Loutre\nrusée"""')
    expected = load_catalogue(catalogue)
    for file in catalogue.rglob("*.toml"):
        file.write_bytes(SAVED_AS[form](file.read_text(encoding="utf-8")))
    assert load_catalogue(catalogue) == expected
    assert expected.records["otter/harness"].title == "Loutre\nrusée"


def test_comments_layout_and_cases_are_outside_the_digest(catalogue):
    edit(catalogue / "otter/budget.toml", 'unit = "lines"\nlimit = 3', "# Short.\nlimit=0x3  # lines\n\nunit = 'lines'")
    (catalogue / "otter/cases/long-file.toml").unlink()
    assert load_catalogue(catalogue).digest == load_catalogue(OTTER).digest


@pytest.mark.parametrize(("old", "new"), [("limit = 3", "limit = 4"), ("each", "Each"), ("01-15", "01-16")])
def test_any_value_is_inside_the_digest(catalogue, old, new):
    edit(catalogue / "otter/budget.toml", old, new)
    assert load_catalogue(catalogue).digest != load_catalogue(OTTER).digest
