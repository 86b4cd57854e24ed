"""What hooks remember about one session between runs."""

from __future__ import annotations

import os
import time

from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock
from outlast.base.locations import (
    in_state_folder,
)
from outlast.hooks.run import places
from outlast.hooks.run.call import HookCall

KEPT_DAYS = 90

_FILE_NAME = "session.json"
_CHUNK_BYTES = 1 << 20
_LONGEST_NAME = 200


class SessionMemory:
    """One session's stored `facts`. Read them at any time; change them inside `with`, which locks and saves."""

    def __init__(self, harness: str, session: str) -> None:
        if not session:
            raise OutlastError("the hook's input names no session")
        self._path = in_state_folder("sessions", f"{harness}.{_folder_name(session)}", _FILE_NAME)
        self._lock = FolderLock(self._path)
        self.facts = places.load(self._path)

    @classmethod
    def of(cls, call: HookCall) -> SessionMemory:
        return cls(call.harness, call.session)

    def __enter__(self) -> SessionMemory:
        self._lock.__enter__()
        self.facts = places.load(self._path)
        if not self.facts:
            _forget_old_sessions()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None:
                places.save(self._path, self.facts)
        finally:
            self._lock.__exit__()

    def finds_new(self, path: str, signs: list[str]) -> tuple[bool, int]:
        """Whether the part of a file that is new since `facts["read"]` holds a sign, and where it now ends."""
        needles = [sign.encode() for sign in signs]
        overlap = max(map(len, needles)) - 1
        with open(path, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            read = self.facts.get("read", 0)
            for start in range(read if read <= size else 0, size, _CHUNK_BYTES):
                file.seek(max(0, start - overlap))
                chunk = file.read(_CHUNK_BYTES + overlap)
                if any(chunk.find(needle, max(0, min(start, overlap) - len(needle) + 1)) >= 0 for needle in needles):
                    return True, size
        return False, size


def _folder_name(session: str) -> str:
    """Different for different sessions, even where the file system ignores case."""
    name = "".join(c if c in "abcdefghijklmnopqrstuvwxyz0123456789-" else f"_{ord(c):x}_" for c in session)
    if len(name) <= _LONGEST_NAME:
        return name
    import hashlib

    return hashlib.sha256(name.encode()).hexdigest()


def _forget_old_sessions() -> None:
    cutoff = time.time() - KEPT_DAYS * 86400
    sessions = in_state_folder("sessions")
    for folder in os.scandir(sessions) if os.path.isdir(sessions) else ():
        try:
            if folder.stat().st_mtime < cutoff:
                os.unlink(os.path.join(folder.path, _FILE_NAME))
                os.rmdir(folder.path)
        except OSError:
            continue
