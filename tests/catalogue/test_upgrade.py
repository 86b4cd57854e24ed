"""A catalogue in record schema 1 still loads, has the same digest, and predicts what it did."""

import json
import os

import pytest

from outlast.catalogue.cases import load_cases
from outlast.catalogue.loading import digest, load_catalogue
from outlast.catalogue.records import Record
from outlast.catalogue.releases.archive import FOLDER, load_release, read_archive
from outlast.catalogue.schema import record_schema
from outlast.catalogue.structure import structure
from outlast.catalogue.upgrade import upgraded
from outlast.catalogue.validation import schema_faults
from outlast.predict.replay import replay
from tests.generated import promises
from tests.support import PROJECT

VERSION = "2026.12.25+cff477dc"
MANIFEST, TABLES = read_archive(os.path.join(FOLDER, f"{VERSION}.json.gz"))


def names_in(value):
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {*(value if isinstance(value, dict) else ()), *(name for child in children for name in names_in(child))}


def test_its_digest_is_that_of_the_records_as_they_were_written():
    assert MANIFEST["schema_version"] == 1
    assert load_release(VERSION).digest == digest(TABLES)
    assert digest(TABLES).startswith("sha256:cff477dc")


def test_every_key_of_schema_1_is_current_or_is_upgraded():
    old = json.loads((PROJECT / "tests/catalogue/schema-1.json").read_text(encoding="utf-8"))
    retired = {name.partition(".")[2] for name in old.keys() - promises.current(record_schema()).keys()}
    assert retired <= names_in(TABLES), "the archive must have an example of each"
    changed = [
        table for table in TABLES if not retired.isdisjoint(names_in([e.get("behaviour") for e in table["eras"]]))
    ]
    assert [fault for table in changed for fault in schema_faults(table, "record", table["id"])] == []


def test_upgrading_twice_changes_nothing_more():
    assert all(structure(upgraded(table), Record) == structure(table, Record) for table in TABLES)


@pytest.mark.parametrize("harness", load_release(VERSION).harness_ids)
def test_the_cases_that_it_cites_are_still_predicted(harness):
    old = load_release(VERSION)
    cited = {item.case for record in old.records.values() for era in record.eras for item in era.evidence}
    cases = [case for case in load_cases(load_catalogue(), harness) if case.id in cited]
    wrong = [case.id for case in cases if not all(canary.agrees(seen) for canary, seen in replay(old, case).items())]
    assert wrong == []
