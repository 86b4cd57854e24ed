"""Checks that a schema cannot make: of a record's id, its eras, and what it names. Each yields a key and a message."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import attrs

from outlast.catalogue.fields import marked_values
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.model import suggest
from outlast.catalogue.records import Era, Record
from outlast.catalogue.references import behaviours_of, named_sources
from outlast.catalogue.sources import SESSION_ORIGINS, SITE_NAMES, SUBJECT_NAMES, SUBJECT_TABLES, parse_source
from outlast.catalogue.structure import structure
from outlast.catalogue.versions import version_key

# By the id that each file's path gives it; None where the file is itself invalid.
_Records = Mapping[str, Record | None]


def id_faults(record: Record, expected_id: str, records: _Records) -> Iterator[tuple[str, str]]:
    if record.id != expected_id:
        yield "id", f"must be '{expected_id}', as in the file's path"
    profile = f"{expected_id.partition('/')[0]}/harness"
    if profile not in records:
        yield "", f"its harness has no record yet: add {profile}.toml, of kind 'harness'"
    if (record.kind == "harness") != (expected_id == profile):
        yield "kind", "the record named harness.toml, and no other, has the kind 'harness'"


def era_faults(record: Record) -> Iterator[tuple[str, str]]:
    for index, (earlier, later) in enumerate(pairwise(record.eras), 1):
        if version_key(earlier.since) >= version_key(later.since):
            yield f"eras[{index}].since", f"must be later than {earlier.since}: list eras oldest first"
    for index, era in enumerate(record.eras):
        if era.behaviour is None and record.kind == "harness":
            yield f"eras[{index}].behaviour", "a harness record needs it in every era"
        if era.changes is not None:
            yield f"eras[{index}].changes", "takes the place of `behaviour`, and needs an earlier era that has one"
        if era.variants and era.behaviour is None:
            yield f"eras[{index}].variants", "an era without a behaviour has none"
        elif era.behaviour is not None:
            yield from ((f"eras[{index}].{key}", message) for key, message in _variant_faults(record, era))


def _variant_faults(record: Record, era: Era) -> Iterator[tuple[str, str]]:
    for index, variant in enumerate(era.variants):
        if not (variant.when or variant.unless):
            yield f"variants[{index}]", "needs `when` or `unless`"
        varied = structure((era.behaviour or {}) | (variant.changes or {}), all_kinds()[record.kind])
        for name in variant.changes or ():
            value = getattr(varied, name)
            if any(attrs.has(type(each)) for each in (value if isinstance(value, tuple) else [value])):
                yield f"variants[{index}].changes.{name}", "cannot vary: write a second record, and switch one off"


def reference_faults(record: Record, expected_id: str, records: _Records) -> Iterator[tuple[str, str]]:
    harness = expected_id.partition("/")[0]
    for index, era in enumerate(() if record.withdrawn else record.eras):
        if era.behaviour is None or any(_variant_faults(record, era)):
            continue
        behaviour = structure(era.behaviour, all_kinds()[record.kind])
        faults = [(path, _source_fault(text, harness, records)) for path, text in named_sources(behaviour, era)]
        for where, each in behaviours_of(behaviour, era):
            faults += (
                (path, _target_fault(name, kind, harness, records)) for path, name, kind in references(each, where)
            )
        # A variant repeats the faults of the keys that it leaves as they are.
        first_paths = {message: path for path, message in reversed(faults) if message}
        yield from ((f"eras[{index}].{path}", message) for message, path in first_paths.items())


def _target_fault(name: str, kind: str, harness: str, records: _Records) -> str | None:
    if name not in records or not name.startswith(f"{harness}/"):
        siblings = [each for each in records if each.startswith(f"{harness}/")]
        return f"{harness} has no record '{name}'. {suggest(name, siblings)}"
    if (target := records[name]) and target.withdrawn:
        return f"'{name}' is withdrawn: name the record that replaces it"
    if target and kind not in ("any", target.kind):
        return f"'{name}' is a {target.kind} record; this key takes a {kind} record"
    return None


def _source_fault(text: str, harness: str, records: _Records) -> str | None:
    origin, path, key = parse_source(text)
    if not origin:
        is_built_in = key in (*SUBJECT_NAMES, *SITE_NAMES)
        return None if is_built_in else _target_fault(f"{harness}/{key}", "condition", harness, records)
    if origin not in (known := [*SESSION_ORIGINS, *SUBJECT_TABLES]):
        return f"'{origin}' is not a kind of source. {suggest(origin, known)}"
    return f"'{text}' needs the form file:PATH#KEY" if origin == "file" and not path else None


def references(model: Any, where: str = "") -> Iterator[tuple[str, str, str]]:
    """The key path, id and expected kind of each record that a behaviour names."""
    return marked_values(model, "refers_to", where)
