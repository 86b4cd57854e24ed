"""What the detectors find and what the judge says of it. Named tuples, because hooks import this."""

from typing import Literal, NamedTuple

Kind = Literal["constraint", "decision", "reason", "rejected", "hypothesis", "value", "todo"]
Confidence = Literal["pinned", "firm", "possible"]
Verdict = Literal["kept", "weakened", "dropped", "unknown"]

KINDS: tuple[Kind, ...] = ("constraint", "decision", "reason", "rejected", "hypothesis", "value", "todo")
CONFIDENCES: tuple[Confidence, ...] = ("pinned", "firm", "possible")


class Item(NamedTuple):
    """A verbatim passage, not redacted. `speaker` is a message's speaker, `tool`, `state` or another `file`."""

    kind: Kind
    text: str
    speaker: str
    turn: int
    confidence: Confidence = "possible"
    """Only a constraint is ever `pinned` (by a `RULE:` line) or `firm` (an explicit standing rule)."""
    asked: str = ""
    """The agent's question, if the passage answers one."""

    @property
    def role(self) -> str:
        """User, assistant or tool. An agent wrote a brief or a plan."""
        return {"lead": "assistant", "plan": "assistant", "state": "user", "file": "user"}.get(
            self.speaker, self.speaker
        )

    @property
    def is_rule(self) -> bool:
        """Sure enough to fail a gate, or to be given back as a rule."""
        return self.confidence != "possible"

    @property
    def wording(self) -> str:
        """The passage, after its question if it has one."""
        return f"{self.asked} {self.text}".lstrip()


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
