"""Adds an era or a piece of evidence to a record, for a contributor to fill in, or copies a record into a project."""

import os

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock, read_text, write_atomic
from outlast.catalogue.model import Catalogue, suggest
from outlast.catalogue.outline import KeyPath, with_comments
from outlast.catalogue.records import Era, Record
from outlast.catalogue.source import MANIFEST
from outlast.catalogue.versions import version_key
from outlast.catalogue.writing import record_path, record_toml
from outlast.contribute.templates import TAG_REMARK, blank_evidence, remarked

ERA, EVIDENCE = "era", "evidence"


def amend(folder: str, catalogue: Catalogue, record_id: str, part: str | None, release: str | None) -> str:
    """Writes the record to `folder` with a new `part`, or as it is. Returns the file."""
    if (record := catalogue.records.get(record_id)) is None:
        raise OutlastError(f"There is no record '{record_id}'. {suggest(record_id, sorted(catalogue.records))}")
    file = os.path.join(folder, *record_path(record_id).split("/"))
    version = catalogue.release(f"{record.harness}@{release}" if release else record.harness).version
    with FolderLock(os.path.join(folder, MANIFEST)):
        original = read_text(file) if os.path.lexists(file) else None
        if part is None and original is not None:
            raise OutlastError(f"{file}: already exists")
        amended, added = (record, ()) if part is None else _ADDITIONS[part](record, version)
        text = record_toml(amended)
        if added:
            remark = "the keys that differ from the era before"
            text = remarked(text, {"tag": TAG_REMARK, "changes": remark, "behaviour": remark}, added)
        write_atomic(file, text if original is None else with_comments(text, original))
    return file


def _with_evidence(record: Record, version: str) -> tuple[Record, KeyPath]:
    era = record.era_at(version)
    index = record.eras.index(era)
    longer = attrs.evolve(era, evidence=(*era.evidence, blank_evidence(version)))
    eras = (*record.eras[:index], longer, *record.eras[index + 1 :])
    return attrs.evolve(record, eras=eras), ("eras", index, "evidence", len(era.evidence))


def _with_era(record: Record, version: str) -> tuple[Record, KeyPath]:
    """It starts as a copy of the one before, or of the nearest that has a behaviour."""
    if any(version_key(era.since) == version_key(version) for era in record.eras):
        raise OutlastError(f"{record.id} already has an era since {version}. Give the new one's start with --release.")
    index = sum(version_key(era.since) < version_key(version) for era in record.eras)
    nearest = (*reversed(record.eras[:index]), *record.eras[index:])
    model = next((era for era in nearest if era.behaviour is not None), nearest[0])
    era = Era(since=version, behaviour=model.behaviour, variants=model.variants, evidence=(blank_evidence(version),))
    return attrs.evolve(record, eras=(*record.eras[:index], era, *record.eras[index:])), ("eras", index)


_ADDITIONS = {ERA: _with_era, EVIDENCE: _with_evidence}
