"""One pass over a transcript that keeps what a handover, a state file or a readiness check needs."""

import os
from collections import deque
from typing import NamedTuple

from outlast.audit.detect import message_items
from outlast.audit.items import Item
from outlast.audit.prose import is_acknowledgement, own_prose
from outlast.carry.activity import RECENT_RESULTS, Activity, remember
from outlast.errors import OutlastError
from outlast.redact import redact
from outlast.transcripts.events import (
    Boundary,
    Event,
    Instructions,
    Message,
    ToolCall,
    ToolResult,
    Usage,
    text_of,
)
from outlast.transcripts.transcript import Transcript

_MESSAGE_CHARACTERS = 20_000
_PROMPT_CHARACTERS = 4000
_KEPT_PROMPTS = 2000
_KEPT_INSTRUCTIONS = 500
_GOAL_WORDS = 4


class Window(NamedTuple):
    """How many of the latest turns are searched. The user's rules come from the whole session unless it is `strict`."""

    turns: int = 300
    strict: bool = False

    @classmethod
    def from_variable(cls, name: str, default: int) -> "Window":
        value = os.environ.get(name, "").strip()
        chosen = int(value) if value.isdecimal() and len(value) < 10 else 0
        return cls(chosen or default, strict=bool(chosen))


class ContextUse:
    """What fills the context since the last compaction, in characters."""

    def __init__(self) -> None:
        self.total = 0
        self.usage: Usage | None = None
        self.old_output = 0
        """Tool output before the last few results."""
        self._recent: deque[int] = deque()

    def add_result(self, size: int) -> None:
        self.total += size
        self._recent.append(size)
        if len(self._recent) > RECENT_RESULTS:
            self.old_output += self._recent.popleft()


class Digest:
    """Messages and items are redacted. What `activity` holds is not."""

    def __init__(self, transcript: Transcript, window: Window) -> None:
        self.transcript = transcript
        self.session = transcript.session
        self.window = window
        self.turns = 0
        self.goal: Message | None = None
        self.prompts: deque[Message] = deque(maxlen=_KEPT_PROMPTS)
        """The user's own words, without pasted logs or bare acknowledgements."""
        self.user_items: dict[tuple[str, str], Item] = {}
        self.recent: deque[Message] = deque(maxlen=window.turns)
        self.narration: set[int] = set()
        """Recent turns of the agent that led straight into a tool call."""
        self.activity = Activity()
        self.context = ContextUse()
        self.instructions: dict[str, Instructions] = {}
        self.compactions = 0
        self.inherited_summary = ""
        """The summary that stands for turns which the file does not hold."""

    def _take(self, event: Event) -> None:
        if isinstance(event, ToolResult):
            self.activity.answered(event)
            self.context.add_result(event.size)
        elif isinstance(event, ToolCall):
            self.activity.called(event)
            self.narration.add(event.turn)
            self.context.total += len(event.command)
        elif isinstance(event, Usage):
            self.context.usage = event
        elif isinstance(event, Boundary):
            self._compacted(event)
        else:
            self.context.total += len(text_of(event))
            if isinstance(event, Message):
                self._said(event)
            elif isinstance(event, Instructions):
                remember(self.instructions, event.path or event.name, event, _KEPT_INSTRUCTIONS)

    def _said(self, message: Message) -> None:
        self.turns += 1
        self.narration.discard(message.turn - self.window.turns - 1)
        if len(message.text) > _MESSAGE_CHARACTERS and not message.users_own:
            message = message._replace(text=message.text[:_MESSAGE_CHARACTERS])
        self.recent.append(message._replace(text=message.text[:_MESSAGE_CHARACTERS]) if message.users_own else message)
        if message.role != "user":
            return
        text = redact(message.text)
        if message.users_own:
            for item in message_items(text, "user", message.turn):
                self.user_items[item.kind, item.text] = item
        prose = own_prose(text) if message.users_own else text
        if is_acknowledgement(prose) and prose:
            return
        if message.users_own and prose:
            self.prompts.append(message._replace(text=prose[:_PROMPT_CHARACTERS]))
        if self.goal is None or len(self.goal.text.split()) < _GOAL_WORDS <= len(prose.split()):
            self.goal = message._replace(text=(prose if len(prose.split()) >= _GOAL_WORDS else text))

    def _compacted(self, boundary: Boundary) -> None:
        self.compactions += 1
        if self.goal is None:
            self.inherited_summary = redact(boundary.summary)
        self.context = ContextUse()
        self.context.total = sum(map(len, boundary.texts()))

    @property
    def caveats(self) -> list[str]:
        """What could not be read."""
        skipped = self.transcript.skipped_lines
        return [f"{skipped:,} line(s) of the transcript could not be read."] if skipped else []

    @property
    def folder(self) -> str | None:
        """Where the session ran, if that is on this machine."""
        cwd = self.session.cwd
        return cwd if os.path.isabs(cwd) and os.path.isdir(cwd) else None

    def short_path(self, path: str) -> str:
        """Relative to the session's folder, if inside it."""
        cwd = self.session.cwd.rstrip("/\\")
        return path[len(cwd) + 1 :] if cwd and path.startswith((f"{cwd}/", f"{cwd}\\")) else path


def read_digest(transcript: Transcript, window: Window | None = None) -> Digest:
    digest = Digest(transcript, window or Window())
    for event in transcript.events():
        digest._take(event)
    if transcript.skipped_lines and not digest.turns and not digest.activity.counts and not digest.compactions:
        raise OutlastError(f"{transcript.path}: none of its conversation could be read")
    digest.activity.finish()
    digest.recent = deque(message._replace(text=redact(message.text)) for message in digest.recent)
    return digest
