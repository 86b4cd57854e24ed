"""How the records of two catalogues, or of two releases of a harness, differ."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import attrs

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.model import Catalogue, Release
from outlast.catalogue.records import Era, Record
from outlast.catalogue.structure import structure
from outlast.catalogue.versions import version_key

Change = Literal["added", "removed", "changed", "evidence"]


@attrs.frozen
class KeyChange:
    """One key whose value differs; None is an absent key. `since` names the era, where whole records are compared."""

    since: str | None
    key: str
    old: object
    new: object


@attrs.frozen
class RecordChange:
    """One record that differs. The change `evidence` means that only the evidence or the title differs."""

    id: str
    title: str
    change: Change
    keys: tuple[KeyChange, ...] = ()

    @property
    def harness(self) -> str:
        return self.id.partition("/")[0]


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _values(record: Record, era: Era) -> dict[str, object]:
    """With the defaults, so that a key that appears is shown against what held before."""
    if era.behaviour is None:
        return {}
    values = dict(_flattened(attrs.asdict(structure(era.behaviour, all_kinds()[record.kind]))))
    return values | {"variants": [attrs.asdict(variant) for variant in era.variants]}


def _key_changes(old: Record, new: Record, versions: tuple[str, str], since: str | None) -> Iterator[KeyChange]:
    was, now = old.era_at(versions[0]), new.era_at(versions[1])
    if was is now:
        return
    before, after = _values(old, was), _values(new, now)
    if bool(before) != bool(after):
        yield KeyChange(since, "applies", bool(before), bool(after))
        return
    for name in before | after:
        if before.get(name) != after.get(name):
            yield KeyChange(since, name, before.get(name), after.get(name))


def _added_and_removed(before: Mapping[str, Record], after: Mapping[str, Record]) -> list[RecordChange]:
    removed = [RecordChange(name, before[name].title, "removed") for name in before.keys() - after.keys()]
    return removed + [RecordChange(name, after[name].title, "added") for name in after.keys() - before.keys()]


def catalogue_changes(old: Catalogue, new: Catalogue) -> list[RecordChange]:
    before, after = ({r.id: r for r in each.records.values() if not r.withdrawn} for each in (old, new))
    changes = _added_and_removed(before, after)
    for was, now in ((before[name], after[name]) for name in before.keys() & after.keys()):
        if was != now:
            starts = dict.fromkeys(era.since for era in (*now.eras, *was.eras))
            keys = tuple(change for since in starts for change in _key_changes(was, now, (since, since), since))
            changes.append(RecordChange(now.id, now.title, "changed" if keys else "evidence", keys))
    return sorted(changes, key=lambda change: change.id)


def newest_studied(release: Release) -> str:
    """This release, or a later one that the harness's own record has evidence for, such as a new major version."""
    eras = (era for record in release.records if record.kind == "harness" for era in record.eras)
    studied = [item.version for era in eras for item in era.evidence if item.version]
    return max([release.version, *studied], key=version_key)


def extrapolated(release: Release) -> tuple[str, ...]:
    """The records whose evidence does not reach this release, so that a change in them would go unseen."""
    return tuple(record.id for record in release.records if not record.era_at(release.version).covers(release.version))


def release_changes(old: Release, new: Release) -> list[RecordChange]:
    """What differs between two releases of one harness, which may be from two catalogues."""
    before, after = (
        {r.id: r for r in each.records if r.era_at(each.version).behaviour is not None} for each in (old, new)
    )
    changes = _added_and_removed(before, after)
    for was, now in ((before[name], after[name]) for name in before.keys() & after.keys()):
        since = None if was is now else now.era_at(new.version).since
        if (keys := tuple(_key_changes(was, now, (old.version, new.version), since))) or was != now:
            changes.append(RecordChange(now.id, now.title, "changed" if keys else "evidence", keys))
    return sorted(changes, key=lambda change: change.id)
