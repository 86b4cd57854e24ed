"""A catalogue as a contributor has it: whatever could be read, and the faults of the rest."""

import os

import attrs

from outlast.catalogue.cases import Case
from outlast.catalogue.loading import assemble
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.own_records import laid_over
from outlast.catalogue.records import Record
from outlast.catalogue.source import SCHEMA_VERSION, case_files, harness_folders
from outlast.catalogue.structure import structure
from outlast.catalogue.validation import Fault, InvalidFilesError, read_checked, read_manifest, read_records


@attrs.frozen
class DraftCatalogue:
    """A catalogue that may have faults. `records` and `cases` are by file; an invalid case or `version` is None.

    `catalogue` has only the harnesses whose records are all valid.
    """

    folder: str
    version: str | None
    has_older_schema: bool
    records: dict[str, Record]
    cases: dict[str, Case | None]
    catalogue: Catalogue
    faults: list[Fault]
    beneath: Catalogue | None

    @property
    def sound_records(self) -> dict[str, Record]:
        """By file: those of the harnesses whose records are all valid."""
        return {
            file: record for file, record in self.records.items() if self.catalogue.records.get(record.id) == record
        }


def read_draft(folder: str, beneath: Catalogue | None = None) -> DraftCatalogue:
    """A project's own records have no manifest, and lie over the catalogue `beneath`."""
    faults: list[Fault] = []
    try:
        manifest = {} if beneath else read_manifest(folder)
    except InvalidFilesError as error:
        manifest, faults = {}, list(error.faults)
    version, has_older_schema = manifest.get("version"), manifest.get("schema_version", SCHEMA_VERSION) < SCHEMA_VERSION
    tables, record_faults = read_records(folder, beneath.records if beneath else None)
    cases: dict[str, Case | None] = {}
    for file in (file for harness in harness_folders(folder) for file in case_files(folder, harness)):
        table, found = read_checked(file, "case")
        cases[file] = structure(table, Case) if table else None
        faults += found
    unsound = {os.path.dirname(fault.file) for fault in record_faults}
    sound = [table for file, table in tables.items() if os.path.dirname(file) not in unsound]
    records = {file: structure(table, Record) for file, table in tables.items()}
    catalogue = laid_over(beneath, sound, folder) if beneath else assemble(version or "0", sound, folder)
    return DraftCatalogue(folder, version, has_older_schema, records, cases, catalogue, faults + record_faults, beneath)
