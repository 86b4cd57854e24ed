"""Reads Pi's sessions. Their entries form a tree, and the conversation is the path to the last one."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence

from outlast.base.values import Table, integer, string, table, tables
from outlast.transcripts.events import (
    Boundary,
    Content,
    Event,
    HookContext,
    Instructions,
    SessionInfo,
    ToolResult,
    Usage,
)
from outlast.transcripts.lines import between, joined, live_lines, read_lines
from outlast.transcripts.transcript import Transcript, head_records

_TAIL_ENTRIES = 2000
_LINK = re.compile(rb'"id": ?"([^"]*+)", ?"parentId": ?(?:null|"([^"]*+)")')


class PiReader(Transcript):
    harness = "pi"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return record.get("type") == "session" and {"id", "cwd"} <= record.keys()

    def _read_session(self) -> SessionInfo:
        header = next(head_records(self.path))
        name = string(header.get("id")) or os.path.splitext(os.path.basename(self.path))[0]
        return SessionInfo(self.harness, name, "", string(header.get("cwd")), string(header.get("timestamp")))

    def _read_events(self) -> Iterator[Event]:
        recent: deque[tuple[object, Sequence[Content]]] = deque(maxlen=_TAIL_ENTRIES)
        for entry in filter(None, map(self._parse, live_lines(read_lines(self.path), _other_branches(self.path)))):
            kind, message = entry.get("type"), table(entry.get("message"))
            if kind == "compaction":
                yield self._boundary(entry, recent)
                yield from self._standing(table(entry.get("systemMessage")))
            elif kind == "session_info":
                self.title = string(entry.get("name"))
            else:
                content = list(self._content(message) if kind == "message" else self._added(entry))
                recent.append((entry.get("id"), [] if message.get("role") == "system" else content))
                yield from content
                yield from _usage(table(message.get("usage")))

    def _boundary(self, entry: Table, recent: deque[tuple[object, Sequence[Content]]]) -> Boundary:
        while recent and recent[0][0] != entry.get("firstKeptEntryId"):
            recent.popleft()
        summary = string(entry.get("summary")).strip()
        retained = tuple(event for _, events in recent for event in events)
        return Boundary("unknown", summary, self._turn, retained, "" if summary else "missing")

    def _content(self, message: Table) -> Iterator[Content]:
        role, text = message.get("role"), joined(message.get("content"))
        if role == "user":
            yield from self._user(text)
        elif role == "assistant":
            yield from self._say("assistant", text)
            for block in tables(message.get("content")):
                if block.get("type") == "toolCall":
                    name = string(block.get("name"))
                    yield self._tools.call(string(block.get("id")), name, block.get("arguments"), self._turn)
        elif role == "toolResult":
            yield ToolResult(string(message.get("toolCallId")), message.get("isError") is True, text, self._turn)
        elif role == "system":
            yield from self._standing(message)

    def _user(self, text: str) -> Iterator[Content]:
        """A skill that the user invokes is put before the rest of the prompt."""
        if text.startswith(self._markers("skill")):
            skill, _, text = text.partition("\n</skill>")
            name, path = between(skill, 'name="', '"'), between(skill, 'location="', '"')
            yield Instructions("skill", path, skill.partition("\n")[2], "demand", self._turn, name)
        yield from self._say("user", text)

    def _added(self, entry: Table) -> list[Content]:
        """What an extension sent, or the summary of a branch that the user left."""
        text = joined(entry.get("content") or entry.get("summary"))
        is_sent = text and entry.get("type") in ("custom_message", "branch_summary")
        return [HookContext(string(entry.get("customType")), text, self._turn)] if is_sent else []

    def _standing(self, system: Table) -> Iterator[Instructions]:
        (marker,) = self._markers("instructions")
        for file in string(table(system.get("sections")).get("project_context")).split(marker)[1:]:
            path, _, text = file.partition('">')
            yield Instructions("file", path, text.partition("</project_instructions>")[0].strip(), "start", self._turn)


def _other_branches(path: str) -> list[range]:
    """An entry whose parent is not the entry before it abandons all that lies between them."""
    lines: dict[bytes, int] = {}
    parents: dict[int, int] = {}
    for number, line in enumerate(read_lines(path)):
        # Of a half-written entry and a whole one on the same line, the last counts.
        for own, parent_id in _LINK.findall(line)[-1:]:
            # A parent that is not there was on a damaged line.
            parents[number] = lines.get(parent_id, number - 1) if parent_id else 0
            lines[own] = number
    abandoned = []
    number = max(parents, default=0)
    while number > 0:
        parent = parents.get(number, number - 1)
        abandoned += [range(line, line + 1) for line in range(parent + 1, number) if line in parents]
        number = parent
    return abandoned


def _usage(usage: Table) -> list[Usage]:
    context = sum(integer(usage.get(key)) for key in ("input", "cacheRead", "cacheWrite"))
    return [Usage(context, integer(usage.get("output")))] if context else []
