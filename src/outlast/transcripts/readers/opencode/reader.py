"""Reads OpenCode's sessions, from its store or from the output of `opencode export`."""

import functools
import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby

from outlast.base.errors import OutlastError
from outlast.base.values import Table, integer, string, strings, table, tables
from outlast.transcripts.events import Boundary, Content, Event, Instructions, SessionInfo, ToolResult, Usage
from outlast.transcripts.lines import between, parse, read_document, read_lines
from outlast.transcripts.readers.opencode.store import SQLITE_HEADER, connect
from outlast.transcripts.readers.opencode.version2 import StoredMessage, as_version_1
from outlast.transcripts.transcript import Transcript, iso_time

_TAIL_MESSAGES = 1000
# A store that was upgraded may have the tables of both versions.
_VERSION_2 = "session_v2"
_TABLES = "SELECT name FROM sqlite_master WHERE name IN ('session', 'session_v2') ORDER BY name DESC"
_SESSIONS = "SELECT id, time_updated FROM {} WHERE parent_id IS NULL"
_MESSAGES = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
_PARTS = """
    SELECT message.id, message.data, part.id, part.data FROM message JOIN part ON part.message_id = message.id
    WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id
"""


class OpenCodeReader(Transcript):
    harness = "opencode"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return line.startswith(SQLITE_HEADER) or {"info", "messages"} <= record.keys()

    @functools.cached_property
    def _export(self) -> Table | None:
        return None if next(read_lines(self.path), b"").startswith(SQLITE_HEADER) else read_document(self.path)

    @functools.cached_property
    def _info(self) -> Table:
        """The session's row, in the shape that an export gives it."""
        if self._export is not None:
            info = table(self._export.get("info"))
            return info | table(info.get("location"))
        wanted = self._wanted_id or next((name for name, _ in self.siblings()), None)
        with connect(self.path) as store:
            for name in self._session_tables(store):
                rows = store.execute(f"SELECT * FROM {name} WHERE id = ?", (wanted,))
                if row := rows.fetchone():
                    info = dict(zip((column[0] for column in rows.description), row, strict=True))
                    renamed = {"parentID": info.get("parent_id"), "time": {"created": info.get("time_created")}}
                    return {**info, **renamed, "revert": parse(string(info.get("revert"))), "table": name}
        raise OutlastError(f"{self.path}: holds no session" + (f" '{wanted}'" if wanted else ""))

    def _session_tables(self, store: sqlite3.Connection) -> list[str]:
        if not (names := [name for (name,) in store.execute(_TABLES)]):
            raise OutlastError(f"{self.path}: not a readable OpenCode store: it has no table of sessions")
        return names

    def siblings(self) -> list[tuple[str, float]]:
        if self._export is not None:
            return []
        with connect(self.path) as store:
            rows = [row for name in self._session_tables(store)[::-1] for row in store.execute(_SESSIONS.format(name))]
        updated = {string(name): integer(milliseconds) / 1000 for name, milliseconds in rows}
        return sorted(updated.items(), key=lambda session: (-session[1], session[0]))

    def _read_session(self) -> SessionInfo:
        name, version, cwd = (string(self._info.get(key)) for key in ("id", "version", "directory"))
        started = iso_time(table(self._info.get("time")).get("created"))
        self.title = string(self._info.get("title"))
        return SessionInfo(self.harness, name, version, cwd, started, bool(self._info.get("parentID")))

    def _stored(self) -> Iterator[StoredMessage]:
        if self._export is not None:
            for message in tables(self._export.get("messages")):
                yield from as_version_1([message]) if "type" in message else [_exported(message)]
            return
        with connect(self.path) as store:
            if self._info["table"] == _VERSION_2:
                messages = store.execute(_MESSAGES, (self.session.id,))
                yield from as_version_1(self._row(data, id=name, type=kind) for name, kind, data in messages)
                return
            for (name, data), rows in groupby(store.execute(_PARTS, (self.session.id,)), key=lambda row: row[:2]):
                yield self._row(data, id=name), [self._row(row[3], id=row[2]) for row in rows]

    def _row(self, data: object, **columns: object) -> Table:
        return table(self._parse(string(data))) | columns

    def _live(self) -> Iterator[StoredMessage]:
        """Undone messages stay stored until the next prompt."""
        revert = table(self._info.get("revert"))
        for info, parts in self._stored():
            if revert and info.get("id") == revert.get("messageID"):
                names = [part.get("id") for part in parts]
                yield info, parts[: names.index(revert.get("partID")) if revert.get("partID") in names else 0]
                return
            yield info, parts

    def _read_events(self) -> Iterator[Event]:
        recent: deque[tuple[object, Sequence[Content]]] = deque(maxlen=_TAIL_MESSAGES)
        request: Table = {}
        for info, parts in self._live():
            if info.get("role") == "assistant" and info.get("summary") is True:
                # A summary that failed or is still being written replaces nothing.
                if info.get("finish") and not info.get("error"):
                    yield self._boundary(request, _text(parts), recent)
                continue
            request = next((part for part in parts if part.get("type") == "compaction"), request)
            content = list(self._content(info, parts))
            recent.append((info.get("id"), content))
            yield from content
            tokens = table(info.get("tokens"))
            if context := integer(tokens.get("input")) + sum(map(integer, table(tokens.get("cache")).values())):
                yield Usage(context, integer(tokens.get("output")))

    def _boundary(self, request: Table, summary: str, recent: deque[tuple[object, Sequence[Content]]]) -> Boundary:
        while recent and recent[0][0] != request.get("tail_start_id"):
            recent.popleft()
        automatic = request.get("auto")
        return Boundary(
            "unknown" if automatic is None else "auto" if automatic else "manual",
            summary.strip(),
            self._turn,
            tuple(event for _, events in recent for event in events),
            "" if summary.strip() else "missing",
        )

    def _content(self, info: Table, parts: Sequence[Table]) -> Iterator[Content]:
        yield from self._say("user" if info.get("role") == "user" else "assistant", _text(parts))
        for part in parts:
            if part.get("type") == "tool":
                yield from self._tool(part, table(part.get("state")))
            elif part.get("type") == "synthetic":
                yield from self._loaded(strings(part.get("loaded")), string(part.get("text")))

    def _loaded(self, paths: Sequence[str], output: str) -> Iterator[Instructions]:
        (marker,) = self._markers("instructions")
        for path in paths:
            text = between(output, f"{marker}{path}\n", "</system-reminder>").partition(f"\n{marker}")[0].strip()
            yield Instructions("file", path, text or None, "demand", self._turn)

    def _tool(self, part: Table, state: Table) -> Iterator[Content]:
        call = self._tools.call(string(part.get("callID")), string(part.get("tool")), state.get("input"), self._turn)
        yield call
        if state.get("status") not in ("completed", "error"):
            return
        details, output = table(state.get("metadata")), string(state.get("output") or state.get("error"))
        failed = state["status"] == "error" or bool(details.get("exit"))
        yield ToolResult(call.id, failed, output, self._turn)
        if call.kind == "skill" and not failed:
            path = f"{folder}/SKILL.md" if (folder := string(details.get("dir"))) else ""
            yield Instructions("skill", path, output, "demand", self._turn, call.command)
        yield from self._loaded(strings(details.get("loaded")), output)
        answers = details.get("answers")
        questions = tables(table(state.get("input")).get("questions"))
        for question, answer in zip(questions, answers if isinstance(answers, list) else (), strict=False):
            yield from self._say("user", ", ".join(strings(answer)), "answer", string(question.get("question")))


def _exported(message: Table) -> StoredMessage:
    return table(message.get("info")), tables(message.get("parts"))


def _text(parts: Sequence[Table]) -> str:
    spoken = (
        part for part in parts if part.get("type") == "text" and not part.get("synthetic") and not part.get("ignored")
    )
    return "\n\n".join(string(part.get("text")) for part in spoken)
