"""Every route by which text can reach the model in one session, in the order of loading."""

from collections.abc import Iterator

from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.hooks import Hooks
from outlast.predict.compact import sent
from outlast.predict.content.expand import expand, report_unseen_front_matter, usable
from outlast.predict.content.scope import report_foreign_key
from outlast.predict.content.setting_text import setting_loads
from outlast.predict.content.skills import invocations, mentioned_files, skill_loads
from outlast.predict.content.subagents import for_subagent, with_preloads_noted
from outlast.predict.context.harness import HarnessContext
from outlast.predict.discovery.candidates import Candidate
from outlast.predict.discovery.discover import discover
from outlast.predict.gaps import with_gaps
from outlast.predict.hooks.definitions import defined_hooks, front_matter_hooks, stranded_hooks, stray_hooks
from outlast.predict.loads import Load, Trigger


def all_loads(context: HarnessContext) -> list[Load]:
    candidates, loads = _file_loads(context)
    loads = with_gaps(
        context, [*loads, *setting_loads(context), *_hook_loads(context, candidates), *_read_loads(context)]
    )
    loads = with_preloads_noted(context, candidates, list(_unless_blocked(context, candidates, loads)))
    if name := context.scenario.subagent:
        loads = for_subagent(context, name, candidates, loads)
    if fatal := next(filter(_is_fatal, candidates), None):
        reason = f"the harness does not start until {context.snapshot.display(fatal.load.via)} is fixed"
        stopped = (load.citing(*fatal.load.records[1:2]).absent("harness-fails", reason) for load in loads)
        own = fatal.load.absent("invalid", f"{fatal.load.reason}, which stops the harness from starting")
        message = f"{fatal.load.reason}, so {context.release.harness.name} does not start"
        context.report("malformed-settings", own.file, 1, message, *own.records)
        loads = [own, *(load for load in stopped if load.file != own.file)]
    return list(map(context.unless_broken, loads))


def _unless_blocked(context: HarnessContext, candidates: list[Candidate], loads: list[Load]) -> Iterator[Load]:
    """Text that arrives with a tool call is absent if a hook makes that call fail."""
    typed = {each.load.via for each in candidates if each.skills and each.skills.behaviour.user_only}
    for load in loads:
        hook = context.blocked.get("body" if load.part == "body" else "read")
        if hook and load.part != "hook" and load.via not in typed and any(load.present) and not load.present.start:
            yield load.citing(*hook.records).absent("harness-fails", hook.reason, "Fix the hook, or remove it.")
        else:
            yield load


def _is_fatal(candidate: Candidate) -> bool:
    is_strict = candidate.format is not None and candidate.format.behaviour.invalid == "fatal-if-parsed"
    return is_strict and candidate.load.cause == "invalid" and not candidate.front_matter.error


def _candidates(context: HarnessContext) -> list[Candidate]:
    return [usable(context, candidate) for candidate in discover(context)]


def _file_loads(context: HarnessContext) -> tuple[list[Candidate], list[Load]]:
    candidates = _candidates(context)
    skilled = (each for each in candidates if each.stands and each.found.record.behaviour.skills)
    used = invocations(context, [each for each in skilled if not each.listed_only])
    mentioned = [load for each in candidates if each.found.via in used for load in mentioned_files(context, each)]
    if mentioned:
        # They count as reads, which may reveal more even where they fail.
        context.read += [load.via for load in mentioned]
        candidates = _candidates(context)
    loads = [load for load in mentioned if load.ranges]
    for candidate in candidates:
        report_unseen_front_matter(context, candidate)
        if not candidate.stands:
            loads.append(candidate.load)
            # Another tool's key may be why it waits.
            if candidate.load.cause == "not-triggered" and candidate.format:
                report_foreign_key(context, candidate, candidate.format)
        elif candidate.skills:
            loads += skill_loads(context, candidate, candidate.skills, used.get(candidate.found.via))
        else:
            loads += expand(context, candidate)
    return candidates, loads


def _hook_loads(context: HarnessContext, candidates: list[Candidate]) -> Iterator[Load]:
    for record in context.release.all(Hooks):
        hooks = [*defined_hooks(context, record), *stranded_hooks(context, record)]
        hooks += list(stray_hooks(context, record, hooks))
        if (in_skills := list(front_matter_hooks(record, candidates))) or hooks:
            from outlast.predict.hooks.output import hook_loads

            yield from hook_loads(context, record, hooks, in_skills)


def _read_loads(context: HarnessContext) -> Iterator[Load]:
    record = context.conditions.first(Reads)
    if record is None:
        return
    for path in dict.fromkeys(filter(context.snapshot.file_at, context.asked_to_read)):
        load = context.whole(path, record.id).changed(part="read")
        if why := context.why_unreadable(path):
            yield load.absent("out-of-reach", why)
        else:
            yield sent(context.conditions, load, Trigger("fired", "when the agent reads it"), record.behaviour.fate)
