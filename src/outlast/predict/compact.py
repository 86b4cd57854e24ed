"""What a compaction does to text that has loaded."""

from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.records import Applied, Outcome
from outlast.predict.context.conditions import Conditions
from outlast.predict.loads import Load, Trigger
from outlast.predict.results import Presence

_BEST_FIRST: tuple[Outcome, ...] = ("kept", "partly-kept", "returns", "unknown", "lost", "no-such-feature")


def outcome_of(fate: Applied[Fate] | None) -> Outcome:
    """The record's outcome, or a worse one that evidence for the same release and condition found."""
    if fate is None:
        return "unknown"
    outcomes = [fate.behaviour.outcome, *(item.outcome for item in fate.era.disputes() if item.outcome)]
    return max(outcomes, key=_BEST_FIRST.index)


def sent(conditions: Conditions, load: Load, trigger: Trigger, fate_id: str) -> Load:
    """`load` with its presence at each checkpoint."""
    if not trigger.happens:
        waiting = load.changed(trigger=trigger.when)
        if trigger.state == "unmatched":
            return waiting.absent("no-match", f"would load {trigger.when}, but no such file exists")
        return waiting.absent("not-triggered", f"would load {trigger.when}")
    outcome = outcome_of(conditions.get(Fate, fate_id))
    present = Presence(trigger.state == "start", True, outcome == "kept", outcome in ("kept", "partly-kept", "returns"))
    return load.changed(
        records=(*load.records, fate_id),
        trigger=trigger.when,
        present=Presence(retouched=True) if trigger.state == "second-round" else present,
        fate_known=outcome != "unknown",
    )
