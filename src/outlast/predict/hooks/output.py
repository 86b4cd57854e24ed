"""What hooks print, and when the model has it. A command stands for its output, as do the files that it `cat`s."""

from collections.abc import Iterator, Sequence

from outlast.catalogue.kinds.hooks import HookOutput, Hooks
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.blocking import noting_blocks
from outlast.predict.hooks.commands import HookRun, Printed, run_of
from outlast.predict.hooks.definitions import Hook
from outlast.predict.hooks.shapes import may_be_heard, shape_to_print, why_dropped
from outlast.predict.hooks.triggers import matcher_fault, on_other_event, presence, why_waiting
from outlast.predict.hooks.unseen import (
    in_front_matter,
    rest_of_scripts,
    sends_stderr,
    unseen,
    whatever_it_prints,
    why_switched_off,
)
from outlast.predict.loads import Load

_NEVER_RUNS = ("cannot-run", "wrong-settings-file")


def hook_loads(
    context: HarnessContext, record: Applied[Hooks], hooks: Sequence[Hook], in_skills: Sequence[Hook]
) -> Iterator[Load]:
    outputs = {event: each for each in context.conditions.all(HookOutput) for event in each.behaviour.events}
    runs = [run_of(context, record.behaviour, _triggered(context, hook, outputs)) for hook in hooks]
    runs = [noting_blocks(context, run, outputs) for run in runs]
    of_skills = [run_of(context, record.behaviour, hook) for hook in in_skills]
    for run in (*of_skills, *runs):
        _explain(context, run, outputs.get(run.hook.event))
    context.quiet_hooks += (load for run in of_skills for load in in_front_matter(context, run))
    markers = {
        marker
        for run in runs
        if run.hook.event in outputs and "before-compaction" in outputs[run.hook.event].behaviour.fires
        for marker in run.does.creates
    }
    loads = []
    for run in runs:
        output, waits = outputs.get(run.hook.event), not markers.isdisjoint(run.does.needs)
        own = list(_output(context, run, output, after_compaction_only=waits) if output else _undescribed(run))
        if not own:
            context.quiet_hooks.append(whatever_it_prints(context, run, output, run.hook.load))
        loads += own
    yield from (*loads, *rest_of_scripts(context, runs, loads))


def _explain(context: HarnessContext, run: HookRun, output: Applied[HookOutput] | None) -> None:
    """What to say of a hook's script, or a file that it names, when none of its text is known to be printed."""
    shown = (each.load.file for each in run.printed if each.load.file != run.hook.load.file)
    for file in (*run.names, *run.scripts, *shown):
        load = run.hook.load.changed(file=file, ranges=context.whole(file).ranges)
        context.explained[file] = whatever_it_prints(context, run, output, load)


def _undescribed(run: HookRun) -> Iterator[Load]:
    """A hook on an event that no record describes counts only if it is at fault, or plainly prints."""
    if run.hook.load.cause in _NEVER_RUNS or (run.is_plain and run.printed):
        yield from dict.fromkeys((run.hook.load, *(each.load for each in run.printed)))


def _triggered(context: HarnessContext, hook: Hook, outputs: dict[str, Applied[HookOutput]]) -> Hook:
    """With a cause if its event or its matcher is at fault. No trust or approval would mend that, so it comes first."""
    if hook.load.cause not in (None, "untrusted", "unapproved"):
        return hook
    if hook.event not in outputs:
        load = on_other_event(context, hook.load, hook.event, outputs)
        return hook if hook.load.cause and load.cause == "gap" else hook._replace(load=load)
    fault = matcher_fault(context, hook.matcher, outputs[hook.event].behaviour)
    return hook._replace(load=hook.load.absent("cannot-run", fault, "Correct the matcher.")) if fault else hook


def _printed(run: HookRun, rule: HookOutput) -> list[Printed]:
    """The text that is meant for the model. Where a hook does other work, stderr is its log."""
    stdout = [each for each in run.printed if not each.to_stderr]
    stderr = [each for each in run.printed if each.to_stderr]
    return stderr if "stderr" in rule.accepts or (run.is_plain and not stdout) else stdout


def _may_give_context(run: HookRun, rule: HookOutput) -> bool:
    """Most hooks format, check or notify. One that is not seen to print counts only where context is its usual job."""
    is_usual = not {"start", "prompt", "after-compaction"}.isdisjoint(rule.fires)
    return bool(rule.accepts) and is_usual and not (run.is_plain or run.does.creates)


def _why_dropped(
    context: HarnessContext, run: HookRun, record: Applied[HookOutput], printed: list[Printed]
) -> tuple[str | None, str]:
    """The fault in what a hook prints, if any, and a remedy for it."""
    rule, event = context.conditions.varied(record, run.subject).behaviour, run.hook.event
    text = "".join(each.text for each in printed)
    dropped = None
    if printed:
        dropped = why_dropped(rule, event, text, is_stderr=printed[0].to_stderr, is_certain=run.is_certain)
    if dropped is None:
        return None, ""
    is_meant_to_block = printed[0].to_stderr and sends_stderr(context, run, run.hook.load.citing(record.id))
    remedy = "Exit with 2 to have stderr sent." if is_meant_to_block else shape_to_print(rule, event)
    return f"it exits with {run.exit_code}, and then {dropped}" if run.exit_code else dropped, remedy


def _output(
    context: HarnessContext, run: HookRun, record: Applied[HookOutput], *, after_compaction_only: bool
) -> Iterator[Load]:
    hook, rule = run.hook, context.conditions.varied(record, run.subject).behaviour
    printed = _printed(run, rule)
    if not (printed or hook.load.cause in _NEVER_RUNS or _may_give_context(run, rule)):
        return
    dropped, remedy = _why_dropped(context, run, record, printed)
    if off := why_switched_off(context, run, record):
        dropped, remedy = off, "Let it exit with 0." if run.exit_code else ""
    elif dropped and not run.is_plain and may_be_heard(rule, b"".join(map(context.snapshot.content, run.scripts))):
        return
    present = presence(context, hook.matcher, rule)
    present = present._replace(start=False, touched=False) if after_compaction_only else present
    # A script that does other work prints progress, and its loss is none.
    is_meant = any(run.is_plain or each.to_stderr or each.load.file not in run.scripts for each in printed)
    pieces = {each.load: (hook.load, hook.event) for each in printed}
    for source in dict.fromkeys((hook.load, *pieces)):
        load = source.citing(record.id).changed(
            trigger=f"when its {hook.event} hook runs", printed_by=pieces.get(source)
        )
        if load.cause:
            yield source
        elif dropped:
            yield load.absent("output-dropped", dropped, remedy)
        elif not any(present):
            yield load.absent("not-triggered", why_waiting(hook.event, hook.matcher, rule))
        elif not printed or not (is_meant or present.compacted):
            yield whatever_it_prints(context, run, record, load) if not printed else unseen(context, run, rule, load)
        elif "start" in rule.fires and not (present.start or after_compaction_only):
            late = f"It does not run at start, as its matcher is `{hook.matcher}`."
            yield load.changed(present=present).remarking(late)
        else:
            yield load.changed(present=present)
