"""One pass over a session's events, keeping what its latest compaction may have taken."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from outlast.carry.restore.text import OPENING, restored_words
from outlast.transcripts.events import Boundary, Event, HookContext, Instructions, Message

_REPLIES = 400


class History(NamedTuple):
    """What came before the latest compaction, and `kept`, the passages that the model has all the same."""

    words: list[Message]
    replies: list[Message]
    instructions: list[Instructions]
    kept: list[str]
    summary: str
    compactions: int
    turn: int


def read_history(events: Iterable[Event], *, sees_boundary: bool, announced: bool = False) -> History:
    """Where the compaction is not in the transcript, the whole session counts as before it."""
    words: list[Message] = []
    replies: deque[Message] = deque(maxlen=_REPLIES)
    loaded: dict[str, Instructions] = {}
    lost = History([], [], [], [], "", 0, 0)
    back: set[str] = set()
    turn = word_count = 0
    forked = False
    for event in events:
        if isinstance(event, Message):
            turn = event.turn
            if event.role == "assistant":
                replies.append(event)
            elif event.via != "plan":
                words.append(event)
        elif isinstance(event, Instructions):
            back.add(_identity(event))
            if event.timing != "start":
                loaded[_identity(event)] = event
        elif isinstance(event, Boundary):
            forked = not lost.compactions and not words
            back = {_identity(kept) for kept in event.retained if isinstance(kept, Instructions)}
            word_count = len(words)
            lost = History(
                [], list(replies), list(loaded.values()), _kept(event), event.summary, lost.compactions + 1, 0
            )
        elif forked and isinstance(event, HookContext) and OPENING in event.text:
            # A fork's transcript starts at a compaction, so what was restored then is its only record of the start.
            words[:0] = [Message("user", text, 0) for text in restored_words(event.text)]
            forked = False
    if not sees_boundary or (announced and not lost.compactions):
        return History(words, list(replies), list(loaded.values()), [], "", lost.compactions, turn)
    instructions = [event for event in lost.instructions if _identity(event) not in back]
    return lost._replace(words=words[:word_count], instructions=instructions, turn=turn)


def _identity(instructions: Instructions) -> str:
    return f"{instructions.kind} {instructions.name or instructions.path}"


def _kept(boundary: Boundary) -> list[str]:
    """The messages that remain, and any earlier restored text with the messages in it."""
    kept = []
    for event in boundary.retained:
        if isinstance(event, Message):
            kept.append(event.text)
        elif isinstance(event, HookContext):
            kept += [event.text, *restored_words(event.text)]
    return kept
