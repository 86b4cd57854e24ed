"""Checks a catalogue's files against the schemas and each other, and reports every fault at once."""

import datetime
import difflib
import functools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import attrs
import jsonschema

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.records import Record
from outlast.catalogue.source import MANIFEST, SCHEMA_VERSION, SCHEMAS, Table, read_table, record_files
from outlast.catalogue.structure import structure
from outlast.catalogue.versions import version_key
from outlast.errors import OutlastError
from outlast.files import read_text


@attrs.frozen(order=True)
class Fault:
    """`key` is a path such as `eras[0].behaviour.limit`, empty for the file as a whole."""

    file: str
    key: str
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self.key, self.message)))


class InvalidFilesError(OutlastError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))


def _is_integer(_: object, value: object) -> bool:
    # JSON Schema would take 1.0.
    return type(value) is int


@functools.cache
def _validator(name: str) -> Any:
    """A validator for parsed TOML, which has real dates where JSON has strings."""
    base = jsonschema.Draft202012Validator
    checker = base.TYPE_CHECKER.redefine("integer", _is_integer)

    def check_type(validator: Any, kinds: Any, value: Any, schema: Any) -> Iterator[jsonschema.ValidationError]:
        if schema.get("format") != "date":
            yield from base.VALIDATORS["type"](validator, kinds, value, schema)
        elif type(value) is not datetime.date:
            yield jsonschema.ValidationError(f"{value!r} is not a date: write 2026-12-25, without quotes")

    strict = jsonschema.validators.extend(base, {"type": check_type}, type_checker=checker)  # type: ignore[no-untyped-call]
    return strict(json.loads(read_text(os.path.join(SCHEMAS, f"{name}.schema.json"))))


def _explain(error: Any) -> Iterator[tuple[list[str | int], str]]:
    path = list(error.absolute_path)
    if error.validator != "additionalProperties":
        yield path, error.message if len(error.message) < 300 else f"is not a valid {error.validator}"
        return
    known = list(error.schema["properties"])
    for name in sorted(error.instance.keys() - known):
        nearest = difflib.get_close_matches(name, known, 1)
        advice = f"did you mean '{nearest[0]}'?" if nearest else f"the keys are {', '.join(known)}"
        yield [*path, name], f"unknown key; {advice}"


def schema_faults(table: Table, schema: str, file: str) -> list[Fault]:
    """Where `table`, read from `file`, breaks `schemas/SCHEMA.schema.json`."""
    return [
        Fault(file, "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip("."), message)
        for error in _validator(schema).iter_errors(table)
        for path, message in _explain(error)
    ]


def read_checked(file: str, schema: str) -> tuple[Table | None, list[Fault]]:
    """A TOML file's table if it fits the schema, else its faults."""
    try:
        table = read_table(file)
    except OutlastError as error:
        return None, [Fault(file, "", str(error).removeprefix(f"{file}: "))]
    faults = schema_faults(table, schema, file)
    return None if faults else table, faults


def read_manifest(folder: str) -> Table:
    file = os.path.join(folder, MANIFEST)
    if not os.path.isfile(file):
        raise OutlastError(f"{folder}: not a catalogue: it has no {MANIFEST}")
    manifest = read_table(file)
    needed = manifest.get("schema_version")
    if type(needed) is not int or not isinstance(manifest.get("version"), str):
        raise OutlastError(f"{file}: needs `version`, a string, and `schema_version`, a number")
    if needed > SCHEMA_VERSION:
        raise OutlastError(
            f"{file}: uses record schema {needed}, and this outlast reads up to {SCHEMA_VERSION}. Upgrade outlast."
        )
    return manifest


def read_records(folder: str) -> tuple[list[Table], list[Fault]]:
    """The tables that fit the schema, and every fault that would make a prediction meaningless."""
    tables: dict[str, Table] = {}
    faults: list[Fault] = []
    kinds: dict[str, str | None] = {}
    for file in record_files(folder):
        table, found = read_checked(file, "record")
        faults += found
        kinds[_id_of(file)] = table["kind"] if table else None
        if table:
            tables[file] = table
    for file, table in tables.items():
        faults += (Fault(file, *fault) for fault in _record_faults(structure(table, Record), _id_of(file), kinds))
    return list(tables.values()), faults


def read_validated(folder: str) -> tuple[Table, list[Table]]:
    manifest = read_manifest(folder)
    tables, faults = read_records(folder)
    if faults:
        raise InvalidFilesError(faults)
    return manifest, tables


def _id_of(file: str) -> str:
    return "/".join(file.removesuffix(".toml").split(os.sep)[-2:])


def _record_faults(record: Record, expected_id: str, kinds: Mapping[str, str | None]) -> Iterator[tuple[str, str]]:
    """`kinds` has the kind of every record by id, or None where that record is itself invalid."""
    if record.id != expected_id:
        yield "id", f"must be '{expected_id}', as in the file's path"
    profile = f"{expected_id.partition('/')[0]}/harness"
    if profile not in kinds:
        yield "", f"its harness has no record yet: add {profile}.toml, of kind 'harness'"
    if (record.kind == "harness") != (expected_id == profile):
        yield "kind", "the record named harness.toml, and no other, has the kind 'harness'"
    for index, (earlier, later) in enumerate(pairwise(record.eras), 1):
        if version_key(earlier.since) >= version_key(later.since):
            yield f"eras[{index}].since", f"must be later than {earlier.since}: list eras oldest first"
    for index, era in enumerate(record.eras):
        where = f"eras[{index}].behaviour"
        if era.behaviour is not None:
            for path, target, kind in references(structure(era.behaviour, all_kinds()[record.kind]), where):
                if target not in kinds or target.partition("/")[0] != record.harness:
                    yield path, f"{record.harness} has no record '{target}'"
                elif kind != "any" and kinds[target] not in (kind, None):
                    yield path, f"'{target}' is a {kinds[target]} record; this key takes a {kind} record"
        elif record.kind == "harness":
            yield where, "a harness record needs it in every era"


def references(model: Any, where: str = "") -> Iterator[tuple[str, str, str]]:
    """The key path, id and expected kind of each record that a behaviour names."""
    for field in attrs.fields(type(model)):
        value = getattr(model, field.name)
        items = enumerate(value) if isinstance(value, tuple) else [(None, value)]
        for index, item in items:
            path = f"{where}.{field.name}" + ("" if index is None else f"[{index}]")
            if attrs.has(type(item)):
                yield from references(item, path)
            elif item is not None and field.metadata["refers_to"]:
                yield path, item, field.metadata["refers_to"]
