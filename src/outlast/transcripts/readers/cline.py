"""Reads a Cline CLI session: a manifest, the messages, and the latest compaction, in three files."""

import os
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
    Trigger,
    Usage,
)
from outlast.transcripts.lines import joined, read_document, texts
from outlast.transcripts.transcript import Transcript, iso_time


class ClineReader(Transcript):
    harness = "cline"
    recalls_turns = True

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        has_own_keys = bool(record.keys() & {"source_message_count", "system_prompt", "origin"})
        return "messages_path" in record or ("messages" in record and has_own_keys)

    def _file(self, suffix: str) -> str:
        """One of the session's files, whichever of them `path` is."""
        stem = self.path.removesuffix(".json").removesuffix(".messages").removesuffix(".compaction")
        return f"{stem}{suffix}.json"

    def _conversation(self) -> Table:
        if os.path.exists(self._file(".messages")):
            return read_document(self._file(".messages"))
        given = read_document(self.path)
        alone = "messages" in given and "source_message_count" not in given
        return given if alone else read_document(self._file(".messages"))

    def _read_session(self) -> SessionInfo:
        name = os.path.basename(self._file("")).removesuffix(".json")
        manifest = read_document(self._file("")) if os.path.exists(self._file("")) else {}
        if "session_id" in manifest:
            version = string(table(table(manifest.get("metadata")).get("sessionHistoryOrigin")).get("version"))
            name, cwd, started = (string(manifest.get(key)) for key in ("session_id", "cwd", "started_at"))
            return SessionInfo(self.harness, name, version, cwd, started)
        stored = self._conversation()
        started = iso_time(next(iter(tables(stored.get("messages"))), {}).get("ts"))
        version, subagent = string(table(stored.get("origin")).get("version")), stored.get("agent", "lead") != "lead"
        return SessionInfo(self.harness, string(stored.get("sessionId")) or name, version, "", started, subagent)

    def _read_events(self) -> Iterator[Event]:
        self._skills: dict[str, str] = {}
        messages = tables(self._conversation().get("messages"))
        path = self._file(".compaction")
        compaction = read_document(path) if os.path.exists(path) else {}
        replaced = integer(compaction.get("source_message_count"))
        if not 0 < replaced <= len(messages):
            if compaction:
                self.caveats.append(f"{os.path.basename(path)} does not match the messages, and was left out.")
            yield from self._messages(messages)
            return
        self.caveats.append("Cline keeps only its latest compaction; any earlier one is counted with it.")
        yield from self._messages(messages[:replaced])
        yield self._boundary(tables(compaction.get("messages")))
        yield from self._messages(messages[replaced:])

    def _messages(self, messages: Sequence[Table]) -> Iterator[Event]:
        for message in messages:
            yield from self._content(message)
            metrics = table(message.get("metrics"))
            if context := integer(metrics.get("inputTokens")):
                yield Usage(context, integer(metrics.get("outputTokens")))

    def _boundary(self, messages: Sequence[Table]) -> Boundary:
        first = table(messages[0].get("metadata")) if messages else {}
        summarised = first.get("kind") == "compaction_summary"
        summary = string(first.get("summary")) or joined(messages[0].get("content")) if summarised else ""
        if not summarised:
            # The basic strategy writes no summary, but leaves notes of what it removed.
            blocks = (block for message in messages for block in texts(message.get("content")))
            summary = "\n\n".join(block for block in blocks if block.startswith(self._markers("summary")))
        with self._copies():
            retained = tuple(event for message in messages[summarised:] for event in self._content(message))
        reason = string(first.get("reason"))
        trigger: Trigger = "manual" if reason.startswith("manual") else "auto" if reason else "unknown"
        return Boundary(trigger, summary.strip(), self._turn, retained)

    def _content(self, message: Table) -> Iterator[Content]:
        content = message.get("content")
        if message.get("role") == "assistant":
            yield from self._say("assistant", joined(content))
        else:
            yield from self._user(texts(content))
        for block in tables(content):
            if block.get("type") == "tool_use":
                call = self._tools.call(
                    string(block.get("id")), string(block.get("name")), block.get("input"), self._turn
                )
                if call.kind == "skill":
                    self._skills[call.id] = call.command
                yield call
            elif block.get("type") == "tool_result":
                yield from self._result(block)

    def _user(self, blocks: Sequence[str]) -> Iterator[Content]:
        """Typed prompts are wrapped in a tag; text without one is the harness's. A compaction may join several."""
        for block in map(str.strip, blocks):
            inner = block.partition(">")[2]
            inner = inner.rpartition("</")[0] or inner
            if block.startswith(self._markers("hook")):
                yield HookContext("", inner.strip(), self._turn)
            elif block.startswith(self._markers("prompt")) and inner.strip() not in self._markers("local_commands"):
                yield from self._say("user", inner)

    def _result(self, block: Table) -> Iterator[Content]:
        call_id, items = string(block.get("tool_use_id")), tables(block.get("content"))
        parts = (string(item.get(key)) for item in items for key in ("text", "result", "error"))
        text = string(block.get("content")) or "\n".join(filter(None, parts))
        failed = block.get("is_error") is True or any(item.get("success") is False for item in items)
        yield ToolResult(call_id, failed, text, self._turn)
        if call_id in self._skills and not failed:
            yield Instructions("skill", "", text, "demand", self._turn, self._skills[call_id])
