"""What every record has: a permanent id, eras (ranges of releases), and evidence for each era."""

import datetime
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar

import attrs

from outlast.catalogue.fields import ID_PATTERN, key
from outlast.catalogue.versions import VERSION_PATTERN, version_key

Tag = Literal["measured", "documented", "community-reported"]
Grade = Literal["measured", "documented", "community-reported", "unknown"]
Outcome = Literal["kept", "partly-kept", "unknown", "returns", "lost", "no-such-feature"]

GRADES: tuple[Grade, ...] = ("measured", "documented", "community-reported", "unknown")


class Behaviour(Protocol):
    """The `behaviour` table of one kind of record."""

    kind: ClassVar[str]


B = TypeVar("B", bound=Behaviour)
B_co = TypeVar("B_co", bound=Behaviour, covariant=True)


@attrs.frozen(kw_only=True)
class Trials:
    """A count from one source. Counts are never pooled."""

    seen: int = key("Runs in which it was observed.", minimum=0)
    of: int = key("Runs in all.", minimum=1)


@attrs.frozen(kw_only=True)
class Evidence:
    """One observation, and where it comes from."""

    tag: Tag = key(
        "How it is known.",
        values={
            "measured": "from a run that happened",
            "documented": "from the vendor's page or code",
            "community-reported": "from someone else's report",
        },
    )
    observed: str = key("What was seen or stated, in your own words.", minLength=1)
    case: str | None = key("For our own measurements: the id of a case in this catalogue.", None, pattern=ID_PATTERN)
    source: str | None = key("The page, file or publication.", None, minLength=1)
    date: datetime.date = key("When it was measured, or when the source was read.")
    version: str | None = key("The harness release, where known.", None, pattern=VERSION_PATTERN)
    condition: str | None = key("A circumstance that it is limited to, such as `after resume`.", None)
    trials: Trials | None = key("Where runs were counted.", None)
    agrees: bool = key("False when it contradicts this era's behaviour.", True)
    outcome: Outcome | None = key("On a fate that it contradicts: the outcome that it found instead.", None)


@attrs.frozen(kw_only=True)
class Variant:
    """A different behaviour under some conditions. It applies if all of `when` hold and none of `unless`."""

    when: dict[str, Any] = key("Sources, each with a value, a glob, or a list of those.", attrs.Factory(dict))
    unless: dict[str, Any] = key("Likewise.", attrs.Factory(dict))
    changes: dict[str, Any] | None = key("The keys that differ then. Without it, the record is switched off.", None)
    reason: str | None = key("Why it is switched off, as a clause, where the conditions do not say it well.", None)


@attrs.frozen(kw_only=True)
class Era:
    """A range of releases that behave alike: from `since` until the next era starts.

    Reading a record turns `changes` into a complete `behaviour`.
    """

    since: str = key("The first release known to behave so.", pattern=VERSION_PATTERN)
    behaviour: dict[str, Any] | None = key("Keys depend on `kind`. Leave out where releases lack the feature.", None)
    changes: dict[str, Any] | None = key(
        "In place of `behaviour`: the keys that differ from the era before, whose variants stay unless given.", None
    )
    variants: tuple[Variant, ...] = key("How it differs by set-up. Later ones win.", ())
    evidence: tuple[Evidence, ...] = key("At least one observation.", minItems=1)

    def disputes(self) -> tuple[Evidence, ...]:
        """The evidence that contradicts other evidence for the same release and condition."""
        supported = {(item.version, item.condition) for item in self.evidence if item.agrees}
        return tuple(item for item in self.evidence if not item.agrees and (item.version, item.condition) in supported)

    def grade(self) -> Grade:
        """The strongest tag among the evidence that supports this era."""
        tags = {item.tag for item in self.evidence if item.agrees}
        return next((grade for grade in GRADES if grade in tags), "unknown")

    @property
    def last_known(self) -> str:
        """The newest release that any of its evidence is about."""
        return max((item.version or self.since for item in self.evidence), key=version_key)

    def covers(self, version: str) -> bool:
        """Whether `version` lies between releases that have supporting evidence."""
        known = [version_key(item.version or self.since) for item in self.evidence if item.agrees]
        return bool(known) and min(known) <= version_key(version) <= max(known)


@attrs.frozen(kw_only=True)
class Record:
    """One fact about one harness, kept in `catalogue/HARNESS/NAME.toml`."""

    id: str = key("`HARNESS/NAME`, as in the file's path. Never changed or reused.", pattern=ID_PATTERN)
    kind: str = key("Selects the keys of `behaviour`.")
    title: str = key("What the record is about, in a few words.", minLength=1)
    withdrawn: str | None = key("Why the record no longer applies. Records are withdrawn, never deleted.", None)
    eras: tuple[Era, ...] = key("Oldest first.", minItems=1)

    @property
    def harness(self) -> str:
        return self.id.partition("/")[0]

    @property
    def first_known(self) -> str:
        """The oldest release that any of its evidence is about."""
        return min((item.version or era.since for era in self.eras for item in era.evidence), key=version_key)

    def era_at(self, version: str) -> Era:
        """The era that holds `version`; the first one for any release before it."""
        if len(self.eras) == 1:
            return self.eras[0]
        wanted = version_key(version)
        return next((era for era in reversed(self.eras) if version_key(era.since) <= wanted), self.eras[0])

    def may_have_begun(self, version: str) -> Era | None:
        """The next era, if `version` is later than all evidence for its own: the change lies somewhere in between."""
        wanted = version_key(version)
        pairs = pairwise(self.eras)
        return next((new for old, new in pairs if version_key(old.last_known) < wanted < version_key(new.since)), None)


def with_changes(behaviour: B, changes: Mapping[str, Any]) -> B:
    """A structured behaviour with a variant's keys, none of which holds a model."""
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in changes.items()}
    return attrs.evolve(behaviour, **values)  # type: ignore[misc]


@attrs.frozen(eq=False)
class Applied(Generic[B_co]):
    """A record as it stands for one release."""

    record: Record
    era: Era
    behaviour: B_co
    extrapolated: bool

    @property
    def id(self) -> str:
        return self.record.id
