"""The audit of one stored session."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from outlast.audit.compactions import Compaction, audit
from outlast.transcripts.events import Event, SessionInfo
from outlast.transcripts.transcript import Transcript


class SessionAudit(NamedTuple):
    """Each compaction of a session, and whatever kept the transcript from being read in full."""

    session: SessionInfo
    path: str
    compactions: tuple[Compaction, ...]
    skipped_lines: int = 0
    caveats: tuple[str, ...] = ()
    unauditable: str | None = None

    @property
    def has_loss(self) -> bool:
        return any(
            any(f.judgement.is_loss for f in c.findings) or any(fate.is_loss for fate in c.instructions)
            for c in self.compactions
        )

    def narrowed(self, kinds: Collection[str]) -> "SessionAudit":
        """Only these kinds of item; `instructions` stands for instruction files and skills."""
        compactions = (
            compaction._replace(
                findings=tuple(finding for finding in compaction.findings if finding.item.kind in kinds),
                instructions=compaction.instructions if "instructions" in kinds else (),
            )
            for compaction in self.compactions
        )
        return self._replace(compactions=tuple(compactions))


def audit_session(transcript: Transcript, watch: Callable[[Iterable[Event]], Iterable[Event]] = iter) -> SessionAudit:
    """`watch` passes the events on, and can show progress meanwhile."""
    compactions = [] if transcript.unauditable else audit(watch(transcript.events(file_output=False, usage=False)))
    return SessionAudit(
        transcript.session,
        transcript.path,
        tuple(compactions),
        transcript.skipped_lines,
        tuple(transcript.caveats),
        transcript.unauditable,
    )
