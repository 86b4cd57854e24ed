"""Reads Kimi Code's event logs. Each agent of a session has one, `agents/NAME/wire.jsonl`."""

import os
from collections.abc import Iterator

from outlast.base.values import Table, integer, lookup, string, table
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
from outlast.transcripts.lines import between, joined, live_lines, parse, read_lines
from outlast.transcripts.transcript import Transcript, head_records, iso_time

_MESSAGE = "context.append_message"
_COMPACTION = "context.apply_compaction"
_UNDO = "context.undo"
_CLEAR = "context.clear"
_FENCE = "`" * 7


class KimiCodeReader(Transcript):
    harness = "kimi-code"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return record.get("type") == "metadata" and {"protocol_version", "created_at"} <= record.keys()

    def _read_session(self) -> SessionInfo:
        records = head_records(self.path)
        started = iso_time(next(records).get("created_at"))
        profile = next((record for record in records if record.get("type") == "profile.bind"), {})
        folder, in_agents, _ = os.path.abspath(self.path).rpartition(f"{os.sep}agents{os.sep}")
        name = os.path.basename(folder if in_agents else os.path.splitext(self.path)[0])
        cwd = string(lookup(profile, "environmentDisclosure.cwd"))
        return SessionInfo(self.harness, name, "", cwd, started, profile.get("agentId", "main") != "main")

    def _read_events(self) -> Iterator[Event]:
        prompts: list[list[Content]] = []
        trigger: Trigger = "unknown"
        for record in filter(None, map(self._parse, live_lines(read_lines(self.path), _retracted(self.path)))):
            kind, message = record.get("type"), table(record.get("message"))
            if kind == _MESSAGE:
                content = list(self._message(message))
                prompts += [content] if _is_from_the_user(message) else []
                yield from content
            elif kind == "context.append_loop_event":
                yield from self._step(table(record.get("event")))
            elif kind == "profile.bind":
                yield from self._standing(string(record.get("systemPrompt")))
            elif kind == "full_compaction.begin":
                trigger = "manual" if record.get("source") == "manual" else "auto"
            elif kind == _COMPACTION:
                prompts, summary = _kept(prompts, record), string(record.get("summary")).strip()
                retained = tuple(event for prompt in prompts for event in prompt)
                yield Boundary(trigger, summary, self._turn, retained, "" if summary else "missing")

    def _message(self, message: Table) -> Iterator[Content]:
        text, origin = joined(message.get("content")), table(message.get("origin"))
        kind = origin.get("kind", "user")
        if kind == "skill_activation":
            path, name = string(origin.get("skillPath")), string(origin.get("skillName"))
            body = between(text, self._markers("skill")[0], "\n</skill-loaded>").partition(">\n")[2]
            yield Instructions("skill", path, body, "demand", self._turn, name)
            if _is_from_the_user(message):
                yield from self._say("user", string(origin.get("skillArgs")), "command")
        elif kind == "hook_result":
            yield HookContext(string(origin.get("event")), text, self._turn)
        elif message.get("role") == "assistant":
            yield from self._say("assistant", text)
        elif kind == "user" or (kind == "system_trigger" and self.session.subagent):
            yield from self._say("user", text)

    def _step(self, event: Table) -> Iterator[Event]:
        kind, call_id = event.get("type"), string(event.get("toolCallId"))
        if kind == "content.part":
            yield from self._say("assistant", string(lookup(event, "part.text")))
        elif kind == "tool.call":
            yield self._tools.call(call_id, string(event.get("name")), event.get("args"), self._turn)
        elif kind == "tool.result":
            result = table(event.get("result"))
            yield ToolResult(call_id, result.get("isError") is True, joined(result.get("output")), self._turn)
        elif usage := table(event.get("usage")):
            context = sum(integer(usage.get(key)) for key in ("inputOther", "inputCacheRead", "inputCacheCreation"))
            yield Usage(context, integer(usage.get("output")))

    def _standing(self, system_prompt: str) -> Iterator[Instructions]:
        (marker,) = self._markers("instructions")
        for file in between(system_prompt, _FENCE, _FENCE).split(marker)[1:]:
            path, _, text = file.partition(" -->\n")
            yield Instructions("file", path, text.strip(), "start", self._turn)


def _is_from_the_user(message: Table) -> bool:
    origin = table(message.get("origin"))
    is_typed = origin.get("kind", "user") == "user" or origin.get("trigger") == "user-slash"
    return is_typed and message.get("role") == "user"


def _kept(prompts: list[list[Content]], compaction: Table) -> list[list[Content]]:
    """Where the middle is left out, the prompt on each side of the gap is cut. Those two count as empty."""
    count, first = integer(compaction.get("keptUserMessageCount")), compaction.get("keptHeadUserMessageCount")
    if not isinstance(first, int):
        return prompts[-count:] if count > 0 else []
    last = count - first
    return [*prompts[: max(first - 1, 0)], [], [], *(prompts[1 - last :] if last > 1 else [])]


def _retracted(path: str) -> list[range]:
    """An undo takes back a number of prompts with all that followed them, but not a compaction."""
    retracted, prompts = [], []
    first = None
    for number, line in enumerate(read_lines(path)):
        is_wanted = any(kind.encode() in line for kind in (_MESSAGE, _COMPACTION, _UNDO, _CLEAR))
        record = (parse(line) if is_wanted else None) or {}
        kind, message, count = record.get("type"), table(record.get("message")), integer(record.get("count"))
        if kind == _MESSAGE and _is_from_the_user(message) and not lookup(message, "origin.inTurn"):
            prompts.append(number)
            first = number if first is None else first
        elif kind == _UNDO and 0 < count <= len(prompts):
            retracted.append(range(prompts[-count], number))
            del prompts[-count:]
        elif kind in (_COMPACTION, _CLEAR):
            retracted += [range(first, number)] if kind == _CLEAR and first is not None else []
            prompts = []
    return retracted
