"""What hooks print, and when the model has it. A command stands for its output, as do the files that it `cat`s."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from outlast.catalogue.kinds.hooks import HookOutput, Hooks, Moment
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.discovery.candidates import Candidate
from outlast.predict.hooks.commands import HookRun, Printed, run_of
from outlast.predict.hooks.definitions import defined_hooks, front_matter_hooks, stranded_hooks
from outlast.predict.hooks.shapes import may_be_heard, why_dropped
from outlast.predict.loads import Load
from outlast.predict.results import Presence

# Earlier output is history like any other, so only a hook that runs again is there after a compaction.
_PRESENCE: dict[Moment, Presence] = {
    "start": Presence(True, True, False, False),
    "subagent": Presence(True, True, False, False),
    "prompt": Presence(True, True, True, True),
    "tool": Presence(False, True, False, True),
    "read": Presence(False, True, False, True),
    "turn-end": Presence(False, True, True, True),
    "after-compaction": Presence(False, False, True, True),
}
_NAMES = re.compile(r"[\w|, -]++")
_SIMPLE_EXPRESSION = re.compile(r"(?>(?:[\w|()^$ -]|\.[*+]?|^\*$){1,200})")
_MOST_CHOICES = 8
_UNSEEN = "its {event} hook may print something, but only running it would tell"


def hook_loads(context: HarnessContext, candidates: Sequence[Candidate]) -> Iterator[Load]:
    outputs = {event: record for record in context.conditions.all(HookOutput) for event in record.behaviour.events}
    for record in context.release.all(Hooks):
        hooks = (*defined_hooks(context, record), *stranded_hooks(context, record))
        runs = [run_of(context, record.behaviour, hook) for hook in hooks]
        of_skills = [run_of(context, record.behaviour, hook) for hook in front_matter_hooks(record, candidates)]
        context.explained.update((load.file, load) for run in (*of_skills, *runs) for load in _scripts(context, run))
        described = [(run, outputs[run.hook.event]) for run in runs if run.hook.event in outputs]
        markers = {
            marker
            for run, output in described
            if "before-compaction" in output.behaviour.fires
            for marker in run.does.creates
        }
        for run, output in described:
            yield from _output(context, run, output, after_compaction_only=not markers.isdisjoint(run.does.needs))


def _scripts(context: HarnessContext, run: HookRun) -> Iterator[Load]:
    """What to say of a hook's script, or a file that it names, when none of its text is known to be printed."""
    shown = (each.load.file for each in run.printed if each.load.file != run.hook.load.file)
    for script in (*run.names, *run.scripts, *shown):
        load = evolve(run.hook.load, file=script, ranges=context.whole(script).ranges)
        yield load if load.cause else load.unknown("gap", _UNSEEN.format(event=run.hook.event))


def _printed(run: HookRun, rule: HookOutput) -> list[Printed]:
    """The text that is meant for the model. Where a hook does other work, stderr is its log."""
    stdout = [each for each in run.printed if not each.to_stderr]
    stderr = [each for each in run.printed if each.to_stderr]
    return stderr if "stderr" in rule.accepts or (run.is_plain and not stdout) else stdout


def _may_give_context(run: HookRun, rule: HookOutput) -> bool:
    """Most hooks format, check or notify. One that is not seen to print counts only where context is its usual job."""
    is_usual = not {"start", "prompt", "after-compaction"}.isdisjoint(rule.fires)
    return bool(rule.accepts) and is_usual and not (run.is_plain or run.does.creates)


def _output(
    context: HarnessContext, run: HookRun, record: Applied[HookOutput], *, after_compaction_only: bool
) -> Iterator[Load]:
    hook, subject = run.hook, {**run.hook.load.subject, "exit-code": run.exit_code}
    rule = context.conditions.varied(record, subject).behaviour
    printed = _printed(run, rule)
    if not (printed or hook.load.cause == "cannot-run" or _may_give_context(run, rule)):
        return
    text = "".join(each.text for each in printed)
    dropped = why_dropped(rule, hook.event, text, is_stderr=printed[0].to_stderr) if printed else None
    if off := context.conditions.why_off(record, subject):
        dropped = f"what it prints is dropped, because {off.clause}"
    elif dropped and not run.is_plain and may_be_heard(rule, b"".join(map(context.snapshot.content, run.scripts))):
        return
    present = _presence(context, hook.matcher, rule, after_compaction_only)
    # A script that does other work prints progress, and its loss is none.
    is_meant = any(run.is_plain or each.to_stderr or each.load.file not in run.scripts for each in printed)
    for source in dict.fromkeys((hook.load, *(each.load for each in printed))):
        load = evolve(source.citing(record.id), trigger=f"when its {hook.event} hook runs")
        if load.cause:
            yield source
        elif dropped:
            yield load.absent("output-dropped", dropped)
        elif not any(present):
            yield load.absent("not-triggered", f"would load when its {hook.event} hook runs")
        elif not printed or not (is_meant or present.compacted):
            yield load.unknown("gap", _UNSEEN.format(event=hook.event))
        else:
            yield evolve(load, present=present)


def _presence(context: HarnessContext, matcher: str, rule: HookOutput, after_compaction_only: bool) -> Presence:
    moments = [moment for moment, word in rule.fires.items() if _fires(context, matcher, moment, word)]
    present = Presence(*map(any, zip(*(_PRESENCE.get(moment, Presence()) for moment in moments), strict=True)))
    return present._replace(start=False, touched=False) if after_compaction_only else present


def _fires(context: HarnessContext, matcher: str, moment: Moment, word: str) -> bool:
    scenario = context.scenario
    is_called = context.read or (moment == "tool" and scenario.skills)
    if moment in ("tool", "read") and (scenario.is_long or not is_called):
        return scenario.is_long
    if moment == "subagent" and not (word := scenario.subagent or ""):
        return False
    return not word or _matches(matcher, word)


def _matches(matcher: str, word: str) -> bool:
    """A matcher is a list of names or a regular expression. One that could be slow to run is taken to match."""
    if _NAMES.fullmatch(matcher):
        return word in re.split(r"[|, ]+", matcher)
    if not _SIMPLE_EXPRESSION.fullmatch(matcher) or sum(map(matcher.count, "*+|")) > _MOST_CHOICES:
        return True
    try:
        return matcher == "*" or re.search(matcher, word) is not None
    except re.error:
        return False
