"""Which of the user's messages a harness keeps word for word through a compaction, by its record."""

from collections.abc import Callable, Sequence

from outlast.base.values import Table
from outlast.transcripts.events import Message
from outlast.transcripts.transcript import transcript_record


def retained_messages(harness: str, messages: Sequence[Message]) -> list[Message]:
    """Those of the user's `messages`, oldest first, that are sure to stay whole. A tail is never sure."""
    rule = transcript_record(harness).get("retains", {})
    size = _utf8_size if rule.get("unit") == "bytes" else len
    if _fitting(messages, rule.get("whole"), size) == len(messages):
        return list(messages)
    first = _fitting(messages, rule.get("first"), size)
    last = _fitting(messages[first:][::-1], rule.get("last"), size)
    return [*messages[:first], *messages[len(messages) - last :]]


def _fitting(messages: Sequence[Message], allowance: Table | None, size: Callable[[str], int]) -> int:
    """How many fit before the first that does not."""
    if allowance is None:
        return 0
    room = allowance["size"]
    candidates = messages[: allowance.get("messages")]
    for number, message in enumerate(candidates):
        room -= size(message.text)
        if room < 0:
            return number
    return len(candidates)


def _utf8_size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))
