"""The rows of `outlast list`. Only the sessions that are shown are read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.locations import project_root
from outlast.transcripts.events import Boundary, Message, SessionInfo
from outlast.transcripts.stores import Stored, store_folder, stored_sessions, top_level
from outlast.transcripts.transcript import Transcript


class SessionRow(NamedTuple):
    session: SessionInfo
    stored: Stored
    messages: int
    compactions: int | None
    """None where the store does not record them."""
    skipped_lines: int


class SessionList(NamedTuple):
    rows: list[SessionRow]
    folders: list[str]
    problems: list[str]


def list_sessions(harnesses: Sequence[str], limit: int, cwd: str, *, here: bool) -> SessionList:
    stored, problems = stored_sessions(harnesses, cwd)
    root = project_root(cwd)
    rows: list[SessionRow] = []
    for entry, transcript in top_level(stored if limit else (), problems):
        if here and not transcript.started_in(root):
            continue
        try:
            rows.append(_row(entry, transcript))
        except OutlastError as error:
            problems.append(str(error))
        if len(rows) == limit:
            break
    return SessionList(rows, [store_folder(harness, cwd) for harness in harnesses], problems)


def _row(entry: Stored, transcript: Transcript) -> SessionRow:
    counts = Counter(map(type, transcript.events(tool_output=False, usage=False)))
    compactions = None if transcript.unauditable else counts[Boundary]
    return SessionRow(transcript.session, entry, counts[Message], compactions, transcript.skipped_lines)
