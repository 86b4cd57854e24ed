"""Prompts that are typed while the agent works. They get no user record, only records of the queue."""

from collections import deque

_LENGTH = 100
_NOTICES = ('{"', "<task-notification>", "<agent-notification>")


class PromptQueue:
    """The prompts that wait, and those lately given to the model."""

    def __init__(self) -> None:
        self._waiting: deque[str] = deque(maxlen=_LENGTH)
        self._delivered: deque[tuple[str, bool]] = deque(maxlen=_LENGTH)

    def apply(self, operation: object, text: str) -> str:
        """The prompt that this record of the queue gives to the model mid-turn, if it gives one."""
        if operation == "enqueue":
            self._waiting.append(text)
        elif operation == "popAll":
            self._waiting.clear()
        elif self._waiting:
            text = text if text in self._waiting and text else self._next(operation)
            self._waiting.remove(text)
            if operation == "remove":
                return self.deliver(text, attached=False)
        return ""

    def _next(self, operation: object) -> str:
        """Early releases do not say which. Mid-turn a typed prompt goes first, and notices wait for the turn's end."""
        typed = (text for text in self._waiting if operation == "remove" and not text.startswith(_NOTICES))
        return next(typed, self._waiting[0])

    def deliver(self, text: str, *, attached: bool) -> str:
        """The prompt, or nothing the second time: newer releases record it in the queue and as an attachment."""
        if (text, not attached) in self._delivered:
            self._delivered.remove((text, not attached))
            return ""
        self._delivered.append((text, attached))
        return text

    def discard(self, text: str) -> None:
        """For a prompt that got a record of its own after all."""
        if text in self._waiting:
            self._waiting.remove(text)
