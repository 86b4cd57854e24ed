"""Chooses the session that a command works on."""

import os
from collections.abc import Callable, Sequence

from outlast.base.errors import OutlastError
from outlast.base.files import StrPath
from outlast.base.locations import project_root
from outlast.transcripts.reading import open_transcript
from outlast.transcripts.stores import Stored, sessions_of, stored_sessions, top_level
from outlast.transcripts.transcript import Transcript

_NAMED_MATCHES = 5
_SHORTEST_FILE_PREFIX = 8


class NoSession(OutlastError):
    """Nothing was wrong with the request, but no session answers it."""

    exit_code = 1


def choose_transcript(
    file: StrPath | None = None, session: str | None = None, folder: StrPath = ".", *, warn: Callable[[str], None]
) -> Transcript:
    """The one in `file`, or the one whose id starts with `session`, or else the newest of the project at `folder`.

    `warn` is told of each stored session that had to be passed over.
    """
    if file is not None:
        transcript = open_transcript(file)
        if session is None:
            return transcript
        return _matching([stored.open() for stored in sessions_of(transcript)] or [transcript], session)
    root = project_root(os.fspath(folder))
    stored, problems = stored_sessions(cwd=root)
    try:
        if session is not None:
            return _stored_match(stored, session, problems)
        sessions = (transcript for _, transcript in top_level(stored, problems))
        if newest := next((transcript for transcript in sessions if transcript.started_in(root)), None):
            return newest
    finally:
        for problem in problems:
            warn(problem)
    elsewhere = f"\nNone started in {root}. Choose another with `outlast list` and --session." if stored else ""
    raise NoSession(f"No sessions found.{elsewhere}")


def _stored_match(stored: Sequence[Stored], prefix: str, problems: list[str]) -> Transcript:
    if not stored:
        raise NoSession("No sessions found.")
    sessions = []
    for entry in stored:
        if entry.session_id is None and _names_file(prefix, entry.path):
            # Named outright, so a failure to read it is the answer.
            sessions.append(entry.open())
        elif entry.session_id is None or entry.session_id.startswith(prefix):
            sessions += [transcript for _, transcript in top_level([entry], problems)]
    return _matching(sessions, prefix)


def _names_file(prefix: str, path: str) -> bool:
    """A file's name is accepted too. A short prefix is not: `e` would match every `events.jsonl`."""
    name = os.path.basename(path)
    return os.path.splitext(name)[0] == prefix or (len(prefix) >= _SHORTEST_FILE_PREFIX and name.startswith(prefix))


def _matching(sessions: Sequence[Transcript], prefix: str) -> Transcript:
    matches: dict[str, Transcript] = {}
    for transcript in sessions:
        if transcript.session.id.startswith(prefix) or _names_file(prefix, transcript.path):
            matches.setdefault(transcript.session.id, transcript)
    if prefix in matches:
        return matches[prefix]
    if not matches:
        raise NoSession(f"No session matching '{prefix}'.")
    if len(matches) > 1:
        named = ", ".join(list(matches)[:_NAMED_MATCHES]) + (", ..." if len(matches) > _NAMED_MATCHES else "")
        raise OutlastError(f"'{prefix}' matches {len(matches)} sessions: {named}")
    return next(iter(matches.values()))
