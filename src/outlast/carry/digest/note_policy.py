"""Which notes are worth carrying on. Handovers, the state file and the restore hook all choose by this."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from outlast.audit.items import Item
from outlast.base.redact import MASK
from outlast.transcripts.events import Message

_KEPT_PER_KIND = 8
_KEPT_VALUES = 12
_USES_THAT_COUNT = 4
_LATEST_MESSAGES = 40
# A guess or a loose end that this many tool calls have gone past is more often settled than not.
_CALLS_UNTIL_SETTLED = {"user": 60, "assistant": 25}


class NotePolicy(NamedTuple):
    """A choice of notes for a session with these `recent` messages and this many tool `calls` in all."""

    recent: Sequence[Message]
    calls_before: Mapping[int, int]
    """For each recent turn, the number of tool calls before it."""
    calls: int

    def choose(self, kind: str, found: Iterable[Item]) -> list[Item]:
        """The best items of one kind, in the order said."""
        items = [item for item in found if item.kind == kind]
        if kind == "value":
            return self._most_used([item for item in items if MASK not in item.text])
        if kind == "todo":
            items = [item for item in items if not item.text.endswith("?") and not self._is_narration(item)]
        if kind in ("todo", "hypothesis"):
            items = list(filter(self._is_fresh, items))
        # The user's words go before the agent's, its reports before its commentary, and later before earlier.
        ranks = [(item.role == "user", not self._is_narration(item), index) for index, item in enumerate(items)]
        return [items[index] for index in sorted(index for *_, index in sorted(ranks)[-_KEPT_PER_KIND:])]

    def _most_used(self, values: list[Item]) -> list[Item]:
        """Those that the user gave, then those that the latest turns keep coming back to."""
        latest = "\n".join([message.text for message in self.recent][-_LATEST_MESSAGES:])

        def rank(item: Item) -> tuple[int, int]:
            return min(latest.count(item.text), _USES_THAT_COUNT) + 2 * (item.role == "user"), item.turn

        return sorted(sorted(values, key=rank)[-_KEPT_VALUES:], key=lambda item: item.turn)

    def _is_narration(self, item: Item) -> bool:
        """What the agent says just before a tool call, it is about to act on."""
        return item.role != "user" and self.calls_before.get(item.turn + 1, 0) > self.calls_before.get(item.turn, 0)

    def _is_fresh(self, item: Item) -> bool:
        since = self.calls - self.calls_before.get(item.turn, 0)
        return since < _CALLS_UNTIL_SETTLED["user" if item.role == "user" else "assistant"]
