"""The rows of `outlast list`. Only the sessions that are shown are read."""

from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.locations import project_root
from outlast.base.wording import one_line
from outlast.transcripts.events import Boundary, Message, SessionInfo
from outlast.transcripts.stores import Stored, store_folder, stored_sessions, top_level
from outlast.transcripts.transcript import Transcript

_TITLE_WIDTH = 100


class SessionRow(NamedTuple):
    session: SessionInfo
    stored: Stored
    messages: int
    compactions: int | None
    """None where the store does not record them."""
    skipped_lines: int
    title: str
    """Its name, or else the start of its first prompt; redacted."""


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
    messages = compactions = 0
    prompt = ""
    for event in transcript.events(tool_output=False, usage=False):
        compactions += isinstance(event, Boundary)
        if isinstance(event, Message):
            messages += 1
            prompt = prompt or (event.text if event.role == "user" else "")
    recorded = None if transcript.unauditable else compactions
    title = one_line(transcript.title or prompt, _TITLE_WIDTH)
    return SessionRow(transcript.session, entry, messages, recorded, transcript.skipped_lines, title)
