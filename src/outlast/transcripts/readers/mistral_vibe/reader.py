"""Reads a session of Mistral Vibe, given the `meta.json` in its folder. Only the latest summary is stored."""

import os
from collections.abc import Iterator

from outlast.base.values import Table, integer, lookup, string, table
from outlast.transcripts.events import (
    Boundary,
    Content,
    Event,
    Instructions,
    Message,
    Role,
    SessionInfo,
    ToolResult,
    Trigger,
    Usage,
)
from outlast.transcripts.lines import between, joined, read_document, read_lines, texts
from outlast.transcripts.readers.mistral_vibe.store import SavedSession
from outlast.transcripts.retention import retained_messages
from outlast.transcripts.transcript import Transcript


class MistralVibeReader(Transcript):
    harness = "mistral-vibe"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return {"session_id", "start_time", "environment"} <= record.keys()

    def _read_session(self) -> SessionInfo:
        meta = read_document(self.path)
        self.title = string(meta.get("title"))
        cwd, started = string(lookup(meta, "environment.working_directory")), string(meta.get("start_time"))
        is_subagent = bool(meta.get("parent_session_id"))
        return SessionInfo(self.harness, string(meta.get("session_id")), "", cwd, started, is_subagent)

    def _read_events(self) -> Iterator[Event]:
        saved = SavedSession(os.path.dirname(self.path))
        entries = saved.history(filter(None, map(self._parse, read_lines(saved.journal))))
        saved_compactions, compactions = integer(saved.checkpoint.get("compaction_count")), 0
        prompts: list[Message] = []
        for entry in entries:
            if entry.get("type") == "message":
                role: Role = "user" if entry.get("role") == "user" else "assistant"
                said = self._say(role, joined(entry.get("content")))
                prompts += said if role == "user" else []
                yield from said
            elif entry.get("type") == "effect":
                yield from self._tool(entry)
            elif entry.get("kind") == "compaction" and lookup(entry, "details.summaryLength") is not None:
                compactions += 1
                summary = self._summary(saved) if compactions == saved_compactions else ""
                trigger: Trigger = "manual" if lookup(entry, "details.trigger") == "manual" else "auto"
                retained = tuple(retained_messages(self.harness, prompts))
                yield Boundary(trigger, summary, self._turn, retained, "" if summary else "missing")
        if context := integer(saved.checkpoint.get("last_reported_context_tokens")):
            yield Usage(context, 0)

    def _summary(self, saved: SavedSession) -> str:
        (opening,) = self._markers("summary")
        added = (item for item in saved.context() if item.get("source") == "injection")
        found = (between(joined(lookup(item, "message.content")), opening, "\n</compaction_summary>") for item in added)
        return next(filter(None, found), "").strip()

    def _tool(self, entry: Table) -> Iterator[Content]:
        """Hooks add blocks of their own to a result. One of them holds the nested instruction files."""
        call_id, state = string(entry.get("id")), table(entry.get("state"))
        name, arguments = string(lookup(entry, "detail.toolName")), lookup(entry, "detail.input")
        yield (call := self._tools.call(call_id, name, arguments, self._turn))
        output, *added = texts(lookup(state, "output.content")) or [string(state.get("outputText"))]
        failed = state.get("status") == "failed" or bool(lookup(state, "output.structured_content.returncode"))
        yield ToolResult(call_id, failed, output, self._turn)
        if call.kind == "skill" and not failed:
            body = self._without_trailer(output).partition("\n\n")[2].strip()
            yield Instructions("skill", "", body, "demand", self._turn, call.command)
        (marker,) = self._markers("instructions")
        for block in (block for block in added if block.startswith(self._markers("discovered"))):
            for file in block.removesuffix("</vibe_warning>").split(marker)[1:]:
                heading, _, text = file.partition("\n")
                yield Instructions("file", heading.rpartition(" (")[0], text.strip(), "demand", self._turn)
