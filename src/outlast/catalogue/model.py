"""A loaded catalogue, and the view of it for one release of one harness."""

import pickle
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.kinds.harness import Harness
from outlast.catalogue.records import Applied, Behaviour, Era, Record
from outlast.catalogue.versions import is_version, major, version_key

B = TypeVar("B", bound=Behaviour)

# Pickled behaviours by record id and era, from the bundled catalogue's cache.
Prepared = Mapping[tuple[str, str], bytes]


@attrs.frozen
class Release:
    """The records of one harness, each in the era that holds `version`."""

    id: str
    version: str
    records: tuple[Record, ...] = attrs.field(repr=False)
    _prepared: Prepared = attrs.field(factory=dict, eq=False, repr=False)
    _by_kind: dict[str, dict[str, Applied[Any]]] = attrs.field(factory=dict, init=False, eq=False, repr=False)

    def _behaviour(self, record: Record, era: Era, kind: type[B]) -> B:
        if prepared := self._prepared.get((record.id, era.since)):
            behaviour: B = pickle.loads(prepared)
            return behaviour
        from outlast.catalogue.structure import structure

        return structure(era.behaviour or {}, kind)

    def _applied(self, kind: type[B]) -> dict[str, Applied[B]]:
        if kind.kind not in self._by_kind:
            eras = [(record, record.era_at(self.version)) for record in self.records if record.kind == kind.kind]
            self._by_kind[kind.kind] = {
                record.id: Applied(record, era, self._behaviour(record, era, kind), not era.covers(self.version))
                for record, era in eras
                if era.behaviour is not None
            }
        return self._by_kind[kind.kind]

    def all(self, kind: type[B]) -> list[Applied[B]]:
        """Every record of a kind that this release has, by id."""
        return list(self._applied(kind).values())

    def first(self, kind: type[B]) -> Applied[B] | None:
        return next(iter(self._applied(kind).values()), None)

    def get(self, kind: type[B], record_id: str | None) -> Applied[B] | None:
        """The named record, unless this release lacks the feature."""
        return self._applied(kind).get(record_id) if record_id else None

    @property
    def harness(self) -> Harness:
        return self.all(Harness)[0].behaviour

    @property
    def is_of_measured_major(self) -> bool:
        """Whether any evidence is for a release with this one's first number. True where none names a release."""
        eras = (era for record in self.records for era in record.eras)
        versions = {item.version for era in eras for item in era.evidence}
        known = {major(version) for version in versions if version and version_key(version)[0]}
        return not known or major(self.version) in known

    @property
    def is_older(self) -> bool:
        """Whether it comes before the release that is assumed when none is given."""
        return version_key(self.version) < version_key(self.harness.release)

    def known_from(self, record_ids: Sequence[str]) -> str | None:
        """The first release with evidence on a route, if this one is older, and so may not have had the route yet.

        That goes by the record that finds the text and the one that decides. A harness whose sources name no release
        has the release 0, which is older than nothing.
        """
        wanted = () if self.version == "0" else {*record_ids[:1], *record_ids[-1:]}
        firsts = (record.first_known for record in self.records if record.id in wanted)
        first = max(firsts, key=version_key, default=self.version)
        return first if version_key(self.version) < version_key(first) else None

    def setting_names(self) -> list[str]:
        """The harness's settings that change which text loads. None of them holds a command."""
        from outlast.catalogue.references import setting_names

        return setting_names(self)


@attrs.frozen(slots=False)
class Catalogue:
    """Every record, by id. `digest` covers their parsed content, so comments and line ends do not change it.

    `reported` lists the harnesses that a project's reports cover, if not all. The records of an `untrusted` catalogue
    come from the repository under review, so they are applied only to the files that it shares.
    """

    version: str
    digest: str
    records: Mapping[str, Record] = attrs.field(repr=False)
    folder: str = attrs.field(eq=False)
    _prepared: Prepared = attrs.field(factory=dict, eq=False, repr=False)
    reported: tuple[str, ...] | None = attrs.field(default=None, kw_only=True)
    untrusted: bool = attrs.field(default=False, kw_only=True)
    _releases: dict[str, Release] = attrs.field(factory=dict, init=False, eq=False, repr=False)

    @property
    def harness_ids(self) -> list[str]:
        """Those that a report covers unless others are asked for."""
        return self.known_harness_ids if self.reported is None else list(self.reported)

    @property
    def known_harness_ids(self) -> list[str]:
        return sorted(name for name, own in self._by_harness.items() if any(r.kind == Harness.kind for r in own))

    @cached_property
    def _by_harness(self) -> dict[str, list[Record]]:
        """Those that are not withdrawn, in order of id."""
        grouped: dict[str, list[Record]] = {}
        for name in sorted(self.records):
            if not (record := self.records[name]).withdrawn:
                grouped.setdefault(record.harness, []).append(record)
        return grouped

    def release(self, name: str) -> Release:
        """`ID` or `ID@VERSION`. Without a version, the release that the harness's record names."""
        if name not in self._releases:
            self._releases[name] = self._select(name)
        return self._releases[name]

    def _select(self, name: str) -> Release:
        harness, at, version = name.partition("@")
        records = self._by_harness.get(harness, ())
        own = next((record for record in records if record.kind == Harness.kind), None)
        if own is None:
            raise OutlastError(f"Unknown harness '{harness}'. {suggest(harness, self.known_harness_ids)}")
        if at and not is_version(version.removeprefix("v")):
            raise OutlastError(f"'{version}' is not a release of {harness}: write {harness}@1.2.3.")
        newest = own.eras[-1].behaviour or {}
        return Release(harness, version.removeprefix("v") or newest["release"], tuple(records), self._prepared)


def suggest(wrong: str, known: list[str]) -> str:
    """A sentence that names the nearest of `known`, or lists them."""
    import difflib

    containing = [name for name in known if wrong and wrong.lower() in name]
    nearest = difflib.get_close_matches(wrong.lower(), containing or known, 1, 0 if containing else 0.5)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Known: {', '.join(known[:12])}."
