"""One pass over a transcript that keeps what a handover, a state file or a readiness check needs."""

import os
import re
from collections import deque
from typing import NamedTuple

from outlast.audit.detect.collect import Collector
from outlast.audit.detect.pins import without_pin_lines
from outlast.base.errors import OutlastError
from outlast.base.redact import redact
from outlast.base.wording import counted
from outlast.carry.digest.activity import RECENT_RESULTS, Activity, remember
from outlast.language.prose import ends, is_acknowledgement, own_prose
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

_AGENT_CHARACTERS = 20_000
_REPLY_CHARACTERS = 80
_PROMPT_CHARACTERS = 4000
_KEPT_PROMPTS = 500
_MORE_THAN_IS_RETAINED = 100_000
_KEPT_INSTRUCTIONS = 500
_GOAL_WORDS = 3


class Window(NamedTuple):
    """How many of the latest turns are searched. Unless it is `strict`, the user's earlier words are too."""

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
    """What a session said and did. Its messages and items are redacted; its `activity` is not."""

    def __init__(self, transcript: Transcript, window: Window) -> None:
        self.transcript = transcript
        self.session = transcript.session
        self.window = window
        self.turns = 0
        self.goal: Message | None = None
        self.plan: Message | None = None
        """The latest plan that the user approved."""
        self.prompts: deque[Message] = deque(maxlen=_KEPT_PROMPTS)
        """The user's own words, without pasted logs or bare acknowledgements."""
        self.as_typed: list[Message] = []
        """Every prompt, unredacted, for working out which the harness will keep."""
        self.brief: Message | None = None
        """The first message from a lead agent."""
        self.recent: deque[Message] = deque()
        self.calls_before: dict[int, int] = {}
        """For each recent turn, the number of tool calls before it."""
        self.collector = Collector()
        self.activity = Activity()
        self.context = ContextUse()
        self.instructions: dict[str, Instructions] = {}
        self.compactions = 0
        self.inherited_summary = ""
        """The summary that stands for turns which the file does not hold."""
        self._follows_user = False

    def read(self) -> None:
        for event in self.transcript.events():
            self._take(event)
        self.activity.finish()
        self.recent = deque(m if m.role == "user" else m._replace(text=redact(m.text)) for m in self.recent)
        for message in self.recent:
            self.collector.feed(message)

    def _take(self, event: Event) -> None:
        if isinstance(event, ToolResult):
            self.activity.answered(event)
            self.context.add_result(event.size)
        elif isinstance(event, ToolCall):
            self.activity.called(event)
            self.context.total += len(event.command)
        elif isinstance(event, Usage):
            self.context.usage = event
        elif isinstance(event, Boundary):
            self._compacted(event)
        else:
            self.context.total += len(text_of(event))
            if isinstance(event, Message) and event.via != "report":
                self._said(event)
            elif isinstance(event, Instructions) and (event.timing != "reattached" or event.kind == "skill"):
                remember(self.instructions, event.path or event.name, event, _KEPT_INSTRUCTIONS)

    def _said(self, message: Message) -> None:
        self.turns += 1
        self.calls_before[message.turn] = self.activity.counts.total()
        if message.role == "user":
            self.as_typed.append(message._replace(text=message.text[:_MORE_THAN_IS_RETAINED]))
            message = message._replace(text=redact(message.text))
            self._prompted(message)
        if len(message.text) > _AGENT_CHARACTERS and not message.users_own:
            message = message._replace(text=message.text[:_AGENT_CHARACTERS])
        self.recent.append(message)
        if len(self.recent) > self.window.turns:
            self._retire(self.recent.popleft())

    def _retire(self, message: Message) -> None:
        """Before the window, only prompts count, and how a reply starts: "Understood" marks a rule."""
        self.calls_before.pop(message.turn, None)
        if message.role == "user":
            self.collector.feed(message)
        elif self._follows_user:
            opening = re.match(r"[^.!?:,\n]*", message.text[:_REPLY_CHARACTERS])
            self.collector.feed(message._replace(text=opening[0] if opening and len(opening[0].split()) < 4 else ""))
        self._follows_user = message.users_own

    def _prompted(self, message: Message) -> None:
        prose = own_prose(ends(without_pin_lines(message.text))) if message.users_own else message.text
        if (prose and is_acknowledgement(prose) and not message.asked) or not without_pin_lines(message.text):
            return
        if message.speaker == "plan":
            self.plan = message
        elif message.speaker == "lead":
            self.brief = self.brief or message
        elif prose:
            self.prompts.append(message._replace(text=prose[:_PROMPT_CHARACTERS]))
        # A greeting is the goal only until something longer is said.
        if message.asked:
            return
        if self.goal is None or len(self.goal.text.split()) < _GOAL_WORDS <= len(prose.split()):
            self.goal = message._replace(text=prose if len(prose.split()) >= _GOAL_WORDS else message.text)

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
        return [f"{counted(skipped, 'line')} of the transcript could not be read."] if skipped else []

    @property
    def latest_request(self) -> Message | None:
        """The last thing that the agent was asked to do. An answer to its question is none."""
        typed = next((prompt for prompt in reversed(self.prompts) if not prompt.asked), None)
        return max(filter(None, (typed, self.plan, self.goal)), key=lambda message: message.turn, default=None)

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
    digest.read()
    if transcript.skipped_lines and not digest.turns and not digest.activity.counts and not digest.compactions:
        raise OutlastError(f"{transcript.path}: none of its conversation could be read")
    return digest
