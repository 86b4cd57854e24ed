"""The audit of a stored session, as `audit-compact` and the Python API give it."""

import os
from collections.abc import Collection

from outlast.audit.session import SessionAudit, Watcher, audit_session
from outlast.base.errors import OutlastError
from outlast.carry.state.rules import rules_written_by_people
from outlast.transcripts.transcript import Transcript


def audited_session(transcript: Transcript, kinds: Collection[str] = (), watch: Watcher = iter) -> SessionAudit:
    """With `kinds`, only those. `watch` passes the events on, and can show progress meanwhile."""
    problems: tuple[str, ...] = ()
    try:
        written = _written_rules(transcript.session.cwd)
    except OutlastError as error:
        written, problems = [], (f"The rules in the state file were not audited: {error}",)
    audit = audit_session(transcript, written, watch)
    audit = audit._replace(caveats=audit.caveats + problems)
    return audit.narrowed(kinds) if kinds else audit


def _written_rules(folder: str) -> list[str]:
    """Of the project in which the session ran, if that is on this machine."""
    return rules_written_by_people(folder) if os.path.isabs(folder) and os.path.isdir(folder) else []
