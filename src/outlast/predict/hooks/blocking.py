"""Hooks that are sure to fail in a way that makes the agent's tool calls fail too."""

from collections.abc import Mapping

import attrs

from outlast.catalogue.kinds.hooks import HookOutput
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.commands import HookRun
from outlast.predict.hooks.triggers import matches_every_tool, surely_matches


def noting_blocks(context: HarnessContext, run: HookRun, outputs: Mapping[str, Applied[HookOutput]]) -> HookRun:
    """Tells the context which calls fail. The run is returned with that added to its own fault."""
    hook, record = run.hook, outputs.get(run.hook.event)
    if record is None or not run.surely_fails:
        return run
    rule = context.conditions.varied(record, run.subject).behaviour
    read_tool = rule.fires.get("tool") or rule.fires.get("read")
    if not (rule.blocks and read_tool and surely_matches(hook.matcher, read_tool)):
        return run
    place = context.snapshot.display(hook.load.via)
    failure = hook.load.citing(record.id).absent(
        "harness-fails", f"the {hook.event} hook in {place} always fails, and so does the agent's tool call"
    )
    context.blocked.setdefault("read", failure)
    if "tool" in rule.fires and matches_every_tool(hook.matcher):
        context.blocked.setdefault("body", failure)
    if not hook.load.cause:
        return run
    fault = hook.load.changed(reason=f"{hook.load.reason}. While it fails, the agent can read no file")
    return attrs.evolve(run, hook=hook._replace(load=fault))
