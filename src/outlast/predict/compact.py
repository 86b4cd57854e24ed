"""What a compaction does to text that has loaded."""

import functools

from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.model import Release
from outlast.catalogue.records import Applied, Outcome
from outlast.predict.loads import Load, Trigger
from outlast.predict.results import Presence

_BEST_FIRST: tuple[Outcome, ...] = ("kept", "partly-kept", "returns", "unknown", "lost")
_REMEMBERED_FATES = 256


def outcome_of(fate: Applied[Fate] | None) -> Outcome:
    """The record's outcome, or a worse one that evidence for the same release and condition found."""
    if fate is None:
        return "unknown"
    outcomes = [fate.behaviour.outcome, *(item.outcome for item in fate.era.disputes() if item.outcome)]
    return max(outcomes, key=_BEST_FIRST.index)


def sent(release: Release, load: Load, trigger: Trigger, fate_id: str) -> Load:
    """`load` with its presence at each checkpoint."""
    if not trigger.happens:
        waiting = load._replace(trigger=trigger.when)
        if trigger.state == "unmatched":
            return waiting.absent("no-match", f"would load {trigger.when}, but no such file exists")
        return waiting.absent("not-triggered", f"would load {trigger.when}")
    return load.arriving(fate_id, trigger.when, *_presence(release.get(Fate, fate_id), trigger.state))


@functools.lru_cache(maxsize=_REMEMBERED_FATES)
def _presence(fate: Applied[Fate] | None, state: str) -> tuple[Presence, bool]:
    """And whether the fate is known."""
    outcome = outcome_of(fate)
    present = Presence(state == "start", True, outcome == "kept", outcome not in ("lost", "unknown"))
    return Presence(retouched=True) if state == "second-round" else present, outcome != "unknown"
