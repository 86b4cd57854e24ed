"""What hooks print, and when the model has it. A command stands for its output, as do the files that it `cat`s."""

import json
import re
from collections.abc import Iterator

from attrs import evolve

from outlast.base.values import lookup
from outlast.catalogue.kinds.hooks import HookOutput, Hooks, Moment
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.commands import HookRun, run_of
from outlast.predict.hooks.definitions import defined_hooks
from outlast.predict.loads import Load
from outlast.predict.results import Presence

# Earlier output is history like any other, so only a hook that runs again is there after a compaction.
_PRESENCE: dict[Moment, Presence] = {
    "start": Presence(True, True, False, False),
    "subagent": Presence(True, True, False, False),
    "prompt": Presence(True, True, True, True),
    "tool": Presence(False, True, False, True),
    "turn-end": Presence(False, True, True, True),
    "after-compaction": Presence(False, False, True, True),
}
_NAMES = re.compile(r"[\w|, -]++")
_SIMPLE_EXPRESSION = re.compile(r"(?>(?:[\w|()^$ -]|\.[*+]?|^\*$){1,200})")
_MOST_CHOICES = 8
_UNSEEN = "its {event} hook may print something, but only running it would tell"


def hook_loads(context: HarnessContext) -> Iterator[Load]:
    outputs = {event: record for record in context.conditions.all(HookOutput) for event in record.behaviour.events}
    for record in context.release.all(Hooks):
        runs = [run_of(context, record.behaviour, hook) for hook in defined_hooks(context, record)]
        described = [(run, outputs[run.hook.event]) for run in runs if run.hook.event in outputs]
        markers = {
            marker
            for run, output in described
            if "before-compaction" in output.behaviour.fires
            for marker in run.does.creates
        }
        for run in runs:
            for script in run.scripts:
                unseen = context.whole(script, record.id).unknown("gap", _UNSEEN.format(event=run.hook.event))
                context.explained[script] = (
                    evolve(run.hook.load, file=script, ranges=unseen.ranges) if run.hook.load.cause else unseen
                )
        for run, output in described:
            yield from _output(context, run, output, after_compaction_only=not markers.isdisjoint(run.does.needs))


def _output(
    context: HarnessContext, run: HookRun, record: Applied[HookOutput], *, after_compaction_only: bool
) -> Iterator[Load]:
    hook = run.hook
    subject = {**hook.load.subject, "exit-code": run.exit_code}
    rule, off = context.conditions.varied(record, subject).behaviour, context.conditions.why_off(record, subject)
    is_stderr = "stderr" in rule.accepts or all(each.to_stderr for each in run.printed)
    printed = [each for each in run.printed if each.to_stderr == is_stderr]
    # Most hooks format, check or notify. One that is not seen to print counts only where context is its usual job.
    gives_context = rule.accepts and {"start", "prompt", "after-compaction"} & rule.fires.keys()
    if is_stderr and not (run.is_plain or "stderr" in rule.accepts):
        printed = []
    if not printed and hook.load.cause != "cannot-run" and (not gives_context or run.does.creates or run.is_plain):
        return
    text = "".join(each.text for each in printed)
    dropped = off.clause if off else _why_dropped(rule, hook.event, text, is_stderr) if printed else None
    if dropped and not off and not run.is_plain and run.scripts and _may_print_json(context, run, rule):
        return
    moments = [moment for moment, word in rule.fires.items() if _fires(context, hook.matcher, moment, word)]
    present = Presence(*map(any, zip(*(_PRESENCE.get(moment, Presence()) for moment in moments), strict=True)))
    if after_compaction_only:
        present = present._replace(start=False, touched=False)
    # A script that does other work prints progress, and its loss is none.
    is_meant = any(run.is_plain or each.load.file not in run.scripts for each in printed)
    for source in dict.fromkeys((hook.load, *(each.load for each in printed))):
        load = evolve(source.citing(record.id), trigger=f"when its {hook.event} hook runs")
        if load.cause:
            yield source
        elif dropped:
            yield load.absent("output-dropped", f"what it prints is dropped, because {dropped}" if off else dropped)
        elif not any(present):
            yield load.absent("not-triggered", f"would load when its {hook.event} hook runs")
        elif not (is_meant or present.compacted):
            yield load.unknown("gap", _UNSEEN.format(event=hook.event))
        else:
            yield evolve(load, present=present)


def _json_keys(rule: HookOutput) -> list[str]:
    return [shape for shape in rule.accepts if shape not in ("text", "prose", "stderr", "anything")]


def _may_print_json(context: HarnessContext, run: HookRun, rule: HookOutput) -> bool:
    """Whether a script that does more than can be read may yet wrap its text as the harness wants, or fail with it."""
    code = b"".join(map(context.snapshot.content, run.scripts))
    return b"exit 2" in code or any(key.rpartition(".")[2].encode() in code for key in _json_keys(rule))


def _why_dropped(rule: HookOutput, event: str, text: str, is_stderr: bool) -> str | None:
    if is_stderr:
        return None if "stderr" in rule.accepts else f"what a {event} hook writes to stderr is not sent"
    if not rule.accepts:
        return f"what a {event} hook prints is not added to the conversation"
    keys, reply = _json_keys(rule), _json_object(text)
    is_prose = not text.lstrip().startswith(("{", "["))
    if (
        "anything" in rule.accepts
        or (reply is None and "text" in rule.accepts)
        or (is_prose and "prose" in rule.accepts)
    ):
        return None
    # A command can build JSON from pieces, so text that does not parse is judged by the key's name alone.
    if not any(
        key.rpartition(".")[2] in text if reply is None or key[0] == "*" else lookup(reply, key) for key in keys
    ):
        form = "plain text or JSON" if {"text", "prose"} & set(rule.accepts) else "JSON"
        return (
            f"a {event} hook must print {form} with `{keys[0].removeprefix('**.')}`"
            if keys
            else f"a {event} hook's JSON is not sent"
        )
    key = rule.event_key or ""
    if lookup(reply, key.rpartition(".")[0]) is not None and lookup(reply, key) != event:
        return f"its JSON must have `{key}` set to {event}"
    return None


def _json_object(text: str) -> object:
    try:
        return json.loads(text, strict=False) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None


def _fires(context: HarnessContext, matcher: str, moment: Moment, word: str) -> bool:
    scenario = context.scenario
    if moment == "tool" and (scenario.is_long or not (context.read or scenario.skills)):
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
