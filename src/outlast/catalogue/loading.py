"""From a folder of TOML files to a `Catalogue`."""

import functools
import os
from collections.abc import Iterable

from outlast.base.files import StrPath
from outlast.catalogue.cache import cached
from outlast.catalogue.model import Catalogue
from outlast.catalogue.records import Record
from outlast.catalogue.source import BUNDLED, Table, bundled_manifest, read_table, record_files
from outlast.catalogue.stamp import current_version


def load_catalogue(folder: StrPath | None = None) -> Catalogue:
    """The bundled catalogue, which CI has validated, or the one in `folder`, validated now."""
    if folder is None:
        return _bundled()
    from outlast.catalogue.validation import read_validated

    manifest, tables = read_validated(os.fspath(folder))
    return assemble(manifest["version"], tables, os.fspath(folder))


@functools.cache
def _bundled() -> Catalogue:
    try:
        return cached(_parse_bundled, BUNDLED)
    except Exception:
        # In a checkout, this is the catalogue that a contributor is editing: say what is wrong with it.
        load_catalogue(os.path.realpath(BUNDLED))
        raise


def _parse_bundled() -> Catalogue:
    return assemble(bundled_manifest()["version"], [read_table(file) for file in record_files(BUNDLED)], BUNDLED)


def assemble(version: str, tables: list[Table], folder: str) -> Catalogue:
    """A catalogue from tables that are known to be valid."""
    from outlast.catalogue.structure import structure

    records, found = {table["id"]: structure(table, Record) for table in tables}, digest(tables)
    return Catalogue(current_version(version, found), found, records, folder)


def digest(tables: Iterable[Table]) -> str:
    import hashlib
    import json

    canonical = json.dumps(sorted(tables, key=lambda table: table["id"]), sort_keys=True, default=str)
    return "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()
