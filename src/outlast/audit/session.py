"""The audit of one stored session."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from outlast.audit.compactions import Compaction, JudgedItem, audit
from outlast.transcripts.events import Event, SessionInfo
from outlast.transcripts.transcript import Transcript

Watcher = Callable[[Iterable[Event]], Iterable[Event]]


class SessionAudit(NamedTuple):
    """Each compaction of a session, and whatever kept the transcript from being read in full."""

    session: SessionInfo
    path: str
    compactions: tuple[Compaction, ...]
    skipped_lines: int = 0
    caveats: tuple[str, ...] = ()
    unauditable: str | None = None
    kinds: tuple[str, ...] = ()
    """The kinds that it was narrowed to, if it was."""

    @property
    def has_loss(self) -> bool:
        """Whether the gate fails."""
        return any(self.sure_losses(c) or any(fate.is_loss for fate in c.instructions) for c in self.compactions)

    def sure_losses(self, compaction: Compaction) -> list[JudgedItem]:
        """Pinned and firm rules that were lost, and lost items of any other kind that was asked for by name."""
        return [
            JudgedItem(item, judgement)
            for item, judgement in compaction.findings
            if judgement.is_loss and (item.is_rule if item.kind == "constraint" else item.kind in self.kinds)
        ]

    def narrowed(self, kinds: Collection[str]) -> "SessionAudit":
        """Only these kinds of item; `instructions` stands for instruction files and skills."""
        compactions = (
            compaction._replace(
                findings=tuple(finding for finding in compaction.findings if finding.item.kind in kinds),
                instructions=compaction.instructions if "instructions" in kinds else (),
            )
            for compaction in self.compactions
        )
        return self._replace(compactions=tuple(compactions), kinds=tuple(kinds))


def audit_session(transcript: Transcript, written_rules: Sequence[str] = (), watch: Watcher = iter) -> SessionAudit:
    """`written_rules` are those of the state file. `watch` passes the events on, and can show progress meanwhile."""
    events = () if transcript.unauditable else transcript.events(file_output=False, usage=False)
    compactions = audit(watch(events), written_rules)
    return SessionAudit(
        transcript.session,
        transcript.path,
        tuple(compactions),
        transcript.skipped_lines,
        tuple(transcript.caveats),
        transcript.unauditable,
    )
