"""One pass over a session's events, keeping what its latest compaction may have taken."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from outlast.audit.detect.pins import PinnedRules
from outlast.carry.digest.note_policy import NotePolicy
from outlast.carry.restore.text import OPENING, restored_messages, without_restored
from outlast.transcripts.compaction import LatestCompaction
from outlast.transcripts.events import Boundary, Event, HookContext, Instructions, Message, ToolCall, text_of

_REPLIES = 400


class History(NamedTuple):
    """What came before the latest compaction, and `kept`, the passages that the model has all the same."""

    prompts: list[Message]
    """The user's messages, briefs and approved plans."""
    answered_before: int
    """The agent finished answering every prompt before this turn."""
    pins: PinnedRules
    notes: NotePolicy
    """With the agent's replies."""
    instructions: list[Instructions]
    kept: list[str]
    summary: str
    compactions: int
    turn: int


def read_history(events: Iterable[Event], *, sees_boundary: bool) -> History:
    """Where the compaction is not in the transcript, the whole session counts as before it."""
    prompts: list[Message] = []
    replies: deque[Message] = deque(maxlen=_REPLIES)
    calls_before: dict[int, int] = {}
    latest = LatestCompaction()
    notes = NotePolicy([], calls_before, 0)
    turn = calls = prompt_count = answered_before = 0
    forked = ends_on_reply = False
    for event in events:
        latest.feed(event)
        if isinstance(event, ToolCall):
            calls, ends_on_reply = calls + 1, False
        elif isinstance(event, Message):
            turn, calls_before[event.turn] = event.turn, calls
            if ends_on_reply and event.role == "user" and event.via in ("text", "command"):
                answered_before = turn
            ends_on_reply = event.role == "assistant"
            (replies if ends_on_reply else prompts).append(event)
        elif isinstance(event, Boundary):
            forked = latest.count == 1 and not prompts
            prompt_count, notes = len(prompts), NotePolicy(list(replies), calls_before, calls)
        elif forked and isinstance(event, HookContext) and OPENING in event.text:
            # A fork's transcript starts at a compaction, so what was restored then is its only record of the start.
            prompts[:0] = restored_messages(event.text)
            forked = False
    pins = PinnedRules()
    for prompt in prompts:
        pins.feed(prompt._replace(text=without_restored(prompt.text)))
    if sees_boundary and (boundary := latest.boundary):
        prompts, lost, kept, summary = prompts[:prompt_count], latest.missing(), _kept(boundary), boundary.summary
    else:
        lost = [given for given in (latest.before | latest.after).values() if given.timing != "start"]
        # The plan's file is among those put back, and the harness will put it back again.
        plans = {prompt.text for prompt in prompts if prompt.via == "plan"}
        lost = [given for given in lost if not any(text_of(given).strip() in plan for plan in plans) or not given.text]
        notes, kept, summary = NotePolicy(replies, calls_before, calls), [], ""
    return History(prompts, answered_before, pins, notes, lost, kept, summary, latest.count, turn)


def _kept(boundary: Boundary) -> list[str]:
    """The messages that remain, and any earlier restored text with the messages in it."""
    kept = []
    for event in boundary.retained:
        if isinstance(event, Message):
            kept.append(event.text)
        elif isinstance(event, HookContext):
            kept += [event.text, *(message.text for message in restored_messages(event.text))]
    return kept
