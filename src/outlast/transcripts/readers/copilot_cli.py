"""Reads Copilot CLI's event logs. They omit which user messages a compaction keeps, so that is recomputed."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence

from outlast.base.values import Table, integer, string, table
from outlast.transcripts.events import (
    Boundary,
    Content,
    Event,
    HookContext,
    Instructions,
    Message,
    SessionInfo,
    ToolResult,
    Trigger,
    Usage,
)
from outlast.transcripts.lines import LINE_ENDS, read_lines
from outlast.transcripts.retention import retained_messages
from outlast.transcripts.transcript import Transcript, head_records

_UNUSED = (b'{"type":"model.', b'{"type":"system.message"', b'{"type":"assistant.turn_', b'{"type":"hook.start"')
_RECORD = re.compile(rb'\{"type":"\w+\.')
_EXIT_CODE = re.compile(r"exit code (-?\d+)>\s*$")
_UNSUMMARISED_EVENTS = 1000


class CopilotCliReader(Transcript):
    harness = "copilot-cli"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return "." in string(record.get("type")) and "data" in record

    @property
    def unauditable(self) -> str | None:
        if "vscodeVersion" not in table(next(head_records(self.path)).get("data")):
            return None
        return "This is VS Code's copy of a chat, without its summaries. Use the file of this name in chatSessions."

    def _read_session(self) -> SessionInfo:
        first = next(head_records(self.path))
        data = table(first.get("data"))
        return SessionInfo(
            self.harness,
            string(data.get("sessionId")) or os.path.basename(os.path.dirname(os.path.abspath(self.path))),
            string(data.get("copilotVersion")),
            string(table(data.get("context")).get("cwd")),
            string(data.get("startTime") or first.get("timestamp")),
        )

    def _read_events(self) -> Iterator[Event]:
        self._prompts: list[Message] = []
        self._latest_skill: list[Instructions] = []
        self._asked: dict[str, str] = {}
        # The summary is written in the background. What arrives meanwhile is not in it, and stays.
        meanwhile: deque[Content] | None = None
        started: Table = {}
        for kind, data in self._main_agents_records():
            if kind == "session.compaction_start":
                meanwhile, started = deque(maxlen=_UNSUMMARISED_EVENTS), data
            elif kind == "session.compaction_complete":
                if data.get("success") is not False:
                    yield self._boundary({**started, **data}, tuple(meanwhile or ()))
                meanwhile, started = None, {}
            elif kind == "session.usage_record":
                yield from _usage(table(data.get("usage")))
            else:
                content = self._content(kind, data)
                if meanwhile is not None:
                    meanwhile += content
                yield from content

    def _main_agents_records(self) -> Iterator[tuple[object, Table]]:
        for line in read_lines(self.path):
            if _is_unused(line) or not (record := self._parse(line)):
                continue
            data = table(record.get("data"))
            if not record.get("agentId") and not data.get("parentToolCallId"):
                yield record.get("type"), data

    def _content(self, kind: object, data: Table) -> Sequence[Content]:
        text = string(data.get("content"))
        if kind == "assistant.message":
            return self._say("assistant", text)
        if kind == "user.message":
            return self._prompt(text, data)
        if kind == "tool.execution_start":
            call_id, name = string(data.get("toolCallId")), string(data.get("toolName"))
            if name == "ask_user":
                self._asked[call_id] = string(table(data.get("arguments")).get("question"))
            return [self._tools.call(call_id, name, data.get("arguments"), self._turn)]
        if kind == "tool.execution_complete":
            return self._result(data)
        if kind == "skill.invoked":
            path, name = string(data.get("path")), string(data.get("name"))
            self._latest_skill = [Instructions("skill", path, text, "demand", self._turn, name)]
            return self._latest_skill
        if kind == "system.notification" and (path := string(table(data.get("kind")).get("sourcePath"))):
            return [Instructions("file", path, None, "demand", self._turn)]
        if kind == "hook.end" and (context := string(table(data.get("output")).get("additionalContext"))):
            return [HookContext(string(data.get("hookType")), context, self._turn)]
        return ()

    def _prompt(self, text: str, data: Table) -> list[Message]:
        if data.get("source") not in (None, "", "user") or data.get("isAutopilotContinuation"):
            return []
        if text.lstrip().startswith(self._injected) or text.strip() in self._markers("local_commands"):
            return []
        said = self._say("user", text)
        self._prompts += said
        return said

    def _result(self, data: Table) -> list[Content]:
        call_id = string(data.get("toolCallId"))
        text = string(table(data.get("result")).get("content") or table(data.get("error")).get("message"))
        code = _EXIT_CODE.search(text[-100:])
        exited = table(data.get("shellExecution")).get("exitCode") or (code and code[1] != "0")
        result = ToolResult(call_id, data.get("success") is False or bool(exited), text, self._turn)
        question = self._asked.pop(call_id, None)
        answer = None if question is None else self._after("answer", text)
        return [result, *self._say("user", answer or "", "answer", question or "")]

    def _boundary(self, data: Table, meanwhile: Sequence[Content]) -> Boundary:
        later = {event.turn for event in meanwhile if isinstance(event, Message)}
        summarised = [message for message in self._prompts if message.turn not in later]
        kept = retained_messages(self.harness, summarised)
        kept = sorted([*kept, *self._cut_ends(summarised, kept)], key=lambda message: message.turn)
        self._prompts = kept + self._prompts[len(summarised) :]
        skill = [skill._replace(timing="reattached") for skill in self._latest_skill]
        summary = string(data.get("summaryContent")).strip()
        named = data.get("trigger")
        trigger: Trigger = "manual" if named == "manual" else "auto" if named else "unknown"
        return Boundary(trigger, summary, self._turn, (*kept, *skill, *meanwhile), "" if summary else "missing")

    def _cut_ends(self, messages: Sequence[Message], kept: Sequence[Message]) -> list[Message]:
        """A first or last message that is over its end's whole allowance is cut to it, not dropped."""
        rule = self._record["retains"]
        ends = {
            message.turn: message._replace(text=message.text[: rule[end]["size"]])
            for end, edge in (("first", messages[:1]), ("last", messages[-1:]))
            for message in edge
            if message not in kept
        }
        return list(ends.values())


def _is_unused(line: bytes) -> bool:
    # After a crash, the next record goes on the half-written line.
    return line.startswith(_UNUSED) and line.endswith(LINE_ENDS) and not _RECORD.search(line, 1)


def _usage(usage: Table) -> list[Usage]:
    context = integer(usage.get("inputTokens"))
    if not context or usage.get("interactionType", "conversation-agent") != "conversation-agent":
        return []
    return [Usage(context, integer(usage.get("outputTokens")), integer(usage.get("maxPromptTokens")))]
