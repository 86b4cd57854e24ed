"""The arguments of every command that works on one session."""

import argparse
import os
from collections.abc import Sequence

from outlast.base.errors import OutlastError
from outlast.base.locations import project_root
from outlast.cli.output import warn
from outlast.transcripts.reading import open_transcript
from outlast.transcripts.stores import Stored, sessions_of, stored_sessions, top_level
from outlast.transcripts.transcript import Transcript

_NAMED_MATCHES = 5
_SHORTEST_FILE_PREFIX = 8


class NoSession(OutlastError):
    """Nothing was wrong with the request, but no session answers it."""

    exit_code = 1


def add_session_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a transcript of any harness")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--session", metavar="PREFIX", help="the start of an id that `outlast list` shows")
    choice.add_argument("--last", action="store_true", help="the newest session of this project (the default)")


def chosen_transcript(args: argparse.Namespace) -> Transcript:
    """The session that the arguments name."""
    if args.file is not None:
        transcript = open_transcript(args.file)
        if args.session is None:
            return transcript
        return _matching([stored.open() for stored in sessions_of(transcript)] or [transcript], args.session)
    stored, problems = stored_sessions()
    try:
        if args.session is not None:
            return _stored_match(stored, args.session, problems)
        sessions = (transcript for _, transcript in top_level(stored, problems))
        root = project_root(os.getcwd())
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
