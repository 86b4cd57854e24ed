"""Finds stored sessions by their files' names and times, opening as few as it can."""

import glob
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outlast.base.errors import OutlastError, cause
from outlast.base.locations import expand_home, project_root
from outlast.catalogue.source import bundled_behaviour
from outlast.transcripts.reading import HARNESSES, open_transcript
from outlast.transcripts.transcript import Transcript, transcript_record


class Stored(NamedTuple):
    """Where one session is. `session_id` is set where a file holds several."""

    harness: str
    path: str
    modified: float
    session_id: str | None = None

    def open(self) -> Transcript:
        return open_transcript(self.path, self.session_id, self.harness)


def store_folder(harness: str, cwd: str = ".") -> str:
    record = transcript_record(harness)
    if moved := os.environ.get(record.get("folder_variable", "")):
        return os.path.expanduser(moved)
    if not record["folder"].startswith("~"):
        return project_root(cwd)
    return expand_home(record["folder"], bundled_behaviour(f"{harness}/harness").get("home_variables", ()))


def stored_sessions(harnesses: Iterable[str] = HARNESSES, cwd: str = ".") -> tuple[list[Stored], list[str]]:
    """Sessions, newest first, and a message for each store that could not be read."""
    found: list[Stored] = []
    problems: list[str] = []
    for harness in harnesses:
        folder = store_folder(harness, cwd)
        if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
            problems.append(f"{folder}: permission denied")
        for path in _files(harness, folder):
            try:
                found += _sessions_in(harness, path)
            except OutlastError as error:
                problems.append(str(error))
    return sorted(found, key=lambda stored: (-stored.modified, stored.path)), problems


def _files(harness: str, folder: str) -> set[str]:
    record = transcript_record(harness)
    names = [name for pattern in record["files"] for name in glob.iglob(pattern, root_dir=folder, recursive=True)]
    if named := os.environ.get(record.get("file_variable", "")):
        names.append(named)
    return {os.path.normpath(os.path.join(folder, name)) for name in names}


def _sessions_in(harness: str, path: str) -> list[Stored]:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise OutlastError(f"{path}: {cause(error)}") from error
    if not status.st_size:
        return []
    if not transcript_record(harness).get("shared"):
        return [Stored(harness, path, status.st_mtime)]
    return sessions_of(open_transcript(path, harness=harness))


def sessions_of(store: Transcript) -> list[Stored]:
    """The sessions in the same file as `store`."""
    return [Stored(store.harness, store.path, modified, session_id) for session_id, modified in store.siblings()]


def top_level(stored: Iterable[Stored], problems: list[str]) -> Iterator[tuple[Stored, Transcript]]:
    """Opens sessions one at a time, leaving out subagents and adding to `problems` those that cannot be read."""
    for entry in stored:
        try:
            transcript = entry.open()
            subagent = transcript.session.subagent
        except OutlastError as error:
            problems.append(str(error))
            continue
        if not subagent:
            yield entry, transcript
