"""Text on its way to the model: what the evaluator's stages hand to one another."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

import attrs

from outlast.base.ranges import Range
from outlast.predict.results import Cause, Part, Presence, Verdict


class Trigger(NamedTuple):
    """The event that loads some text, in words, and whether it happens in the scenario.

    `second-round`: only when the same reads are made again, after the compaction.
    """

    state: Literal["start", "fired", "second-round", "waiting", "unmatched"]
    when: str

    @property
    def happens(self) -> bool:
        return self.state in ("start", "fired", "second-round")


AT_START = Trigger("start", "at start")


@attrs.frozen(slots=False)
class Load:
    """Ranges of one real file that travel together.

    `overhead` is what the harness adds to them, in characters. `extra` is the same, but is dropped with the text.
    `remedy`, `remarks` and `likely` are as in `Span`.
    """

    file: str
    via: str
    records: tuple[str, ...]
    ranges: tuple[Range, ...] = ()
    part: Part = "text"
    trigger: str = ""
    present: Presence = Presence()
    fate_known: bool = True
    cause: Cause | None = None
    reason: str = ""
    overhead: int = 0
    last_used: int = 0
    extra: int = 0
    is_budgeted: bool = True
    name: str = ""  # Of a skill that is listed.
    printed_by: Hashable = None  # What one hook prints is one text to a limit, however many files it is from.
    depends_on: tuple[str, ...] = ()
    remedy: str = ""
    remarks: tuple[str, ...] = ()
    likely: Verdict | None = None
    subject: Mapping[str, Any] = attrs.field(factory=dict, eq=False)  # What variants may ask about it.

    def changed(self, **values: Any) -> "Load":
        """As `attrs.evolve`, which is several times slower, and each file goes through many changes."""
        new = object.__new__(Load)
        vars(new).update(vars(self), **values)
        return new

    def holding(self, ranges: Iterable[Range], part: Part | None = None) -> "Load":
        return self.changed(ranges=tuple(ranges), part=part or self.part)

    def citing(self, *records: str | None) -> "Load":
        added = tuple(record for record in records if record and record not in self.records)
        return self.changed(records=self.records + added) if added else self

    def discreet(self) -> "Load":
        """Without the globs, names and parser messages that were taken from the file's own text."""
        reasons: dict[Cause | None, str] = {
            "not-triggered": "would load on demand",
            "no-match": "would load for files that do not exist",
            "invalid": "its front matter or its plugin is not valid",
            "disabled": "switched off",
            "cannot-run": "its hook or command cannot run",
        }
        trigger = self.trigger if self.trigger in ("", AT_START.when) or self.part == "hook" else "on demand"
        return self.changed(trigger=trigger, reason=reasons.get(self.cause, self.reason), remarks=())

    def remarking(self, *remarks: str) -> "Load":
        return self.changed(remarks=self.remarks + remarks) if remarks else self

    def absent(self, cause: Cause, reason: str, remedy: str = "") -> "Load":
        return self.changed(present=Presence(), fate_known=True, cause=cause, reason=reason, remedy=remedy, likely=None)

    def unknown(self, cause: Cause, reason: str) -> "Load":
        return self.absent(cause, reason).changed(fate_known=False)
