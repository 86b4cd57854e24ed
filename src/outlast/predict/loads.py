"""Text on its way to the model: what the evaluator's stages hand to one another."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from outlast.base.ranges import Range
from outlast.predict.results import Cause, Part, Presence


class Trigger(NamedTuple):
    """When text loads, in words, and whether that happens in the scenario.

    `second-round`: only when the same reads are made again, after the compaction.
    """

    state: Literal["start", "fired", "second-round", "waiting", "unmatched"]
    when: str

    @property
    def happens(self) -> bool:
        return self.state in ("start", "fired", "second-round")


AT_START = Trigger("start", "at start")
_NOWHERE = Presence()
_copy = tuple.__new__


class Load(NamedTuple):
    """Ranges of one real file that travel together. `overhead` is what the harness adds to them, in characters.

    The commonest changes copy by position, since `_replace` takes five times as long.
    """

    file: str
    via: str
    records: tuple[str, ...]
    ranges: tuple[Range, ...] = ()
    part: Part = "text"
    trigger: str = ""
    present: Presence = _NOWHERE
    fate_known: bool = True
    cause: Cause | None = None
    reason: str = ""
    overhead: int = 0
    last_used: int = 0
    extra: int = 0  # Like `overhead`, but dropped with the text.
    name: str = ""  # Of a skill that is listed.

    def holding(self, ranges: Iterable[Range], part: Part | None = None) -> "Load":
        return _copy(Load, (*self[:3], tuple(ranges), part or self.part, *self[5:]))

    def citing(self, *records: str | None) -> "Load":
        cited = self.records
        for record in records:
            if record and record not in self.records:
                cited += (record,)
        return _copy(Load, (self.file, self.via, cited, *self[3:]))

    def arriving(self, fate_id: str, trigger: str, present: Presence, fate_known: bool) -> "Load":
        file, via, records, ranges, part = self[:5]
        return _copy(Load, (file, via, (*records, fate_id), ranges, part, trigger, present, fate_known, *self[8:]))

    def discreet(self) -> "Load":
        """Without the globs, names and parser messages that were taken from the file's own text."""
        reasons: dict[Cause | None, str] = {
            "not-triggered": "would load on demand",
            "no-match": "would load for files that do not exist",
            "invalid": "its front matter is not valid",
        }
        trigger = self.trigger if self.trigger in ("", AT_START.when) else "on demand"
        return self._replace(trigger=trigger, reason=reasons.get(self.cause, self.reason))

    def absent(self, cause: Cause, reason: str) -> "Load":
        return _copy(Load, (*self[:6], _NOWHERE, True, cause, reason, *self[10:]))
