"""Reads OpenCode's sessions, from its store or from the output of `opencode export`."""

import functools
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby

from outlast.base.errors import OutlastError
from outlast.base.values import Table, integer, string, strings, table, tables
from outlast.transcripts.events import Boundary, Content, Event, Instructions, SessionInfo, ToolResult, Usage
from outlast.transcripts.lines import between, parse, read_document, read_lines
from outlast.transcripts.readers.opencode.store import SQLITE_HEADER, connect
from outlast.transcripts.transcript import Transcript, iso_time

_TAIL_MESSAGES = 1000
_SESSIONS = "SELECT id, time_updated FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC, id"
_SESSION = "SELECT id, version, directory, time_created, parent_id, revert FROM session WHERE id = ?"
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
            return table(self._export.get("info"))
        wanted = self._wanted_id or next((name for name, _ in self.siblings()), None)
        with connect(self.path) as store:
            row = store.execute(_SESSION, (wanted,)).fetchone()
        if row is None:
            raise OutlastError(f"{self.path}: holds no session" + (f" '{wanted}'" if wanted else ""))
        info = dict(zip(("id", "version", "directory", "created", "parentID", "revert"), row, strict=True))
        return {**info, "time": {"created": info["created"]}, "revert": parse(string(info["revert"]))}

    def siblings(self) -> list[tuple[str, float]]:
        if self._export is not None:
            return []
        with connect(self.path) as store:
            return [(string(name), integer(updated) / 1000) for name, updated in store.execute(_SESSIONS)]

    def _read_session(self) -> SessionInfo:
        name, version, cwd = (string(self._info.get(key)) for key in ("id", "version", "directory"))
        started = iso_time(table(self._info.get("time")).get("created"))
        return SessionInfo(self.harness, name, version, cwd, started, bool(self._info.get("parentID")))

    def _stored(self) -> Iterator[tuple[Table, list[Table]]]:
        if self._export is not None:
            for message in tables(self._export.get("messages")):
                yield table(message.get("info")), tables(message.get("parts"))
            return
        with connect(self.path) as store:
            for (name, data), rows in groupby(store.execute(_PARTS, (self.session.id,)), key=lambda row: row[:2]):
                parts = [{**table(self._parse(string(row[3]))), "id": row[2]} for row in rows]
                yield {**table(self._parse(string(data))), "id": name}, parts

    def _live(self) -> Iterator[tuple[Table, list[Table]]]:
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
        (marker,) = self._markers("instructions")
        for path in strings(details.get("loaded")):
            text = between(output, f"{marker}{path}\n", "</system-reminder>").partition(f"\n{marker}")[0].strip()
            yield Instructions("file", path, text or None, "demand", self._turn)
        answers = details.get("answers")
        questions = tables(table(state.get("input")).get("questions"))
        for question, answer in zip(questions, answers if isinstance(answers, list) else (), strict=False):
            yield from self._say("user", ", ".join(strings(answer)), "answer", string(question.get("question")))


def _text(parts: Sequence[Table]) -> str:
    spoken = (
        part for part in parts if part.get("type") == "text" and not part.get("synthetic") and not part.get("ignored")
    )
    return "\n\n".join(string(part.get("text")) for part in spoken)
