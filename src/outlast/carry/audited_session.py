"""The audit of a stored session, as `audit-compact` and the Python API give it."""

from collections.abc import Collection

from outlast.audit.session import SessionAudit, Watcher, audit_session
from outlast.transcripts.transcript import Transcript


def audited_session(transcript: Transcript, kinds: Collection[str] = (), watch: Watcher = iter) -> SessionAudit:
    """With `kinds`, only those. `watch` passes the events on, and can show progress meanwhile."""
    audit = audit_session(transcript, (), watch)
    return audit.narrowed(kinds) if kinds else audit
