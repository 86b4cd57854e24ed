"""Turns the main conversation's text into what one subagent is given."""

from collections.abc import Iterator, Sequence

from outlast.catalogue.kinds.plugins import Subagent
from outlast.catalogue.model import suggest
from outlast.catalogue.records import Applied
from outlast.formats.globs import split_globs
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_SETTING_ENTRIES
from outlast.predict.discovery.candidates import Candidate
from outlast.predict.gaps import unjudged
from outlast.predict.loads import AT_START, Load
from outlast.predict.results import GapInUse, Presence

_MOST_REMARKS = 3


def for_subagent(context: HarnessContext, name: str, candidates: Sequence[Candidate], loads: list[Load]) -> list[Load]:
    harness = context.release.harness.name
    known = dict(_subagents(context, candidates))
    if name not in known:
        reason = f"no record says what a subagent of {harness} called {name} is given"
        if known:
            context.report(
                "scenario", context.start, 0, f"{harness} has no subagent '{name}'. {suggest(name, list(known))}"
            )
        context.gaps.add(GapInUse(f"{context.release.id}/harness", "", reason))
        return [unjudged(load, reason) for load in loads]
    record, own = known[name]
    context.assumptions.append("A subagent's own compaction is taken to work as the main conversation's does.")
    preloaded = split_globs(own.front_matter.values.get(record.behaviour.preloads)) if own else []
    offered = (each for each in candidates if each.stands and not (each.skills and each.skills.behaviour.user_only))
    at_start = {each.load.via for each in offered if each.name in preloaded} | ({own.load.via} if own else set())
    return [
        _from_start(load, record) if load.part == "body" and load.via in at_start else _given(load, record, name)
        for load in loads
    ]


def with_preloads_noted(context: HarnessContext, candidates: Sequence[Candidate], loads: list[Load]) -> list[Load]:
    """`loads`, with a remark on each agent that lists skills and on those skills."""
    remarks: dict[str, list[str]] = {}
    skills = {each.name: each for each in reversed(candidates) if each.stands and each.skills}
    for name, (record, own) in _subagents(context, candidates):
        key = record.behaviour.preloads
        if own is None or key is None or not context.may_quote(own.load.file):
            continue
        for listed in split_globs(own.front_matter.values.get(key))[:MAX_SETTING_ENTRIES]:
            said = f"`{key}` in {context.snapshot.display(own.load.via)}"
            if listed in skills and (use := skills[listed].skills) and use.behaviour.user_only:
                said += f" lists {listed}, but a skill that only the user may invoke is not preloaded."
                remarks.setdefault(skills[listed].load.via, []).append(said)
            elif listed in skills:
                said += f" preloads {listed} only when {name} runs as a subagent (--subagent {name})."
                remarks.setdefault(skills[listed].load.via, []).append(said)
            else:
                said += f" lists {listed}, but no skill that loads has that name."
            remarks.setdefault(own.load.via, []).append(said)
    return [load.remarking(*remarks.get(load.via, ())[:_MOST_REMARKS]) for load in loads] if remarks else loads


def _subagents(
    context: HarnessContext, candidates: Sequence[Candidate]
) -> Iterator[tuple[str, tuple[Applied[Subagent], Candidate | None]]]:
    """By name, each subagent's record and its own file. One that is defined takes a built-in one's place."""
    records = context.conditions.all(Subagent)
    yield from ((name, (record, None)) for record in records for name in record.behaviour.built_in)
    for record in records:
        for each in candidates:
            if each.stands and each.found.record.id in record.behaviour.defined_by:
                yield each.name, (context.conditions.varied(record, each.load.subject), each)


def _from_start(load: Load, record: Applied[Subagent]) -> Load:
    present = Presence(True, True, True, True)
    records = (*load.records[:1], record.id)
    return load.changed(records=records, trigger=AT_START.when, present=present, fate_known=True, cause=None, reason="")


def _given(load: Load, record: Applied[Subagent], name: str) -> Load:
    if load.cause or load.part == "read":
        return load
    if not set(record.behaviour.withheld).isdisjoint(load.records):
        return load.citing(record.id).absent("withheld", f"the {name} subagent is not given it")
    if set(record.behaviour.given).isdisjoint(load.records):
        return unjudged(load.citing(record.id), f"no record says whether the {name} subagent is given it")
    return load
