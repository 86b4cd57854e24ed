"""What the readers of all formats share."""

import abc
import contextlib
import datetime
import functools
import os
from collections.abc import Iterator
from itertools import chain, islice
from typing import ClassVar

from outlast.base.errors import OutlastError
from outlast.base.locations import is_within, project_root
from outlast.base.values import Table
from outlast.catalogue.source import bundled_behaviour
from outlast.transcripts.events import Event, Message, Role, SessionInfo, Via
from outlast.transcripts.lines import LINE_ENDS, last_record, parse, read_lines
from outlast.transcripts.speakers import without_wrappers
from outlast.transcripts.tools import Tools

_RECALLED_TURNS = 50_000

HEAD_LINES = 200
"""How far into a file its format and its session's facts are looked for."""


@functools.cache
def transcript_record(harness: str) -> Table:
    """The behaviour in `HARNESS/transcript`, as a plain table."""
    return bundled_behaviour(f"{harness}/transcript")


class Transcript(abc.ABC):
    """One stored session. `events` may be called again, but only one pass may run at a time."""

    harness: ClassVar[str]
    recalls_turns: ClassVar[bool] = False
    """The store copies what a compaction keeps, so a copy's turn has to be found from its text."""

    def __init__(self, path: str, session_id: str | None = None) -> None:
        self.path = path
        self.skipped_lines = 0
        """Records that the latest pass could not read."""
        self.caveats: list[str] = []
        """What the latest pass found that limits an audit, as sentences."""
        self.title = ""
        """The name that the harness or the user gave the session, if the latest pass found one."""
        self._wanted_id = session_id
        self._record = transcript_record(self.harness)
        self._tools = Tools(self._record.get("tools", {}))
        self._turn = 0
        self._tool_output = self._file_output = self._counts_tokens = True
        self._turns: dict[int, int] = {}
        self._copying = False
        self._marker_table = {name: tuple(found) for name, found in self._record.get("markers", {}).items()}
        self._injected = self._markers("injected")

    @functools.cached_property
    def session(self) -> SessionInfo:
        return self._read_session()

    @property
    def unauditable(self) -> str | None:
        """Why this store's compactions cannot be audited, if they cannot."""
        return self._record.get("unauditable")

    def events(self, *, tool_output: bool = True, file_output: bool = True, usage: bool = True) -> Iterator[Event]:
        """The live conversation, in order.

        Without `tool_output`, results that did not fail may be left out; without `usage`, counts of tokens may.
        Without `file_output`, so may those of tools that read, search or edit, except from what a boundary retains.
        """
        _ = self.session  # Refuses a file that holds no record.
        self.skipped_lines = 0
        self.caveats = []
        self._turn = 0
        self._turns = {}
        self._tool_output, self._file_output, self._counts_tokens = tool_output, file_output, usage
        return self._read_events()

    def started_in(self, root: str) -> bool:
        """Whether the session started in the project at `root`, and not in another one nested there."""
        cwd = self.session.cwd
        try:
            if not os.path.isabs(cwd) or not is_within(cwd := os.path.realpath(cwd), root):
                return False
        except ValueError:
            return False
        return is_within(root, project_root(cwd))

    def siblings(self) -> list[tuple[str, float]]:
        """Where a file holds several sessions: the id and modification time of each, newest first."""
        return []

    @staticmethod
    @abc.abstractmethod
    def recognises(line: bytes, record: Table) -> bool:
        """Whether one of a file's first lines shows this format. `record` is its JSON object, if it has one."""

    @abc.abstractmethod
    def _read_session(self) -> SessionInfo: ...

    @abc.abstractmethod
    def _read_events(self) -> Iterator[Event]: ...

    def _markers(self, name: str) -> tuple[str, ...]:
        return self._marker_table.get(name, ())

    def _after(self, marker_name: str, text: str) -> str | None:
        """The rest of `text`, if it starts with one of these markers."""
        return next((text[len(marker) :] for marker in self._markers(marker_name) if text.startswith(marker)), None)

    def _without_trailer(self, text: str) -> str:
        for marker in self._markers("trailer"):
            text = text.rpartition(f"\n{marker}")[0] or text
        return text

    def _say(self, role: Role, text: str, via: Via = "text", asked: str = "") -> list[Message]:
        """The next turn, unless `text` is blank."""
        if not (text := (without_wrappers(text) if role == "user" else text).strip()):
            return []
        if role == "user" and self.session.subagent:
            via = "brief"
        if self._copying:
            return [Message(role, text, self._turns.get(hash((role, text)), 0), via, asked)]
        self._turn += 1
        if self.recalls_turns:
            if len(self._turns) > _RECALLED_TURNS:
                self._turns = dict(list(self._turns.items())[_RECALLED_TURNS // 2 :])
            self._turns[hash((role, text))] = self._turn
        return [Message(role, text, self._turn, via, asked)]

    @contextlib.contextmanager
    def _copies(self) -> Iterator[None]:
        """Within this, `_say` takes no new turn: it gives the original's, or 0 if the text was changed."""
        self._copying = True
        try:
            yield
        finally:
            self._copying = False

    def _parse(self, line: bytes | str) -> Table | None:
        record = parse(line)
        if record is None and line.strip():
            self.skipped_lines += 1
            return last_record(line) if isinstance(line, bytes) and line.endswith(LINE_ENDS) else None
        return record


def head_records(path: str) -> Iterator[Table]:
    """The first records of a file. One that has none is an error, so that it cannot pass for an empty session."""
    records = filter(None, map(parse, islice(read_lines(path), HEAD_LINES)))
    if (first := next(records, None)) is None:
        raise OutlastError(f"{path}: no record could be read")
    return chain([first], records)


def iso_time(milliseconds: object) -> str:
    if not isinstance(milliseconds, int) or not 0 < milliseconds < 10**14:
        return ""
    return datetime.datetime.fromtimestamp(milliseconds // 1000, datetime.UTC).isoformat()
