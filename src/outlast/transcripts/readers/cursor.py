"""Reads Cursor's agent transcripts, which hold messages and tool calls but no results."""

import os
import pathlib
import re
from collections.abc import Iterator

from outlast.base.values import Table, string, table, tables
from outlast.transcripts.events import Event, SessionInfo
from outlast.transcripts.lines import joined, read_lines
from outlast.transcripts.transcript import Transcript, head_records


class CursorReader(Transcript):
    harness = "cursor"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return "type" not in record and record.get("role") in ("user", "assistant") and "message" in record

    def _read_session(self) -> SessionInfo:
        head_records(self.path)  # Nothing in them is about the session, but there must be some.
        path = pathlib.PurePath(os.path.abspath(self.path))
        return SessionInfo(self.harness, path.stem, subagent=path.parent.name == "subagents")

    def started_in(self, root: str) -> bool:
        """The workspace is recorded only in a folder's name, with dashes for all but letters and digits."""
        folders = pathlib.PurePath(os.path.abspath(self.path)).parents
        return any(
            folder.name == "agent-transcripts" and _words(folder.parent.name) == _words(root) for folder in folders
        )

    def _read_events(self) -> Iterator[Event]:
        for record in filter(None, map(self._parse, read_lines(self.path))):
            content = table(record.get("message")).get("content")
            if record.get("role") == "user":
                yield from self._say("user", self._typed(joined(content)))
            elif record.get("role") == "assistant":
                yield from self._say("assistant", joined(content))
                for block in tables(content):
                    if block.get("type") == "tool_use":
                        name = string(block.get("name"))
                        yield self._tools.call(string(block.get("id")), name, block.get("input"), self._turn)

    def _typed(self, text: str) -> str:
        (opening,) = self._markers("prompt")
        if opening in text:
            text = text.partition(opening)[2]
            text = text.rpartition(opening.replace("<", "</"))[0] or text
        elif text.lstrip().startswith("<"):
            return ""
        return "" if text.strip() in self._markers("local_commands") else text


def _words(name: str) -> list[str]:
    return re.findall("[a-z0-9]+", name.lower())
