"""What every reader yields. Hooks import this, so these are named tuples rather than attrs classes."""

from typing import Literal, NamedTuple

Role = Literal["user", "assistant"]
Via = Literal["text", "queued", "refusal", "answer", "command", "plan", "brief", "report"]
Speaker = Literal["user", "lead", "plan", "assistant"]
ToolKind = Literal["read", "edit", "shell", "skill", "todo", "other"]
Trigger = Literal["manual", "auto", "unknown"]
Timing = Literal["start", "demand", "reattached"]


class SessionInfo(NamedTuple):
    """What a store says about a session. What it does not record is empty."""

    harness: str
    id: str
    version: str = ""
    cwd: str = ""
    started: str = ""
    """ISO 8601, with an offset unless the store has local time."""
    subagent: bool = False
    """The prompts were written by another agent."""


class Message(NamedTuple):
    """Text from the user or the assistant. Text that the harness injected is never a message."""

    role: Role
    text: str
    turn: int
    """From 1, counting the messages of both roles."""
    via: Via = "text"
    """How it arrived. An agent wrote a `plan`, which the user approved.

    A lead agent wrote a `brief`. Any other teammate wrote a `report`, which is no turn and sets no task.
    """
    asked: str = ""
    """For an `answer`, the agent's question."""

    @property
    def speaker(self) -> Speaker:
        """Who wrote it, whatever role it was sent in."""
        return "lead" if self.via in ("brief", "report") else "plan" if self.via == "plan" else self.role

    @property
    def users_own(self) -> bool:
        return self.speaker == "user"


class Todo(NamedTuple):
    text: str
    status: Literal["pending", "in_progress", "completed", "cancelled"]


class ToolCall(NamedTuple):
    """`turn`, here and below, is that of the latest message."""

    id: str
    kind: ToolKind
    name: str
    turn: int
    paths: tuple[str, ...] = ()
    """The files read or edited, as the agent wrote them."""
    command: str = ""
    """A shell command, or a skill's name."""
    todos: tuple[Todo, ...] = ()
    """The whole list as it stands after the call."""

    @property
    def path(self) -> str:
        return self.paths[0] if self.paths else ""


class ToolResult(NamedTuple):
    id: str
    """That of its call."""
    failed: bool
    text: str
    turn: int

    @property
    def size(self) -> int:
        return len(self.text)


class Instructions(NamedTuple):
    """An instruction file or a skill's body that the harness gave the model."""

    kind: Literal["file", "skill"]
    path: str
    """Empty where the store names none."""
    text: str | None
    """None where the store does not record it."""
    timing: Timing
    """`start`: with the standing instructions, after a boundary too. `reattached`: put back by a compaction."""
    turn: int
    name: str = ""
    """A skill's name."""


class HookContext(NamedTuple):
    """Text that a hook added to the conversation."""

    hook: str
    text: str
    turn: int


class Usage(NamedTuple):
    """Tokens in one request, cached ones included. `window` is 0 where it is not recorded."""

    context: int
    output: int
    window: int = 0


Content = Message | ToolCall | ToolResult | Instructions | HookContext


class Boundary(NamedTuple):
    """A compaction. The model then has the summary, `retained`, and the events that follow."""

    trigger: Trigger
    summary: str
    """Without the harness's fixed preamble. Empty if it is `unreadable`, or if the harness wrote none."""
    turn: int
    retained: tuple[Content, ...] = ()
    """Earlier events that the model still has, with their text as it has it."""
    unreadable: Literal["", "encrypted", "missing"] = ""
    """The model has a summary that we cannot read, so absence from the rest proves nothing."""
    shows_returns: bool = True
    """The store records the files and skills that the harness puts back afterwards."""

    def texts(self) -> list[str]:
        """Every readable passage that the model has right after the compaction, the summary first."""
        return [text for text in (self.summary, *map(text_of, self.retained)) if text]


Event = Content | Usage | Boundary


def text_of(event: Content) -> str:
    if isinstance(event, ToolCall):
        return "\n".join(filter(None, (event.command, *event.paths, *(todo.text for todo in event.todos))))
    return event.text or ""
