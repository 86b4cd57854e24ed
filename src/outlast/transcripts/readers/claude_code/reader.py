"""Reads Claude Code's JSONL transcripts."""

import os
import re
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
    Timing,
    Todo,
    ToolCall,
    ToolResult,
    Usage,
    Via,
)
from outlast.transcripts.lines import between, joined, live_lines, read_lines
from outlast.transcripts.readers.claude_code.lines import UNREAD, needed_part
from outlast.transcripts.readers.claude_code.plan_file import PlanFile
from outlast.transcripts.readers.claude_code.prompts import TEAMMATE, teammates_words, without_reminders
from outlast.transcripts.readers.claude_code.queue import PromptQueue
from outlast.transcripts.readers.claude_code.rewinds import abandoned_lines
from outlast.transcripts.readers.claude_code.tail import Tail
from outlast.transcripts.speakers import is_machine_record, without_wrappers
from outlast.transcripts.tools import todo
from outlast.transcripts.transcript import Transcript, head_records

_UUID = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MOST_TASKS = 100
# Earlier releases put files, skills and the plan back too, but wrote no record of it.
_RECORDS_ATTACHMENTS_SINCE = [2, 1, 100]


class ClaudeCodeReader(Transcript):
    harness = "claude-code"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        kind = record.get("type")
        if kind in ("user", "assistant"):
            return "message" in record
        return bool(kind and record.keys() & {"parentUuid", "leafUuid", "isSnapshotUpdate", "operation"})

    def _read_session(self) -> SessionInfo:
        name = os.path.splitext(os.path.basename(self.path))[0]
        first = next((record for record in head_records(self.path) if "cwd" in record or "message" in record), {})
        subagent = first.get("isSidechain") is True
        return SessionInfo(
            self.harness,
            # A resumed session may begin with records that carry the id of the one it continues.
            name if subagent or _UUID.fullmatch(name) else string(first.get("sessionId")) or name,
            string(first.get("version")),
            string(first.get("cwd")),
            string(first.get("timestamp")),
            subagent,
        )

    def _read_events(self) -> Iterator[Event]:
        self._tail = Tail(tool_output=self._tool_output, subagent=self.session.subagent)
        self._queue = PromptQueue()
        self._plan = PlanFile()
        self._tasks: dict[str, Todo] = {}
        self._reattaching = False
        self._loaded: set[str] = set()
        awaited: Boundary | None = None
        held: list[Content] = []  # Attachments can be written between a boundary and its summary.
        reported: object = None
        for record in self._live_records():
            kind = string(record.get("type"))
            if record.get("isCompactSummary") is True:
                summary = self._summary(joined(table(record.get("message")).get("content")))
                yield (awaited or self._boundary(record))._replace(
                    summary=summary, unreadable="" if summary else "missing"
                )
                yield from held
                awaited, held = None, []
                continue
            opens = kind == "system" and record.get("subtype") == "compact_boundary"
            if awaited and (opens or kind == "assistant"):
                yield from (awaited, *held)
                awaited, held = None, []
            if opens:
                awaited = self._boundary(record)
                continue
            content = self._content(kind, record)
            self._tail.add(string(record.get("uuid")), content)
            if awaited:
                held += content
            else:
                yield from content
            # Each block of a reply is a record of its own, and repeats the usage.
            if self._counts_tokens and (tokens := table(record.get("message")).get("usage", reported)) != reported:
                reported = tokens
                yield from _usage(table(tokens))
        if awaited:
            yield from (awaited, *held)

    def _live_records(self) -> Iterator[Table]:
        subagent = self.session.subagent
        for line in live_lines(read_lines(self.path), abandoned_lines(self.path)):
            record = needed_part(line, self._tool_output, self._file_output)
            if record is None:
                record = self._parse(line)
            elif record is UNREAD:
                self._tail.add_unread(line, self._turn)
            if record and (subagent or not record.get("isSidechain")):
                yield record

    def _content(self, kind: str, record: Table) -> Sequence[Content]:
        if kind == "assistant":
            return self._assistant(record)
        if kind == "user":
            return self._user(record)
        if kind == "attachment":
            return self._attachment(table(record.get("attachment")))
        if kind == "queue-operation":
            return self._mid_turn(self._queue.apply(record.get("operation"), joined(record.get("content"))))
        self.title = string(record.get("customTitle")) or self.title or string(record.get("aiTitle"))
        return ()

    def _assistant(self, record: Table) -> list[Content]:
        # A fork repeats the messages that were kept, between the summary and what is put back.
        self._reattaching = self._reattaching and string(record.get("uuid")) in self._tail.kept
        message = table(record.get("message"))
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return []
        content = message.get("content")
        said, calls = string(content), []
        for block in tables(content):
            kind = block.get("type")
            if kind == "tool_use":
                calls.append(block)
            elif kind == "text":
                said += "\n" + string(block.get("text"))
        events: list[Content] = [*self._say("assistant", said)] if said else []
        events += [self._call(block, record) for block in calls]
        return events

    def _call(self, block: Table, record: Table) -> ToolCall:
        given = table(block.get("input"))
        call = self._tools.call(string(block.get("id")), string(block.get("name")), given, self._turn)
        if call.kind == "edit":
            self._plan.edit(record, call.path, given)
        if call.kind != "todo" or "todos" in given:
            return call
        # The task tools change one item at a time, and number items in order of creation.
        key = str(given.get("taskId", len(self._tasks) + 1))
        old = self._tasks.get(key, Todo("", "pending"))
        if text := string(given.get("subject")) or old.text:
            self._tasks[key] = todo(text, given.get("status", old.status))
        return call._replace(todos=tuple(self._tasks.values())[-_MOST_TASKS:])

    def _user(self, record: Table) -> list[Content]:
        content = table(record.get("message")).get("content")
        events: list[Content] = []
        blocks = [content] if isinstance(content, str) else []
        for block in content if isinstance(content, list) else ():
            kind = table(block).get("type")
            if kind == "tool_result":
                events += self._result(block, record)
            elif kind == "text":
                blocks.append(string(block.get("text")))
        if not blocks:
            return events
        if record.get("isMeta"):
            return events + self._skill("\n".join(blocks), "demand")
        if table(record.get("origin")).get("kind", "human") != "human" and not blocks[0].startswith(TEAMMATE):
            return events
        self._queue.discard(blocks[0])
        if plan := string(record.get("planContent")):
            self._plan.approve(record, plan)
        return events + self._prompt(blocks, "plan" if plan else "text")

    def _result(self, block: Table, record: Table) -> list[Content]:
        text, failed = joined(block.get("content")), block.get("is_error") is True
        if failed and text.startswith(self._markers("refusal")):
            said = next((text.partition(m)[2] for m in self._markers("refusal_words") if m in text), "")
            # The tool never ran, so this is not a failure to learn from.
            return [*self._prompt([self._without_trailer(said)], "refusal")]
        events: list[Content] = [ToolResult(string(block.get("tool_use_id")), failed, text, self._turn)]
        for question, answer in table(table(record.get("toolUseResult")).get("answers")).items():
            events += self._say("user", string(answer) or ", ".join(strings(answer)), "answer", question)
        if text.startswith(self._markers("plan_approved")):
            plan = next((text.partition(m)[2] for m in self._markers("plan_text") if m in text), "")
            self._plan.approve(record, plan)
            events += self._say("user", plan.partition("\n")[2], "plan")
        return events

    def _prompt(self, blocks: Sequence[str], via: Via) -> list[Message]:
        own = (without_wrappers(without_reminders(block)).strip() for block in blocks)
        text = "\n\n".join(block for block in own if block and not block.startswith(self._injected))
        if text.startswith(TEAMMATE):
            brief, reports = teammates_words(text, opens_session=not self._turn)
            return [
                *self._say("user", brief, "brief"),
                *(Message("user", each, self._turn, "report") for each in reports),
            ]
        if text.startswith(("<command-name>", "<command-message>")):
            name = between(text, "<command-name>", "</command-name>")
            arguments = between(text, "<command-args>", "</command-args>").strip()
            if not arguments or name in self._markers("local_commands"):
                return []
            return self._say("user", f"{name} {arguments}", "command")
        if text.partition(" ")[0] in self._markers("local_commands"):
            return []
        if text.startswith(self._markers("plan")):
            return self._say("user", self._without_trailer(text), "plan")
        return self._say("user", text, via)

    def _mid_turn(self, text: str) -> list[Message]:
        return [] if is_machine_record(text) else self._prompt([text], "queued")

    def _attachment(self, attachment: Table) -> Sequence[Content]:
        kind = attachment.get("type")
        if kind == "instructions":
            return [self._file(file, "start") for file in tables(attachment.get("files"))]
        if kind == "nested_memory":
            file = {"path": attachment.get("path"), **table(attachment.get("content"))}
            return [self._file(file, "reattached" if self._reattaching else "demand")]
        if kind == "file" and self._reattaching:
            path = string(attachment.get("filename"))
            text = string(table(table(attachment.get("content")).get("file")).get("content"))
            known = Instructions("file", path, text, "reattached", self._turn)
            return [known if path in self._loaded else ToolResult("", False, text, self._turn)]
        if kind == "plan_file_reference":
            plan = {"path": attachment.get("planFilePath"), "content": attachment.get("planContent")}
            return [self._file(plan, "reattached")]
        if kind == "invoked_skills":
            return [self._invoked(skill) for skill in tables(attachment.get("skills"))]
        if kind in ("hook_success", "hook_additional_context"):
            content = attachment.get("content")
            text = "\n".join(strings(content)) or string(content)
            return [HookContext(string(attachment.get("hookEvent")), text, self._turn)] if text.strip() else []
        if kind == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            return self._mid_turn(self._queue.deliver(joined(attachment.get("prompt")), attached=True))
        return ()

    def _file(self, file: Table, timing: Timing) -> Instructions:
        self._loaded.add(string(file.get("path")))
        return Instructions("file", string(file.get("path")), string(file.get("content")), timing, self._turn)

    def _skill(self, text: str, timing: Timing) -> list[Instructions]:
        if (rest := self._after("skill", text)) is None:
            return []
        folder, _, body = rest.partition("\n")
        name = folder.replace("\\", "/").rpartition("/")[2]
        return [Instructions("skill", f"{folder}/SKILL.md", body.lstrip("\n"), timing, self._turn, name)]

    def _invoked(self, skill: Table) -> Instructions:
        text = string(skill.get("content"))
        command = Instructions("skill", "", text, "reattached", self._turn, string(skill.get("name")))
        return next(iter(self._skill(text, "reattached")), command)

    def _boundary(self, record: Table) -> Boundary:
        metadata = table(record.get("compactMetadata"))
        release = [int(number) for number in re.findall(r"\d{1,9}", string(record.get("version")))]
        self._reattaching = True
        retained = tuple(event for _, events in self._tail.compact(metadata) for event in events)
        if not self._turn:
            self.caveats.append("The turns that the first compaction replaced are in another session's file.")
        shows_returns = bool(self._loaded) or not release or release >= _RECORDS_ATTACHMENTS_SINCE
        if self._plan.text and not shows_returns:
            retained += (Message("user", self._plan.text, self._turn, "plan"),)
        trigger = metadata.get("trigger")
        return Boundary(
            "manual" if trigger == "manual" else "auto" if trigger == "auto" else "unknown",
            "",
            self._turn,
            retained,
            "missing",
            shows_returns=shows_returns,
        )

    def _summary(self, text: str) -> str:
        if text.startswith(self._markers("summary")):
            text = text.partition("\n")[2] or self._after("summary", text) or ""
        return self._without_trailer(without_reminders(text)).strip().removeprefix("Summary:").strip()


def _usage(usage: Table) -> list[Usage]:
    cached = integer(usage.get("cache_read_input_tokens")) + integer(usage.get("cache_creation_input_tokens"))
    context = integer(usage.get("input_tokens")) + cached
    return [Usage(context, integer(usage.get("output_tokens")))] if context else []
