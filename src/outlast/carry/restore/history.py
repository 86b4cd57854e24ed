"""One pass over a session's events, keeping what its latest compaction may have taken."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from outlast.carry.digest.note_policy import NotePolicy
from outlast.carry.restore.text import OPENING, restored_words
from outlast.transcripts.compaction import LatestCompaction
from outlast.transcripts.events import Boundary, Event, HookContext, Instructions, Message, ToolCall

_REPLIES = 400


class History(NamedTuple):
    """What came before the latest compaction, and `kept`, the passages that the model has all the same."""

    words: list[Message]
    notes: NotePolicy
    """With the agent's replies."""
    instructions: list[Instructions]
    kept: list[str]
    summary: str
    compactions: int
    turn: int


def read_history(events: Iterable[Event], *, sees_boundary: bool) -> History:
    """Where the compaction is not in the transcript, the whole session counts as before it."""
    words: list[Message] = []
    replies: deque[Message] = deque(maxlen=_REPLIES)
    calls_before: dict[int, int] = {}
    latest = LatestCompaction()
    notes = NotePolicy([], calls_before, 0)
    turn = calls = word_count = 0
    forked = False
    for event in events:
        latest.feed(event)
        if isinstance(event, ToolCall):
            calls += 1
        elif isinstance(event, Message):
            turn, calls_before[event.turn] = event.turn, calls
            if event.role == "assistant":
                replies.append(event)
            elif event.users_own:
                words.append(event)
        elif isinstance(event, Boundary):
            forked = latest.count == 1 and not words
            word_count, notes = len(words), NotePolicy(list(replies), calls_before, calls)
        elif forked and isinstance(event, HookContext) and OPENING in event.text:
            # A fork's transcript starts at a compaction, so what was restored then is its only record of the start.
            words[:0] = [Message("user", text, 0) for text in restored_words(event.text)]
            forked = False
    if sees_boundary and (boundary := latest.boundary):
        return History(
            words[:word_count], notes, latest.missing(), _kept(boundary), boundary.summary, latest.count, turn
        )
    loaded = [given for given in (latest.before | latest.after).values() if given.timing != "start"]
    return History(words, NotePolicy(replies, calls_before, calls), loaded, [], "", latest.count, turn)


def _kept(boundary: Boundary) -> list[str]:
    """The messages that remain, and any earlier restored text with the messages in it."""
    kept = []
    for event in boundary.retained:
        if isinstance(event, Message):
            kept.append(event.text)
        elif isinstance(event, HookContext):
            kept += [event.text, *restored_words(event.text)]
    return kept
