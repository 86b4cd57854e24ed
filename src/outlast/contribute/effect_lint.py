"""Finds what is written in a record and can have no effect: a key outside its mode, or a whole era."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import attrs

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.pinning.diff import newest_studied
from outlast.catalogue.records import Era, Record
from outlast.catalogue.references import behaviours_of
from outlast.catalogue.structure import structure
from outlast.catalogue.validation import Fault
from outlast.catalogue.versions import version_key
from outlast.contribute.draft import DraftCatalogue


def _in_force(draft: DraftCatalogue) -> Iterator[tuple[str, Record]]:
    return ((file, record) for file, record in draft.sound_records.items() if not record.withdrawn)


def _structured(record: Record, era: Era) -> Any:
    return None if era.behaviour is None else structure(era.behaviour, all_kinds()[record.kind])


def keys_outside_their_mode(draft: DraftCatalogue) -> Iterator[Fault]:
    """A key is in order if it applies in the era's behaviour or in any of its variants."""
    for file, record in _in_force(draft):
        for index, era in enumerate(record.eras):
            if (behaviour := _structured(record, era)) is not None:
                first, *variants = (dict(_idle_keys(each)) for _, each in behaviours_of(behaviour, era))
                for key, message in first.items():
                    if all(key in each for each in variants):
                        yield Fault(file, f"eras[{index}].behaviour.{key}", message)


def _idle_keys(model: Any) -> Iterator[tuple[str, str]]:
    for field in attrs.fields(type(model)):
        value = getattr(model, field.name)
        if attrs.has(type(value)):
            yield from ((f"{field.name}.{key}", message) for key, message in _idle_keys(value))
        default = field.default.factory() if hasattr(field.default, "factory") else field.default
        for other, allowed in field.metadata["only_with"].items() if value != default else ():
            if getattr(model, other) not in allowed:
                wanted = " or ".join(f'"{each}"' if isinstance(each, str) else str(each).lower() for each in allowed)
                yield field.name, f"applies only with `{other}` = {wanted}: remove it, or correct `{other}`"


def idle_eras(draft: DraftCatalogue) -> Iterator[Fault]:
    for file, record in _in_force(draft):
        release = draft.catalogue.release(record.harness)
        for index, (earlier, era) in enumerate(pairwise(record.eras), 1):
            if version_key(era.since) > version_key(newest_studied(release)):
                message = (
                    f"has no effect unless a later release is asked for, because `release` in {record.harness}/"
                    f"harness.toml is {release.version}: raise that to {era.since}, or correct `since`"
                )
                yield Fault(file, f"eras[{index}].since", message)
            is_same = (_structured(record, era), era.variants) == (_structured(record, earlier), earlier.variants)
            if is_same and record.kind != "harness":
                message = f"changes nothing: say what differs, or move its evidence to the era since {earlier.since}"
                yield Fault(file, f"eras[{index}]", message)
