"""What the readers of all formats share."""

import abc
import datetime
import functools
from collections.abc import Iterator
from typing import ClassVar

from outlast.catalogue.source import bundled_behaviour
from outlast.transcripts.events import Event, Message, Role, Session, Via
from outlast.transcripts.lines import Table, parse, read_lines
from outlast.transcripts.tools import Tools

HEAD_LINES = 200
"""How far into a file its format and its session's facts are looked for."""


@functools.cache
def transcript_record(harness: str) -> Table:
    """The behaviour in `HARNESS/transcript`, as a plain table."""
    return bundled_behaviour(f"{harness}/transcript")


class Transcript(abc.ABC):
    """One stored session. `events` may be called again, but only one pass may run at a time."""

    harness: ClassVar[str]

    def __init__(self, path: str, session_id: str | None = None) -> None:
        self.path = path
        self.skipped_lines = 0
        """Records that the latest pass could not read."""
        self.caveats: list[str] = []
        """What the latest pass found that limits an audit, as sentences."""
        self._wanted_id = session_id
        self._record = transcript_record(self.harness)
        self._tools = Tools(self._record.get("tools", {}))
        self._injected = self._markers("injected")
        self._turn = 0
        self._tool_output = True

    @functools.cached_property
    def session(self) -> Session:
        return self._read_session()

    @property
    def unauditable(self) -> str | None:
        """Why this store's compactions cannot be audited, if they cannot."""
        return self._record.get("unauditable")

    def events(self, *, tool_output: bool = True) -> Iterator[Event]:
        """The live conversation, in order. Without `tool_output`, results that did not fail may be left out."""
        self.skipped_lines = 0
        self.caveats = []
        self._turn = 0
        self._tool_output = tool_output
        return self._read_events()

    def siblings(self) -> list[tuple[str, float]]:
        """Where a file holds several sessions: the id and modification time of each, newest first."""
        return []

    @abc.abstractmethod
    def _read_session(self) -> Session: ...

    @abc.abstractmethod
    def _read_events(self) -> Iterator[Event]: ...

    def _markers(self, name: str) -> tuple[str, ...]:
        return tuple(self._record.get("markers", {}).get(name, ()))

    def _after(self, marker_name: str, text: str) -> str | None:
        """The rest of `text`, if it starts with one of these markers."""
        return next((text[len(marker) :] for marker in self._markers(marker_name) if text.startswith(marker)), None)

    def _say(self, role: Role, text: str, via: Via = "text", asked: str = "") -> list[Message]:
        """The next turn, unless `text` is blank."""
        if not (text := text.strip()):
            return []
        self._turn += 1
        return [Message(role, text, self._turn, "plan" if role == "user" and self.session.subagent else via, asked)]

    def _parse(self, line: bytes | str) -> Table | None:
        record = parse(line)
        if record is None and line.strip():
            self.skipped_lines += 1
        return record

    def _records(self) -> Iterator[Table]:
        return filter(None, map(self._parse, read_lines(self.path)))


def head_records(path: str) -> Iterator[Table]:
    for _, line in zip(range(HEAD_LINES), read_lines(path), strict=False):
        if record := parse(line):
            yield record


def iso_time(milliseconds: object) -> str:
    if not isinstance(milliseconds, int) or not 0 < milliseconds < 10**14:
        return ""
    return datetime.datetime.fromtimestamp(milliseconds // 1000, datetime.UTC).isoformat()
