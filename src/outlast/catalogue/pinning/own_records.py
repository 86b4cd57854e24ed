"""A project's own records in `.outlast/records`, laid over its catalogue."""

import hashlib
import os

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import assemble
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.lock import records_folder
from outlast.catalogue.source import OWN_RECORDS, Table, record_files
from outlast.catalogue.stamp import edited_version


def own_records_folder(root: str) -> str:
    if (folder := records_folder(root, OWN_RECORDS)) is None:
        raise OutlastError(f"{os.path.join(root, OWN_RECORDS)}: leads out of the project")
    return folder


def is_own_records_folder(path: str, root: str) -> bool:
    return os.path.realpath(path) == os.path.realpath(os.path.join(root, OWN_RECORDS))


def with_own_records(catalogue: Catalogue, root: str) -> Catalogue:
    """Each of the project's records is added, or replaces the one that has its id."""
    if not os.path.isdir(os.path.join(root, OWN_RECORDS)) or not record_files(folder := own_records_folder(root)):
        return catalogue
    from outlast.catalogue.validation import InvalidFilesError, read_records

    tables, faults = read_records(folder, catalogue.records)
    if faults:
        raise InvalidFilesError(faults)
    return laid_over(catalogue, list(tables.values()), folder)


def laid_over(catalogue: Catalogue, tables: list[Table], folder: str) -> Catalogue:
    own = assemble(catalogue.version, tables, folder)
    digest = "sha256:" + hashlib.sha256(f"{catalogue.digest} {own.digest}".encode()).hexdigest()
    return Catalogue(edited_version(catalogue.version, digest), digest, {**catalogue.records, **own.records}, folder)
