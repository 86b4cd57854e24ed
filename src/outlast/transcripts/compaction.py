"""What a compaction kept and what came back after it. The audit, the restore hook and snapshots all read it here."""

from collections.abc import Iterable

from outlast.transcripts.events import Boundary, Content, Event, HookContext, Instructions, Message, ToolCall

Identity = tuple[str, str]


def identity(instructions: Instructions) -> Identity:
    """What every copy of one file or skill has in common. A skill that is put back may have no path."""
    return instructions.kind, instructions.name or instructions.path


def is_reply(event: Event) -> bool:
    return isinstance(event, ToolCall) or (isinstance(event, Message) and event.role == "assistant")


class LatestCompaction:
    """The latest compaction among the events fed so far, with what the model was given on each side of it."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.count = 0
        self.boundary: Boundary | None = None
        self.before: dict[Identity, Instructions] = {}
        """The newest copy of each file and skill that the model was given before it."""
        self.after: dict[Identity, Instructions] = {}
        """Those that it kept or that were given since. Until there is a compaction, all of them."""
        self.put_back: list[Content] = []
        """What the harness and its hooks added by themselves before the model's next reply."""
        self.added: list[str] = []
        """What the user and hooks have added since."""
        self.is_open = False
        """More may still be put back: a harness does that up to the model's next reply."""
        self._standing: dict[Identity, Instructions] = {}
        for event in events:
            self.feed(event)

    def feed(self, event: Event) -> None:
        if isinstance(event, Boundary):
            self.count += 1
            self.before |= self.after
            self.after = {identity(kept): kept for kept in event.retained if isinstance(kept, Instructions)}
            self.boundary, self.put_back, self.added, self.is_open = event, [], [], True
        elif is_reply(event):
            self.is_open = False
        elif isinstance(event, Instructions):
            self.after[identity(event)] = event
            if event.timing == "start":
                self._standing[identity(event)] = event
            if self.is_open and event.timing != "demand":
                self.put_back.append(event)
        elif isinstance(event, (Message, HookContext)) and self.boundary:
            self.added.append(event.text)
            if self.is_open and isinstance(event, HookContext):
                self.put_back.append(event)

    @property
    def replied(self) -> bool:
        return not self.is_open

    def held(self) -> list[Content]:
        """What the model has beside the summary when it next replies. Standing instructions are always sent."""
        retained = self.boundary.retained if self.boundary else ()
        return list(dict.fromkeys((*retained, *self.put_back, *self._standing.values())))

    def missing(self) -> list[Instructions]:
        """The files and skills that were loaded on demand before it and have not come back since."""
        return [given for key, given in self.before.items() if key not in self.after and key not in self._standing]
