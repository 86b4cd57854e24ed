"""Which instruction files and skills a compaction took away, and which came back."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from outlast.transcripts.compaction import identity
from outlast.transcripts.events import Instructions

Status = Literal["returned", "cut", "reloaded", "missing", "unknown"]

# A copy that is put back differs a little: a header is added, front matter is dropped.
_WHOLE = 0.9
_PROBE_CHARACTERS = 300


class InstructionFate(NamedTuple):
    """What became of one file or skill. `reloaded`: missing at first, then loaded again when it was needed."""

    kind: Literal["file", "skill"]
    name: str
    status: Status
    turn: int

    @property
    def is_loss(self) -> bool:
        return self.status in ("cut", "missing")


def fate(loaded: Instructions, back: Iterable[Instructions], texts: Iterable[str], absent: Status) -> InstructionFate:
    """Of instructions that were loaded on demand, given those that came `back` and all the `texts` that remain."""
    copy = next((other for other in back if identity(other) == identity(loaded)), None)
    body = (loaded.text or "").strip()
    status = absent
    if copy is not None:
        is_cut = (
            copy.text is not None
            and len(copy.text) < _WHOLE * len(body)
            and copy.text[:_PROBE_CHARACTERS].strip() in body
        )
        status = "cut" if is_cut else "returned"
    elif body and any(body[-_PROBE_CHARACTERS:] in text for text in texts):
        status = "returned"
    return InstructionFate(loaded.kind, identity(loaded)[1], status, loaded.turn)
