"""What can be said of a hook whose output is made by a program, and of the parts of a script that are not printed."""

import re
from collections.abc import Iterator, Sequence

from outlast.base.ranges import locate, merged, size, without
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.hooks import HookOutput
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.commands import HookRun
from outlast.predict.hooks.definitions import SCRIPT_ENDINGS
from outlast.predict.hooks.shapes import doubt_about, is_meant_as_context, shape_to_print, what_to_look_for, why_dropped
from outlast.predict.hooks.triggers import presence, why_waiting
from outlast.predict.loads import Load

_UNSEEN = "its {event} hook may print something, but only running it would tell"
_OWN_MODULE = re.compile(rb"""(?:require\(|import\(|from )["']?\.|sys\.path""")
_NOT_PRINTED = "the hook does not print this to its standard output"


def why_switched_off(context: HarnessContext, run: HookRun, record: Applied[HookOutput]) -> str | None:
    off = context.conditions.why_off(record, run.subject)
    return off and f"what it prints is dropped, because {off.clause}"


def whatever_it_prints(context: HarnessContext, run: HookRun, output: Applied[HookOutput] | None, load: Load) -> Load:
    """`load` stands for the hook's command, or for a file that it starts or names."""
    event, matcher = run.hook.event, run.hook.matcher
    if load.cause or output is None:
        return load if load.cause else load.unknown("gap", _UNSEEN.format(event=event))
    rule, load = context.conditions.varied(output, run.subject).behaviour, load.citing(output.id)
    dropped = why_switched_off(context, run, output)
    if dropped := dropped or (None if rule.accepts else why_dropped(rule, event, "", is_stderr=False)):
        return load.absent("output-dropped", dropped)
    present = presence(context, matcher, rule)
    if "start" in rule.fires and not any(present):
        return load.absent("not-triggered", why_waiting(event, matcher, rule))
    if run.is_plain and not run.printed and run.hook.command:
        return load.absent("not-printed", "the hook prints nothing")
    if present.start and not present.retouched:
        load = load.remarking("The hook does not run again after a compaction, so whatever it printed is then gone.")
        unknown = unseen(context, run, rule, load)
        return unknown if unknown.likely else unknown.changed(likely="lost")
    return unseen(context, run, rule, load)


def unseen(context: HarnessContext, run: HookRun, rule: HookOutput, load: Load) -> Load:
    """With what the program's code suggests."""
    event = run.hook.event
    programs = [*run.scripts, *(name for name in run.names if name.endswith(SCRIPT_ENDINGS))]
    code = b"".join([*map(context.snapshot.content, programs), run.hook.command.encode(errors="replace")])
    doubt = doubt_about(rule, event, code)
    if doubt and run.scripts and is_meant_as_context(code) and load.file in run.scripts:
        message, remedy = f"probably adds nothing: {doubt}", shape_to_print(rule, event)
        context.report("hook-output-dropped", load.file, 1, message, *load.records, remedy=remedy)
    remedy = shape_to_print(rule, event) if doubt else what_to_look_for(rule, event)
    budgets = (each for each in context.conditions.all(Budget) if set(each.behaviour.members) & set(load.records))
    for budget in (context.conditions.varied(each, load.subject).behaviour for each in budgets):
        limit = f"{budget.limit:,} {budget.unit}"
        unit = budget.unit if budget.unit in ("bytes", "characters", "lines") else None
        if (
            unit
            and load.file in set(run.names) - set(programs)
            and size(context.snapshot.content(load.file), unit) > budget.limit
        ):
            reason = f"its {event} hook names it, but it is longer than the {limit} of output that arrive whole"
            return load.unknown("gap", reason).changed(remedy=budget.remedy or "", likely="cut")
        load = load.remarking(f"Output of over {limit} does not arrive whole.")
    if b"stderr" in code or b"console.error" in code:
        when = "is sent only if it exits with 2" if sends_stderr(context, run, load) else "is never sent"
        load = load.remarking(f"What a {event} hook writes to stderr {when}.")
    unknown = load.unknown("gap", doubt or _UNSEEN.format(event=event))
    is_all_seen = (programs or is_meant_as_context(code)) and not _OWN_MODULE.search(code)
    return unknown.changed(remedy=remedy, likely="ignored" if doubt and is_all_seen else None)


def sends_stderr(context: HarnessContext, run: HookRun, load: Load) -> bool:
    """Whether the hook's stderr would be sent if it exited with 2."""
    records = filter(None, (context.release.get(HookOutput, name) for name in load.records))
    blocking = (context.conditions.varied(record, {**run.subject, "exit-code": 2}) for record in records)
    return any("stderr" in each.behaviour.accepts for each in blocking)


def in_front_matter(context: HarnessContext, run: HookRun) -> list[Load]:
    load, reason = run.hook.load, "such a hook runs only while its skill or agent is in use, which is not modelled"
    written = locate(context.snapshot.content(load.file), run.hook.command) if run.hook.command else None
    return [load.holding([written]).unknown("not-printed", reason)] if written else []


def rest_of_scripts(context: HarnessContext, runs: Sequence[HookRun], loads: Sequence[Load]) -> Iterator[Load]:
    """For each script of which some text is seen to be printed, the remainder."""
    by_script = {script: run for run in runs for script in run.scripts}
    printed: dict[str, list[Load]] = {}
    for load in loads:
        if load.file in by_script:
            printed.setdefault(load.file, []).append(load)
    for script, own in printed.items():
        run, seen = by_script[script], merged(each for load in own for each in load.ranges)
        rest = own[0].changed(ranges=tuple(without(context.whole(script).ranges[0], seen)), records=own[0].records[:1])
        unknown = rest.unknown("not-printed", _UNSEEN.format(event=run.hook.event))
        yield rest.absent("not-printed", _NOT_PRINTED) if run.is_plain else unknown
