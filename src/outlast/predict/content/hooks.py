"""What hooks print, and when the model has it. A command stands for its output, as do the files that it `cat`s."""

import re
from collections.abc import Iterator

from attrs import evolve

from outlast.catalogue.kinds.hooks import Firing, HookOutput, Hooks, Moment
from outlast.catalogue.records import Applied
from outlast.formats.globs import part_matcher
from outlast.formats.shell import Effects, effects
from outlast.predict.content.hook_definitions import Hook, defined_hooks
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load
from outlast.predict.results import Presence
from outlast.project import paths

# Earlier output is history like any other, so only a hook that runs again is there after a compaction.
_PRESENCE: dict[Moment, Presence] = {
    "start": Presence(True, True, False, False),
    "prompt": Presence(True, True, True, True),
    "tool": Presence(False, True, False, True),
    "after-compaction": Presence(False, False, True, True),
}


def hook_loads(context: HarnessContext) -> Iterator[Load]:
    outputs = {event: record for record in context.release.all(HookOutput) for event in record.behaviour.events}
    for record in context.release.all(Hooks):
        hooks = [(hook, effects(hook.command)) for hook in defined_hooks(context, record) if hook.event in outputs]
        markers = {
            marker
            for hook, does in hooks
            if any(firing.moment == "before-compaction" for firing in outputs[hook.event].behaviour.fires)
            for marker in does.creates
        }
        for hook, does in hooks:
            shown = list(_shown_files(context, record.behaviour, hook, does))
            after_compaction_only = not markers.isdisjoint(does.needs)
            yield from _output(context, hook, does, shown, outputs[hook.event], after_compaction_only)


def _shown_files(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects) -> Iterator[Load]:
    folder = context.start if rule.runs_in == "start" else context.snapshot.root
    for written in does.shows:
        spelt = re.sub(r"^\$\{?HOME\}?/", "~/", written)
        for variable in rule.folder_variables:
            spelt = spelt.replace(f"${{{variable}}}", folder).replace(f"${variable}", folder)
        if (path := context.with_tilde(spelt)) and context.snapshot.file_at(paths.join(folder, path)):
            context.allow_quoting(paths.join(folder, path), hook.load.file)
            whole = context.whole(paths.join(folder, path))
            yield evolve(hook.load, file=whole.file, ranges=whole.ranges)


def _output(
    context: HarnessContext, hook: Hook, does: Effects, shown: list[Load], record: Applied[HookOutput], after_only: bool
) -> Iterator[Load]:
    rule = record.behaviour
    printed = "".join(does.prints) + "".join(context.snapshot.content(s.file).decode("utf-8", "replace") for s in shown)
    # Most hooks format, check or notify. One that is not seen to print counts only where context is its usual job.
    gives_context = rule.delivered and all(firing.moment != "tool" for firing in rule.fires)
    if not printed and (not gives_context or does.creates):
        return
    moments = [firing.moment for firing in rule.fires if _fires(context, hook.matcher, firing)]
    present = Presence(*map(any, zip(*(_PRESENCE.get(moment, Presence()) for moment in moments), strict=True)))
    if after_only:
        present = present._replace(start=False, touched=False)
    for source in (hook.load, *shown):
        load = evolve(source.citing(record.id), trigger=f"when its {hook.event} hook runs")
        if load.cause:
            yield source
        elif not rule.delivered:
            yield load.absent("output-dropped", f"what a {hook.event} hook prints is not added to the conversation")
        elif printed and rule.needs_key and not any(key in printed for key in rule.needs_key):
            yield load.absent("output-dropped", f"a {hook.event} hook must print JSON with `{rule.needs_key[0]}`")
        elif not any(present):
            yield load.absent("not-triggered", f"would load when its {hook.event} hook runs")
        else:
            yield evolve(load, present=present)


def _fires(context: HarnessContext, matcher: str, firing: Firing) -> bool:
    if firing.moment == "tool" and (context.scenario.is_long or not (context.read or context.scenario.skills)):
        return context.scenario.is_long
    if not matcher or firing.matches is None:
        return True
    # A matcher is a regular expression from the repository. Only its common forms are read, and none is run.
    alternatives = re.sub(r"[\^$()]", "", matcher).replace(".*", "*").split("|")
    return any(part_matcher(alternative.strip())(firing.matches) for alternative in alternatives)
