"""Reads Codex CLI's rollouts."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence

from outlast.base.values import Table, integer, string, strings, table, tables
from outlast.transcripts.events import (
    Boundary,
    Content,
    Event,
    HookContext,
    Instructions,
    Message,
    SessionInfo,
    ToolResult,
    Usage,
)
from outlast.transcripts.lines import LINE_ENDS, between, joined, live_lines, parse, texts
from outlast.transcripts.readers.codex_cli.history import Lineage
from outlast.transcripts.readers.codex_cli.tools import scripted_command, tool_call, tool_output
from outlast.transcripts.retention import retained_messages
from outlast.transcripts.transcript import Transcript, head_records

_HEAD_BYTES = 160
_RECORD = b'{"timestamp":"'
_SKIPPABLE = re.compile(
    rb'\{"timestamp":"[^"]*+",(?:"ordinal":\d+,)?"type":"(?:turn_context"|world_state"'
    rb'|response_item","payload":\{(?:"content":null,|"type":"(?:reasoning"'
    rb'|(?:function|custom_tool)_call_output",(?:"id":"[^"]*+",)?"call_id":"(?P<call>[^"]*+)))'
    rb'|event_msg","payload":\{"type":"(?:(?P<usage>token_count")|(?!token_count|task_|turn_'
    rb'|item_completed"[^{]*+\{"type":"CommandExecution","id":"exec-)))'
)
_OUTPUT_HEAD_BYTES = 1000
_CALLS_AT_ONCE = 8
_SUCCEEDED = re.compile(rb"\\nProcess exited with code 0\\nOriginal token count")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_ENCRYPTED = ("compaction", "compaction_summary", "context_compaction")


class CodexReader(Transcript):
    harness = "codex-cli"
    recalls_turns = True

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return {"type", "payload"} <= record.keys() or "record_type" in record

    def _read_session(self) -> SessionInfo:
        first = next(head_records(self.path))
        meta = table(first.get("payload")) if first.get("type") == "session_meta" else {} if "type" in first else first
        return SessionInfo(
            self.harness,
            string(meta.get("id")) or os.path.splitext(os.path.basename(self.path))[0],
            string(meta.get("cli_version")),
            string(meta.get("cwd")),
            string(meta.get("timestamp") or first.get("timestamp")),
            "subagent" in table(meta.get("source")),
        )

    def _read_events(self) -> Iterator[Event]:
        # A reply is held back because it may be the summary, and a boundary because what follows tells its trigger.
        self._reply = ""
        self._held: Boundary | None = None
        self._turn_state = "unrecorded"
        self._prompts: list[Message] = []
        self._records_commands = self._reviews_approvals = False
        self._script: str | None = None
        self._file_calls: deque[str] = deque(maxlen=0 if self._file_output else _CALLS_AT_ONCE)
        lineage = Lineage(self.path)
        if lineage.missing:
            self.caveats.append(f"This fork inherits turns from session {lineage.missing}, whose file was not found.")
        for line in live_lines(lineage.lines(), self._rolled_back(lineage)):
            if (line.endswith(LINE_ENDS) and self._unneeded(line)) or not (record := self._parse(line)):
                continue
            kind, payload = record.get("type"), table(record.get("payload"))
            if "payload" not in record:
                # The earliest releases wrote items without an envelope.
                yield from self._response(record)
            elif kind == "response_item" and not table(record.get("metadata")).get("compaction_output"):
                yield from self._response(payload)
            elif kind == "compacted":
                yield from self._compacted(payload)
            elif kind == "session_meta":
                self._records_commands = payload.get("history_mode") == "paginated"
                subagent = table(table(payload.get("source")).get("subagent"))
                self._reviews_approvals |= subagent.get("other") == "guardian"
            elif kind == "event_msg":
                yield from self._notice(payload)
        yield from self._release()

    def _unneeded(self, line: bytes) -> bool:
        # After a crash, the next record goes on the half-written line, and must be recovered.
        if (found := _SKIPPABLE.match(line)) and line.find(_RECORD, 1) < 0:
            if found.lastgroup == "call":
                if found["call"].decode(errors="replace") in self._file_calls:
                    return True
                return not self._tool_output and bool(_SUCCEEDED.search(line, 0, _OUTPUT_HEAD_BYTES))
            return found.lastgroup != "usage" or not self._counts_tokens
        return False

    def _rolled_back(self, lineage: Lineage) -> list[range]:
        if not any(line.find(b'"thread_rolled_back"', 0, _HEAD_BYTES) > 0 for line in lineage.lines()):
            return []
        prompts: list[int] = []
        abandoned: list[range] = []
        for number, line in enumerate(lineage.lines()):
            if b'"user"' not in line and b'"thread_rolled_back"' not in line:
                continue
            payload = table(table(parse(line)).get("payload"))
            if payload.get("role") == "user" and any(self._typed(*block) for block in _blocks(payload)):
                prompts.append(number)
            elif payload.get("type") == "thread_rolled_back" and (turns := integer(payload.get("num_turns"))) > 0:
                abandoned += [range(start, number) for start in prompts[-turns:][:1]]
                del prompts[-turns:]
        return abandoned

    def _release(self) -> list[Event]:
        events: list[Event] = [self._held] if self._held else []
        if not events and not self._reply:
            return events
        reply, self._held, self._reply = self._reply.lstrip(), None, ""
        if self._turn_state == "unrecorded" and reply.startswith(self._markers("summary_reply")):
            return [*events, Boundary("unknown", reply, self._turn)]
        return [*events, *self._say("assistant", reply)]

    def _notice(self, payload: Table) -> list[Event]:
        kind = payload.get("type")
        if kind == "item_completed" and self._records_commands:
            item = table(payload.get("item"))
            is_scripted = item.get("type") == "CommandExecution" and string(item.get("id")).startswith("exec-")
            return [*self._release(), *scripted_command(self._tools, item, self._turn)] if is_scripted else []
        if kind == "token_count":
            info = table(payload.get("info"))
            last = table(info.get("last_token_usage"))
            if not (context := integer(last.get("input_tokens"))):
                return []
            return [Usage(context, integer(last.get("output_tokens")), integer(info.get("model_context_window")))]
        if kind not in ("task_started", "task_complete", "turn_started", "turn_complete"):
            return []
        # A manual compaction is a turn with nothing else in it.
        if self._held and self._turn_state == "empty" and kind.endswith("complete"):
            self._held = self._held._replace(trigger="manual")
        self._turn_state = "empty"
        return self._release()

    def _response(self, item: Table) -> list[Event]:
        kind, role = item.get("type"), item.get("role")
        if kind in _ENCRYPTED:
            return self._older_boundary(Boundary("unknown", "", self._turn, unreadable="encrypted"))
        if kind == "message" and role == "user" and self._turn_state == "unrecorded":
            text = joined(item.get("content")).lstrip()
            if text.startswith(self._markers("summary")):
                return self._older_boundary(Boundary("unknown", self._summary(text), self._turn))
        if kind != "message" and kind not in _CALLS and kind not in _OUTPUTS:
            return []
        if self._turn_state != "unrecorded":
            self._turn_state = "busy"
            self._held = self._held and self._held._replace(trigger="auto")
        events = self._release()
        if role == "assistant":
            self._reply = joined(item.get("content"))
            return events
        content = self._item(item)
        if role == "user":
            self._prompts += [event for event in content if isinstance(event, Message)]
        return [*events, *content]

    def _older_boundary(self, boundary: Boundary) -> list[Event]:
        """One compaction may be written in several of the older shapes in a row."""
        if self._held:
            self._held = self._held if self._held.summary else self._held._replace(summary=boundary.summary)
            if boundary.unreadable or self._held.summary:
                self._held = self._held._replace(unreadable=boundary.unreadable)
            return []
        self._drop_echo(boundary.summary)
        events = self._release()
        self._held = boundary._replace(turn=self._turn)
        return events

    def _drop_echo(self, summary: str) -> None:
        reply = self._reply.strip()
        if reply == summary or (summary and reply.startswith(self._markers("summary_reply"))):
            self._reply = ""

    def _compacted(self, payload: Table) -> list[Event]:
        message = string(payload.get("message")).strip()
        summary = self._summary(message)
        self._drop_echo(summary)
        events = self._release()
        history = tables(payload.get("replacement_history"))
        retained: list[Content] = []
        with self._copies():
            for item in history:
                text = joined(item.get("content")).strip()
                if item.get("role") == "user" and item is history[-1] and text.startswith(self._markers("summary")):
                    summary = summary or self._summary(text)
                elif not message or text != message:
                    retained += self._item(item)
        if payload.get("replacement_history") is None:
            retained += retained_messages(self.harness, self._prompts)
        self._prompts = [event for event in retained if isinstance(event, Message) and event.role == "user"]
        encrypted = any(item.get("type") in _ENCRYPTED for item in history)
        self._held = Boundary(
            "auto" if self._turn_state == "busy" else "unknown",
            summary,
            self._turn,
            tuple(retained),
            "encrypted" if encrypted else "" if summary else "missing",
        )
        return events

    def _summary(self, text: str) -> str:
        if not text.startswith(self._markers("summary")):
            return text
        return (text.partition("\n")[2] or self._after("summary", text) or "").strip()

    def _item(self, item: Table) -> Sequence[Content]:
        kind, role = item.get("type"), item.get("role")
        if kind in _CALLS:
            call = tool_call(self._tools, item, self._turn)
            if self._records_commands and call.name == "exec" and call.command:
                self._script = call.id  # Its commands come one by one, as they end.
                return []
            if call.kind in ("read", "edit") and call.id:
                self._file_calls.append(call.id)
            elif call.id in self._file_calls:
                self._file_calls.clear()  # Some providers give every call the same id.
            return [call]
        if kind in _OUTPUTS:
            output = item.get("output")
            failed, text = tool_output(joined(table(output).get("content", output)))
            wanted = (failed or self._tool_output) and item.get("call_id") != self._script
            return [ToolResult(string(item.get("call_id")), failed, text, self._turn)] if wanted else []
        if role == "assistant":
            return self._say("assistant", joined(item.get("content")))
        if role == "user":
            return self._user(_blocks(item))
        return [
            HookContext("", text, self._turn)
            for text, origin in _blocks(item)
            if origin.startswith("hook") or not (origin or text.lstrip().startswith(("<", *self._injected)))
        ]

    def _user(self, blocks: Sequence[tuple[str, str]]) -> list[Content]:
        events: list[Content] = []
        for text, origin in blocks:
            if not origin.startswith("user."):
                events += self._instructions(text)
        text = "\n\n".join(text for text, origin in blocks if self._typed(text, origin))
        for marker in self._markers("prompt"):
            text = text.partition(marker)[2] or text
        # The reviewer of approvals is prompted with another session's log, which binds it to nothing.
        if self._reviews_approvals or text.strip() in self._markers("local_commands"):
            return events
        return [*events, *self._say("user", text, "plan" if text.startswith(self._markers("plan")) else "text")]

    def _typed(self, text: str, origin: str) -> bool:
        if origin not in ("", "unknown"):
            return origin.startswith("user.") and not text.startswith(self._injected)
        return not text.lstrip().startswith(self._injected + self._markers("instructions") + self._markers("skill"))

    def _instructions(self, text: str) -> list[Instructions]:
        if text.startswith(self._markers("skill")):
            body = text.partition("</path>")[2].strip().removesuffix("</skill>").strip()
            path, name = between(text, "<path>", "</path>"), between(text, "<name>", "</name>")
            return [Instructions("skill", path, body, "demand", self._turn, name)]
        if (rest := self._after("instructions", text)) is None:
            return []
        # The files from the root down to this folder arrive joined, under the folder's name alone.
        heading, _, body = rest.partition("\n")
        folder = heading.partition(" for ")[2].strip()
        body = body.strip().removeprefix("<INSTRUCTIONS>").removesuffix("</INSTRUCTIONS>")
        path = f"{folder}/AGENTS.md" if folder else ""
        return [Instructions("file", path, body.removesuffix("</user_instructions>").strip(), "start", self._turn)]


def _blocks(item: Table) -> list[tuple[str, str]]:
    """Each text of a message, and where newer releases say that it came from."""
    content = item.get("content")
    origins = strings(table(item.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds"))
    if origins and len(origins) == len(tables(content)):
        return [(string(block.get("text")), origin) for block, origin in zip(tables(content), origins, strict=True)]
    return [(text, "") for text in texts(content)]
