"""Text on its way to the model: what the evaluator's stages hand to one another."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from outlast.predict.results import Cause, Part, Presence
from outlast.project.text import Range


class Trigger(NamedTuple):
    """When text loads, in words, and whether that happens in the scenario."""

    state: Literal["start", "fired", "waiting", "unmatched"]
    when: str

    @property
    def happens(self) -> bool:
        return self.state in ("start", "fired")


AT_START = Trigger("start", "at start")


class Load(NamedTuple):
    """Ranges of one real file that travel together. `overhead` is what the harness adds to them, in characters."""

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

    def holding(self, ranges: Iterable[Range], part: Part | None = None) -> "Load":
        return self._replace(ranges=tuple(ranges), part=part or self.part)

    def citing(self, *records: str | None) -> "Load":
        return self._replace(records=self.records + tuple(r for r in records if r and r not in self.records))

    def absent(self, cause: Cause, reason: str) -> "Load":
        return self._replace(present=Presence(), cause=cause, reason=reason, fate_known=True)
