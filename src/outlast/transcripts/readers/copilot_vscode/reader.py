"""Reads the chats of Copilot in VS Code.

A request is a prompt and the rounds of replies and tool calls that follow it. A summary names the last round that it
replaces.
"""

import functools
import os
import re
import urllib.parse
from collections.abc import Iterator

from outlast.base.errors import OutlastError
from outlast.base.values import Table, integer, lookup, string, table, tables
from outlast.transcripts.events import Boundary, Event, SessionInfo, ToolResult, Usage
from outlast.transcripts.lines import MAX_DOCUMENT_BYTES, is_document, read_document, read_lines
from outlast.transcripts.readers.copilot_vscode.changes import replay
from outlast.transcripts.transcript import Transcript, iso_time

_SLASH_BEFORE_A_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


class CopilotVsCodeReader(Transcript):
    harness = "copilot-vscode"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return {"sessionId", "requests"} <= table(record.get("v", record)).keys()

    @functools.cached_property
    def _stored(self) -> tuple[Table, int]:
        """The chat, and how many of its lines could not be used. Earlier releases wrote one document."""
        if is_document(self.path):
            return read_document(self.path), 0
        if os.path.getsize(self.path) > MAX_DOCUMENT_BYTES:
            raise OutlastError(f"{self.path}: over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
        changes = filter(None, map(self._parse, read_lines(self.path)))
        chat, misfits = replay(change if "kind" in change else {"kind": 0, "v": change} for change in changes)
        if "requests" not in chat:
            raise OutlastError(f"{self.path}: no record could be read")
        return chat, self.skipped_lines + misfits

    def _read_session(self) -> SessionInfo:
        chat = self._stored[0]
        self.title = string(chat.get("customTitle"))
        name = string(chat.get("sessionId")) or os.path.splitext(os.path.basename(self.path))[0]
        return SessionInfo(self.harness, name, "", _folder(chat), iso_time(chat.get("creationDate")))

    def _read_events(self) -> Iterator[Event]:
        chat, self.skipped_lines = self._stored
        requests = tables(chat.get("requests"))
        round_ids = {string(each.get("id")) for request in requests for each in _rounds(request)}
        boundaries = {after: boundary for request in requests for after, boundary in self._boundaries(request)}
        for request in requests:
            if not _is_compaction(request):
                yield from self._say("user", string(lookup(request, "message.text")))
                for each in _rounds(request):
                    yield from self._round(each, request)
                    if boundary := boundaries.get(string(each.get("id"))):
                        yield boundary._replace(turn=self._turn)
                if context := integer(request.get("promptTokens")):
                    yield Usage(context, integer(request.get("completionTokens")))
            for after, boundary in self._boundaries(request):
                if after not in round_ids:
                    yield boundary._replace(turn=self._turn)

    def _boundaries(self, request: Table) -> Iterator[tuple[str, Boundary]]:
        """Each with the id of the round that it follows."""
        metadata = table(lookup(request, "result.metadata"))
        for found in tables(metadata.get("summaries") or [metadata.get("summary")]):
            summary = self._without_trailer(string(found.get("text"))).strip()
            boundary = Boundary("manual" if _is_compaction(request) else "auto", summary, 0)
            yield string(found.get("toolCallRoundId")), boundary if summary else boundary._replace(unreadable="missing")

    def _round(self, reply: Table, request: Table) -> Iterator[Event]:
        yield from self._say("assistant", string(reply.get("response")))
        results = table(lookup(request, "result.metadata.toolCallResults"))
        for call in tables(reply.get("toolCalls")):
            call_id = string(call.get("id"))
            yield self._tools.call(call_id, string(call.get("name")), call.get("arguments"), self._turn)
            if call_id in results:
                yield ToolResult(call_id, _has_failed(call_id, request), _text(results[call_id]), self._turn)


def _is_compaction(request: Table) -> bool:
    return lookup(request, "slashCommand.name") == "compact"


def _rounds(request: Table) -> list[Table]:
    """A request that was cut off has none, only the text that was shown."""
    shown = (string(part.get("value")) for part in tables(request.get("response")) if "kind" not in part)
    return tables(lookup(request, "result.metadata.toolCallRounds")) or [{"id": "shown", "response": "".join(shown)}]


def _folder(chat: Table) -> str:
    addresses = (string(lookup(request, "result.metadata.cacheKey")) for request in tables(chat.get("requests")))
    address = next((address for address in addresses if address.startswith("file://")), "")
    return _SLASH_BEFORE_A_DRIVE.sub("", urllib.parse.unquote(address.removeprefix("file://")))


def _has_failed(call_id: str, request: Table) -> bool:
    shown = (part for part in tables(request.get("response")) if part.get("toolCallId") == call_id.partition("__")[0])
    return any(lookup(part, "toolSpecificData.terminalCommandState.exitCode") for part in shown)


def _text(result: object) -> str:
    """The text of a tool's result, which is a tree of prompt elements."""
    found, waiting = [], [result]
    while waiting:
        node = table(waiting.pop())
        found.append(string(node.get("text") or node.get("value")))
        inner = lookup(node, "value.node")
        waiting += reversed(tables(node.get("content") or node.get("children") or [inner]))
    return "".join(found)
