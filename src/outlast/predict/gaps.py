"""Turns what the catalogue does not describe into `unknown`: its known gaps, and releases far from any evidence."""

from outlast.catalogue.kinds.conditions import Gap
from outlast.catalogue.records import Applied
from outlast.catalogue.versions import major
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load
from outlast.predict.results import MARKUP, GapInUse
from outlast.predict.spans import verdict_of

_PROSE_ENDINGS = (".md", ".mdc", ".txt")
_UNSET = ("", "0", "false", "{}")


def with_gaps(context: HarnessContext, loads: list[Load]) -> list[Load]:
    """`loads` with the text that a gap in use may affect as unknown. Each such gap is added to `context.gaps`."""
    for record in context.conditions.all(Gap):
        if record.behaviour.irrelevant:
            continue
        reason = record.behaviour.reason
        described = {load.file for load in loads if load.ranges}
        own = [load.unknown("gap", reason) for load in _files(context, record) if load.file not in described]
        users = [load.file for load in own] + _option_files(context, record)
        if not users:
            continue
        context.gaps.update(GapInUse(record.id, file, reason) for file in users)
        context.explained.update((load.file, load) for load in own)
        loads = [*loads, *(load for load in own if load.file.endswith(_PROSE_ENDINGS))]
    return under_gaps(context, loads)


def under_gaps(context: HarnessContext, loads: list[Load]) -> list[Load]:
    """`loads`, with those unknown that a gap in use `affects`."""
    in_use = {gap.record for gap in context.gaps}
    for record in (record for record in context.conditions.all(Gap) if record.id in in_use):
        affected, reason = frozenset(record.behaviour.affects), record.behaviour.reason
        loads = [
            load if affected.isdisjoint(load.records) else unjudged(load.citing(record.id), reason) for load in loads
        ]
    return loads


def unjudged(load: Load, reason: str) -> Load:
    return load if load.cause in MARKUP else load.unknown("gap", reason).changed(depends_on=())


def _files(context: HarnessContext, record: Applied[Gap]) -> list[Load]:
    found = {}
    for place in record.behaviour.places:
        for pattern, named_in in context.conditions.places(place).items():
            for via in context.find_anywhere(pattern):
                if via.endswith(_PROSE_ENDINGS):
                    context.allow_quoting(via, named_in)
                found[via] = context.whole(via, record.id)
    return list(found.values())


def _option_files(context: HarnessContext, record: Applied[Gap]) -> list[str]:
    """For each option that is set, the file that sets it, or an empty string."""
    values = (each for source in record.behaviour.options for each in context.conditions.values(source))
    return [each.file or "" for each in values if str(each.value).lower() not in _UNSET]


def in_measured_major(context: HarnessContext, loads: list[Load]) -> list[Load]:
    """A new major version may work quite differently, so the nearest era does not answer for it."""
    release = context.release
    if release.is_of_measured_major:
        return loads
    reason = f"no {major(release.version)}.x release of {release.harness.name} has been studied"
    context.gaps.add(GapInUse(f"{release.id}/harness", "", reason))
    return [
        unjudged(load, f"{reason}. In other releases, {_outcome(load)}").changed(likely=verdict_of(load))
        for load in loads
    ]


def _outcome(load: Load) -> str:
    if load.cause is None:
        return f"it loads {load.trigger}"
    return f"it {load.reason}" if verdict_of(load) == "dormant" else f"the obstacle is: {load.reason}"
