"""The latest records of a Claude Code session, because a compaction names those that it keeps only afterwards."""

from collections import deque
from collections.abc import Sequence

from outlast.base.values import Table, string, strings, table, tables
from outlast.transcripts.events import Content, Message, ToolResult
from outlast.transcripts.lines import joined, parse
from outlast.transcripts.readers.claude_code.lines import is_sidechain, uuid_of

_RECORDS = 300
_MESSAGES = 5000
# More than a context holds, though each result is stored twice.
_UNREAD_BYTES = 4_000_000

_Record = tuple[str, Sequence[Content]]


class Tail:
    """The records that a compaction may keep: usually the last reply, but far more if it is partial."""

    def __init__(self, *, tool_output: bool, subagent: bool) -> None:
        self._tool_output, self._subagent = tool_output, subagent
        self._said: deque[tuple[int, _Record]] = deque(maxlen=_MESSAGES)
        # Each with its place in the file. A line that was passed over comes with the turn at that point.
        self._read: deque[tuple[int, _Record]] = deque(maxlen=_RECORDS)
        self._unread: deque[tuple[int, bytes, int]] = deque()
        self._place = self._unread_bytes = 0
        self.kept: set[str] = set()
        """The ids that the latest boundary named."""

    def add(self, uuid: str, content: Sequence[Content]) -> None:
        self._place += 1
        entry = self._place, (uuid, content)
        self._read.append(entry)
        if Message in map(type, content):
            self._said.append(entry)

    def add_unread(self, line: bytes, turn: int) -> None:
        self._place += 1
        self._unread.append((self._place, line, turn))
        self._unread_bytes += len(line)
        while self._unread_bytes > _UNREAD_BYTES and len(self._unread) > 1:
            self._unread_bytes -= len(self._unread.popleft()[1])

    def compact(self, metadata: Table) -> list[_Record]:
        """Forgets all but the records that a boundary's metadata names, and returns those."""
        self.kept = set()
        kept = self._named(metadata) if "preservedSegment" in metadata or "preservedMessages" in metadata else []
        for records in (self._said, self._read, self._unread):
            records.clear()
        self._unread_bytes = 0
        for record in kept:
            self.add(*record)
        return kept

    def _named(self, metadata: Table) -> list[_Record]:
        records = dict(self._said) | dict(self._read)
        records |= {place: (uuid_of(line), ()) for place, line, _ in self._unread}
        places = sorted(records)
        self.kept = _kept_uuids(metadata, [records[place][0] for place in places])
        for place, line, turn in self._unread:
            if (uuid := records[place][0]) in self.kept:
                records[place] = uuid, self._results(line, turn)
        return [records[place] for place in places if records[place][0] in self.kept]

    def _results(self, line: bytes, turn: int) -> list[ToolResult]:
        record = parse(line) if self._tool_output and (self._subagent or not is_sidechain(line)) else None
        return [
            ToolResult(string(block.get("tool_use_id")), False, joined(block.get("content")), turn)
            for block in tables(table(table(record).get("message")).get("content"))
            if block.get("type") == "tool_result"
        ]


def _kept_uuids(metadata: Table, known: Sequence[str]) -> set[str]:
    segment = table(metadata.get("preservedSegment"))
    head, tail = string(segment.get("headUuid")), string(segment.get("tailUuid"))
    listed = strings(table(metadata.get("preservedMessages")).get("uuids"))
    if listed or not head or head not in known:
        return set(listed)
    return set(known[known.index(head) : known.index(tail) + 1 if tail in known else None]) - {""}
