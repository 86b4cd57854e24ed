"""What a record's keys and variants name: other records, and values in the user's set-up."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from outlast.catalogue.fields import marked_values
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.model import Release
from outlast.catalogue.records import Era, Record, with_changes
from outlast.catalogue.sources import SETTINGS, ConditionSource, parse_source, sources_in, sources_of_tests

# These name settings that can start programs or lead to other files of settings.
_NOT_ONLY_TEXT = ("gap", "plugins", "hooks", "hook-output", "settings")


def behaviours_of(behaviour: Any, era: Era) -> Iterator[tuple[str, Any]]:
    """An era's structured behaviour and each of its variants', by key path within the era."""
    yield "behaviour", behaviour
    for index, variant in enumerate(era.variants):
        if variant.changes:
            yield f"variants[{index}].changes", with_changes(behaviour, variant.changes)


def named_sources(behaviour: Any, era: Era) -> Iterator[tuple[str, str]]:
    """Each source that an era reads, with the key path where it does."""
    for index, variant in enumerate(era.variants):
        for name, tests in (("when", variant.when), ("unless", variant.unless)):
            yield from ((f"variants[{index}].{name}", source) for source in sources_of_tests(tests))
    for where, each in behaviours_of(behaviour, era):
        for path, text, holds in marked_values(each, "holds", where):
            own = {"source": [text] if text else [], "setting": [f"setting:{text}"], "pattern": []}[holds]
            yield from ((path, source) for source in (*own, *sources_in(text)))


def release_sources(release: Release) -> Iterator[tuple[Record, ConditionSource]]:
    """Every source that the records of one release read."""
    for kind in all_kinds().values():
        for each in release.all(kind):
            yield from ((each.record, parse_source(text)) for _, text in named_sources(each.behaviour, each.era))


def setting_names(release: Release) -> list[str]:
    """The dotted keys, up to any wildcard or placeholder, of the settings that change only which text loads."""
    variable_tables = [each.behaviour.variables_in for each in release.all(Settings) if each.behaviour.variables_in]
    names = []
    for record, (origin, _, key) in release_sources(release):
        if origin in SETTINGS and record.kind not in _NOT_ONLY_TEXT:
            names.append(".".join(takewhile(lambda part: not {"*", "{"} & set(part), key.split("."))))
        elif origin == "env" and record.kind not in (*_NOT_ONLY_TEXT, "condition"):
            names += (f"{table}.{key}" for table in variable_tables)
    return list(dict.fromkeys(filter(None, names)))
