"""Whether each hook will run: the evaluator's judgement, for the commands that install and inspect hooks."""

import attrs

from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.model import Catalogue
from outlast.predict.context.confined import confined
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.commands import run_of
from outlast.predict.hooks.definitions import defined_hooks
from outlast.predict.results import Cause
from outlast.predict.scenario import Scenario
from outlast.project.snapshot import Snapshot


@attrs.frozen
class JudgedHook:
    """A hook in the real file `file`. `cause` and `reason` say why it will not run, if it will not."""

    file: str
    event: str
    matcher: str
    command: str
    cause: Cause | None
    reason: str
    remedy: str | None


def judge_hooks(catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario) -> list[JudgedHook]:
    """Every hook that the user or the project defines for one harness."""
    snapshot = confined(snapshot) if catalogue.untrusted else snapshot
    context = HarnessContext(catalogue, snapshot, scenario)
    judged = []
    for record in context.release.all(Hooks):
        remedies: dict[Cause | None, str | None] = {
            "unapproved": record.behaviour.remedy,
            "untrusted": context.trust_record.behaviour.remedy if context.trust_record else None,
        }
        for hook in defined_hooks(context, record):
            load = context.unless_broken(run_of(context, record.behaviour, hook).hook.load)
            judged.append(
                JudgedHook(
                    load.file, hook.event, hook.matcher, hook.command, load.cause, load.reason, remedies.get(load.cause)
                )
            )
    return judged
