"""Signs that a state file no longer holds. The restore hook imports this, so it imports little."""

import os
import re
from collections.abc import Iterator

from outlast.base.locations import (
    project_root,
)
from outlast.carry.state.file import SECTIONS, StateFile, fingerprint

STALE_TURNS = 20
STALE_SECONDS = 30 * 60

_SEARCHED_NAMES = 20_000
_UNSEARCHED_FOLDERS = frozenset({".git", "node_modules", "__pycache__", ".venv", "venv"})
_TOKEN = re.compile(r"`([^`]+)`|[^\s`()\[\]<>\"',;]+")
_PATH = re.compile(r"(?P<path>(?:~/)?[\w./@+ -]{1,300}?)(?:(?::\d+){1,2}(?:-\d+)?|::\S+|#L\d+)?")
_FILE_NAME = re.compile(
    r"\w\.(?:c|cc|cfg|cpp|cs|css|csv|ex|go|h|hpp|html|ini|java|js|json|jsx|kt|lock|md|php|proto|py|rb|rs|scss|sh|sql"
    r"|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml)$"
)


def stale_warnings(
    state: StateFile, session_id: str = "", turn: int = 0, transcript_path: str | None = None
) -> list[str]:
    """Sentences for the user or the model. `turn` is the session's latest; without a session, only paths count."""
    moved_on = _moved_on(state, session_id, turn, transcript_path)
    gone = [f"Line {line} names {path}, which does not exist." for line, path in missing_paths(state)]
    return [moved_on, *gone] if moved_on else gone


def _moved_on(state: StateFile, session_id: str, turn: int, transcript_path: str | None) -> str | None:
    ledger = state.ledger
    if session_id and (ledger.session, ledger.body) == (fingerprint(session_id), fingerprint(state.text)):
        behind = turn - ledger.turn
        return f"The session has gone on for {behind} turns since the last update." if behind >= STALE_TURNS else None
    # It was edited by hand or written from another session, so only the clock can tell.
    try:
        seconds = os.path.getmtime(transcript_path) - os.path.getmtime(state.path) if transcript_path else 0
    except OSError:
        return None
    return (
        f"The session has gone on for {duration(seconds)} since the last update." if seconds >= STALE_SECONDS else None
    )


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{int(seconds // length)} {unit}"
    return f"{int(seconds // 60)} minutes"


def missing_paths(state: StateFile) -> list[tuple[int, str]]:
    """The line and text of each path that is gone. What was tried and rejected is expected to be."""
    finder = PathFinder(os.path.dirname(os.path.abspath(state.path)))
    missing: dict[str, int] = {}
    for section in SECTIONS:
        for entry in state.entries(section) if section != "rejected" else ():
            for path in finder.missing(entry.text, bare_names=section == "references"):
                missing.setdefault(path, entry.line)
    return sorted((line, path) for path, line in missing.items() if fingerprint(path) not in state.ledger.absent)


class PathFinder:
    """Tells which paths in a text are not in a project. A branch, a route or a product's name is not a path."""

    def __init__(self, folder: str) -> None:
        self._root = project_root(folder)
        self._bases = (folder, self._root)
        self._by_name: dict[str, list[str]] | None = None
        self._complete = True

    def missing(self, text: str, *, bare_names: bool = False) -> Iterator[str]:
        for token in _TOKEN.finditer(text):
            found = _PATH.fullmatch(token[1] or token[0].rstrip(".:!?"))
            path = found["path"] if found else ""
            if self._is_path(path, bare_names or bool(token[1])) and not self._exists(path):
                yield path

    def _is_path(self, path: str, bare_names: bool) -> bool:
        if "/" not in path:
            return bare_names and " " not in path and bool(_FILE_NAME.search(path))
        first = path.removeprefix("./").partition("/")[0]
        if "..." in path or "//" in path or (first[1:].count(".") and first != ".."):
            return False
        if not first:
            return path.startswith(self._root + "/") or (
                bool(_FILE_NAME.search(path)) and os.path.isdir("/" + path.split("/")[1])
            )
        if any(os.path.isdir(os.path.join(base, first)) for base in self._bases):
            return " " not in path or bool(_FILE_NAME.search(path) and " -" not in path and path.count(".") == 1)
        return " " not in path and (path.endswith("/") or bool(_FILE_NAME.search(path)))

    def _exists(self, path: str) -> bool:
        if any(os.path.lexists(os.path.join(base, os.path.expanduser(path))) for base in self._bases):
            return True
        if path[0] in "/~":
            return False
        # People leave out leading folders.
        ending = "/" + path.removeprefix("./").rstrip("/")
        name = ending.rpartition("/")[2]
        if any(f"{folder}/{name}".endswith(ending) for folder in self._index().get(name, ())):
            return True
        parent = os.path.dirname(path.rstrip("/"))
        return not self._complete and not (parent and os.path.isdir(os.path.join(self._root, parent)))

    def _index(self) -> dict[str, list[str]]:
        """The folders that hold each name, as far as a short search goes."""
        if self._by_name is None:
            self._by_name, seen = {}, 0
            for folder, folders, files in os.walk(self._root):
                for name in (*folders, *files):
                    self._by_name.setdefault(name, []).append(folder.replace(os.sep, "/"))
                folders[:] = [name for name in folders if name not in _UNSEARCHED_FOLDERS]
                if (seen := seen + len(folders) + len(files)) > _SEARCHED_NAMES:
                    self._complete = False
                    break
        return self._by_name
