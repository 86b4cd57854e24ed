"""Checks a catalogue's files against the schemas and each other, and reports every fault at once."""

import datetime
import difflib
import functools
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs
import jsonschema

from outlast.base.errors import OutlastError
from outlast.base.files import read_text
from outlast.catalogue.consistency import era_faults, id_faults, reference_faults
from outlast.catalogue.fields import ID_PATTERN
from outlast.catalogue.records import Record
from outlast.catalogue.source import MANIFEST, SCHEMAS, Table, read_table, record_files, refuse_newer_schema
from outlast.catalogue.structure import structure
from outlast.catalogue.upgrade import upgraded
from outlast.catalogue.versions import VERSION_PATTERN

_Error = tuple[list[str | int], str]


_PATTERN_ADVICE = {
    ID_PATTERN: "an id: write HARNESS/NAME in lower-case letters, digits and dashes",
    VERSION_PATTERN: 'a release: write it like "1.2.3"',
}


@attrs.frozen(order=True)
class Fault:
    """A mistake in a file. `key` is a path such as `eras[0].behaviour.limit`, or empty. `lint` names the check."""

    file: str
    key: str
    message: str
    lint: str = "schema"

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self.key, self.message)))


class InvalidFilesError(OutlastError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))


def _is_integer(_: object, value: object) -> bool:
    # JSON Schema would take 1.0.
    return type(value) is int


def _check_pattern(_: object, pattern: str, value: object, __: object) -> Iterator[jsonschema.ValidationError]:
    # Python's `$` also matches before a final newline.
    if isinstance(value, str) and not re.search(re.sub(r"\$$", r"\\Z", pattern), value):
        yield jsonschema.ValidationError(f"{value!r} does not match {pattern}")


@functools.cache
def _schema(name: str) -> Table:
    """With its references written out: following them would be most of the time that validation takes."""
    document = json.loads(read_text(os.path.join(SCHEMAS, f"{name}.schema.json")))
    definitions = document.pop("$defs", {})

    def written_out(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(written_out, part))
        if not isinstance(part, dict):
            return part
        named = definitions[part["$ref"].rpartition("/")[2]] if "$ref" in part else {}
        return {keyword: written_out(value) for keyword, value in (named | part).items() if keyword != "$ref"}

    schema: Table = written_out(document)
    return schema


@functools.cache
def _validator(name: str, kind: str | None) -> Any:
    """A validator for parsed TOML, which has real dates where JSON has strings. `kind` spares it the others' rules."""
    base = jsonschema.Draft202012Validator
    checker = base.TYPE_CHECKER.redefine("integer", _is_integer)

    def check_type(validator: Any, kinds: Any, value: Any, schema: Any) -> Iterator[jsonschema.ValidationError]:
        if schema.get("format") != "date":
            yield from base.VALIDATORS["type"](validator, kinds, value, schema)
        elif type(value) is not datetime.date:
            yield jsonschema.ValidationError(f"{value!r} is not a date: write 2026-12-25, without quotes")

    keywords = {"type": check_type, "pattern": _check_pattern}
    strict = jsonschema.validators.extend(base, keywords, type_checker=checker)  # type: ignore[no-untyped-call]
    schema = _schema(name)
    if kind is not None:
        rules = [rule["then"] for rule in schema["allOf"] if rule["if"]["properties"]["kind"]["const"] == kind]
        schema = schema | {"allOf": rules}
    return strict(schema)


def _explain(error: Any) -> Iterator[_Error]:
    path = list(error.absolute_path)
    if error.validator == "pattern" and error.validator_value in _PATTERN_ADVICE:
        yield path, f"{error.instance[:100]!r} is not {_PATTERN_ADVICE[error.validator_value]}"
        return
    if error.validator != "additionalProperties":
        yield path, error.message if len(error.message) < 300 else f"is not a valid {error.validator}"
        return
    known = list(error.schema["properties"])
    for name in sorted(error.instance.keys() - known):
        nearest = difflib.get_close_matches(name, known, 1)
        advice = f"did you mean '{nearest[0]}'?" if nearest else f"the keys are {', '.join(known)}"
        yield [*path, name], f"unknown key; {advice}"


def key_path(parts: Iterable[str | int]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts).removeprefix(".")


def schema_faults(table: Table, schema: str, file: str) -> list[Fault]:
    """Where `table`, read from `file`, breaks `schemas/SCHEMA.schema.json`."""
    errors = _record_errors(table) if schema == "record" else _errors(_validator(schema, None), table)
    return [Fault(file, key_path(path), message) for path, message in errors]


def _errors(validator: Any, table: Table) -> list[_Error]:
    return [explained for error in validator.iter_errors(table) for explained in _explain(error)]


def _record_errors(written: Table) -> list[_Error]:
    """A record is judged as it will be read: upgraded, and with each era and variant as a whole behaviour."""
    validator = _validator("record", str(written.get("kind")))
    try:
        table = upgraded(written)
    except (AttributeError, LookupError, TypeError, ValueError):
        return _errors(validator, written) or [(["eras"], "is not a valid list of eras")]
    if errors := _errors(validator, table):
        short = [["eras", index, "behaviour"] for index, era in enumerate(written["eras"]) if "changes" in era]
        return [([*path[:2], "changes", *path[3:]] if path[:3] in short else path, why) for path, why in errors]
    for index, era in enumerate(table["eras"]):
        for number, variant in enumerate(era.get("variants", ()) if "behaviour" in era else ()):
            whole = {"since": era["since"], "evidence": era["evidence"]}
            whole["behaviour"] = era["behaviour"] | variant.get("changes", {})
            found = _errors(validator, table | {"eras": [whole]})
            errors += ((["eras", index, "variants", number, "changes", *path[3:]], why) for path, why in found)
    return errors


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
    refuse_newer_schema(folder)
    manifest, faults = read_checked(file, "manifest")
    if manifest is None:
        raise InvalidFilesError(faults)
    return manifest


def read_records(folder: str, beneath: Mapping[str, Record] | None = None) -> tuple[dict[str, Table], list[Fault]]:
    """The tables that fit the schema, by file, and every fault that would make a prediction meaningless.

    The records may name those `beneath`, which they lie over.
    """
    checked = {file: read_checked(file, "record") for file in record_files(folder)}
    faults = [fault for _, found in checked.values() for fault in found]
    tables = {file: table for file, (table, _) in checked.items() if table}
    own = {id_of(file): structure(table, Record) if table else None for file, (table, _) in checked.items()}
    records = {**(beneath or {}), **own}
    for file in tables:
        if record := records[id_of(file)]:
            faults += (Fault(file, *fault, "id") for fault in id_faults(record, id_of(file), records))
            faults += (Fault(file, *fault, "eras") for fault in era_faults(record))
            faults += (Fault(file, *fault, "reference") for fault in reference_faults(record, id_of(file), records))
    if not checked:
        faults.append(Fault(folder, "", "has no records: they belong in HARNESS/NAME.toml", "id"))
    return tables, faults


def read_validated(folder: str) -> tuple[Table, list[Table]]:
    manifest = read_manifest(folder)
    tables, faults = read_records(folder)
    if faults:
        raise InvalidFilesError(faults)
    return manifest, list(tables.values())


def id_of(file: str) -> str:
    """The id that the record in `file` must have."""
    return "/".join(file.removesuffix(".toml").split(os.sep)[-2:])
