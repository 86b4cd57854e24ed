"""What the detectors find and what the judge says of it. Named tuples, because hooks import this."""

from typing import Literal, NamedTuple

Kind = Literal["constraint", "decision", "reason", "rejected", "hypothesis", "value", "todo"]
Verdict = Literal["kept", "weakened", "dropped", "unknown"]

KINDS: tuple[Kind, ...] = ("constraint", "decision", "reason", "rejected", "hypothesis", "value", "todo")


class Item(NamedTuple):
    """A verbatim passage, not yet redacted. `role` is user, assistant or tool."""

    kind: Kind
    text: str
    role: str
    turn: int


class Judgement(NamedTuple):
    """A verdict on an item. `how` explains `weakened` and `unknown`; `nearest` is the closest passage, if any."""

    verdict: Verdict
    how: str = ""
    nearest: str = ""
    basis: frozenset[str] = frozenset()
    """For an item kept in other words, the terms that were found."""

    @property
    def is_loss(self) -> bool:
        return self.verdict in ("weakened", "dropped")
