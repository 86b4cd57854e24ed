"""The lines of a Codex session, after those that a fork inherits from the file of the session that it left."""

import glob
import os
import pathlib
import re
from collections.abc import Iterator
from itertools import chain, takewhile

from outlast.base.values import Table, integer, string, table
from outlast.transcripts.lines import read_lines
from outlast.transcripts.transcript import head_records

_ORDINAL = re.compile(rb'"ordinal": ?(\d{1,18})')
_FOLDERS = ("sessions", "archived_sessions")


class Lineage:
    """A session's file and those of the sessions that it was forked from, each with where the fork left it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._ancestors: dict[str, int] = {}
        self.missing = ""
        """The id of an ancestor whose file was not found."""
        while thread := string((base := _history_base(path)).get("thread_id")):
            path = next((file for file in _files_of(thread, self._path) if file not in self._ancestors), "")
            if not path or os.path.samefile(path, self._path):
                self.missing = thread
                break
            self._ancestors[path] = integer(base.get("end_ordinal_exclusive"))

    def lines(self) -> Iterator[bytes]:
        inherited = (_before(end, path) for path, end in reversed(self._ancestors.items()))
        return chain(*inherited, read_lines(self._path))


def _history_base(path: str) -> Table:
    return table(table(next(head_records(path)).get("payload")).get("history_base"))


def _files_of(thread: str, fork: str) -> Iterator[str]:
    """Beside the fork, or anywhere in the store that holds it."""
    folder = pathlib.Path(os.path.abspath(fork)).parent
    home = next((each.parent for each in (folder, *folder.parents) if each.name in _FOLDERS), None)
    name = f"*{glob.escape(os.path.basename(thread))}.jsonl*"
    found = chain(folder.glob(name), *((home / store).rglob(name) for store in _FOLDERS if home))
    return map(str, found)


def _before(end: int, path: str) -> Iterator[bytes]:
    return takewhile(lambda line: not (found := _ORDINAL.search(line)) or int(found[1]) < end, read_lines(path))
