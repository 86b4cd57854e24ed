"""A catalogue's files as plain tables. It imports no model, so that hooks can afford it."""

import os
from typing import Any

from outlast.base.cache import plain_table
from outlast.base.errors import OutlastError
from outlast.base.files import StrPath, read_text

Table = dict[str, Any]

SCHEMA_VERSION = 2
MANIFEST = "catalogue.toml"
CASES = "cases"
LOCK_FILE = "outlast.lock"
OWN_RECORDS = ".outlast/records"

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# A wheel has its own copies. An editable install uses those at the top of the checkout.
_DATA = os.path.join(_PACKAGE, "data")
if not os.path.isdir(_DATA):
    _DATA = os.path.dirname(os.path.dirname(_PACKAGE))
BUNDLED = os.path.join(_DATA, "catalogue")
SCHEMAS = os.path.join(_DATA, "schemas")


def read_table(path: StrPath) -> Table:
    import tomllib

    try:
        return tomllib.loads(read_text(path))
    except ValueError as error:
        raise OutlastError(f"{os.fspath(path)}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise OutlastError(f"{os.fspath(path)}: not valid TOML: nested too deeply") from error


def refuse_newer_schema(folder: str) -> None:
    """Comes before any other judgement of a catalogue, and leaves an unreadable manifest to those."""
    file = os.path.join(folder, MANIFEST)
    try:
        needed = read_table(file).get("schema_version")
    except OutlastError:
        return
    if type(needed) is int and needed > SCHEMA_VERSION:
        raise OutlastError(
            f"{file}: uses record schema {needed}, and this outlast reads up to {SCHEMA_VERSION}. Upgrade outlast."
        )


def bundled_manifest() -> Table:
    return read_table(os.path.join(BUNDLED, MANIFEST))


def bundled_behaviour(record_id: str) -> Table:
    """The newest era's behaviour in one bundled record, for code that cannot afford the whole catalogue."""
    return plain_table(os.path.join(BUNDLED, f"{record_id}.toml"), lambda path: newest_behaviour(read_table(path)))


def newest_behaviour(record: Table) -> Table:
    behaviour: Table = {}
    for era in record["eras"]:
        behaviour = behaviour | era["changes"] if "changes" in era else era.get("behaviour", {})
    return behaviour


def harness_folders(folder: StrPath) -> list[str]:
    return sorted(entry.name for entry in os.scandir(folder) if entry.is_dir() and not entry.name.startswith("."))


def toml_files(folder: StrPath) -> list[str]:
    """The TOML files directly in `folder`, by name; none if it is missing."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in sorted(names) if name.endswith(".toml") and name[0] != "."]


def record_files(folder: StrPath) -> list[str]:
    return [file for harness in harness_folders(folder) for file in toml_files(os.path.join(folder, harness))]


def case_files(folder: StrPath, harness: str) -> list[str]:
    return toml_files(os.path.join(folder, harness, CASES))
