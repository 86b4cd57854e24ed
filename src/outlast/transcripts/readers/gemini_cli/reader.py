"""Reads Gemini CLI's chat logs.

Each new message is followed by a `$set` line. Several messages in a row are the history being rewritten: a compaction
if they hold a summary and its acknowledgement, otherwise copies.
"""

import functools
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from outlast.base.files import read_text
from outlast.base.values import Table, integer, string, table, tables
from outlast.transcripts.events import (
    Boundary,
    Content,
    Event,
    HookContext,
    Instructions,
    SessionInfo,
    Timing,
    ToolResult,
    Usage,
)
from outlast.transcripts.lines import between, is_document, joined, live_lines, read_document, read_lines, texts
from outlast.transcripts.readers.gemini_cli.rewinds import abandoned_lines
from outlast.transcripts.transcript import Transcript, head_records

_EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)
_LONGEST_RUN = 5000
_REMEMBERED_IDS = 1000


class GeminiReader(Transcript):
    harness = "gemini-cli"
    recalls_turns = True

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        is_reply = record.get("type") == "gemini" and "content" in record
        return is_reply or "$set" in record or {"sessionId", "projectHash"} <= record.keys()

    @functools.cached_property
    def _header(self) -> Table:
        """The first line; in the older format, the whole file."""
        return read_document(self.path) if is_document(self.path) else next(head_records(self.path))

    @property
    def unauditable(self) -> str | None:
        return "Gemini CLI's older, single-document chats record no compaction." if "messages" in self._header else None

    def started_in(self, root: str) -> bool:
        import hashlib

        hashed = hashlib.sha256(os.fsencode(root)).hexdigest()
        return self._header.get("projectHash") == hashed or super().started_in(root)

    def _read_session(self) -> SessionInfo:
        header = self._header
        name = string(header.get("sessionId")) or os.path.splitext(os.path.basename(self.path))[0]
        return SessionInfo(
            self.harness, name, "", self._cwd(), string(header.get("startTime")), header.get("kind") == "subagent"
        )

    def _cwd(self) -> str:
        marker = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(self.path))), ".project_root")
        if os.path.isfile(marker):
            return read_text(marker).strip()
        for record in [self._header] if "messages" in self._header else islice(head_records(self.path), 3):
            for message in (record, *tables(table(record.get("$set")).get("messages"))):
                if folder := between(joined(message.get("content")), "**Workspace Directories:**\n  - ", "\n"):
                    return folder
        return ""

    def _read_events(self) -> Iterator[Event]:
        self._seen: set[tuple[str, str]] = set()
        self._seen_earlier: set[tuple[str, str]] = set()
        self._standing: list[Instructions] = []
        self._held: Boundary | None = None
        self._summary: str | None = None
        if "messages" in self._header:
            yield from self._messages(tables(self._header["messages"]))
            return
        run: list[Table] = []
        restarted = False
        for record in filter(None, map(self._parse, live_lines(read_lines(self.path), abandoned_lines(self.path)))):
            if "type" in record:
                run.append(record)
                if len(run) < _LONGEST_RUN:
                    continue
            patch = table(record.get("$patch"))
            for update in tables(patch.get("updates")):
                if (text := joined(update.get("content"))).startswith(self._injected):
                    self._standing = self._files(text, "start") or self._standing
            replaces = bool(patch.get("removeIds"))
            yield from self._run(run, copies=replaces, restarted=restarted)
            changes = table(record.get("$set"))
            if history := tables(changes.get("messages")):
                yield from self._run(history, copies=self._turn > 0, restarted=False)
            run, restarted = [], "sessionId" in changes
        yield from self._run(run, copies=False, restarted=restarted)
        if self._held:
            yield self._held

    def _run(self, messages: Sequence[Table], *, copies: bool, restarted: bool) -> Iterator[Event]:
        at = next((n - 1 for n in range(1, len(messages)) if self._acknowledges(messages[n - 1], messages[n])), None)
        if at is None:
            yield from self._messages(() if copies else messages)
            return
        summary = joined(messages[at].get("content"))
        # Only a compaction restarts the chat and writes a summary. Without a restart, the same text is a copy.
        if summary == self._summary and not restarted:
            return
        yield from self._messages(() if copies else messages[:at])
        if self._held:
            yield self._held
        self._summary = summary
        with self._copies():
            tail = [event for message in messages[at + 2 :] for event in self._copy(message)]
        # The model's notes to itself come first, and reach the next request too.
        self._held = Boundary("unknown", summary.strip(), self._turn, (*self._standing, *tail))

    def _acknowledges(self, summary: Table, reply: Table) -> bool:
        if summary.get("type") != "user" or reply.get("type") != "gemini" or "model" in reply:
            return False
        return joined(reply.get("content")).strip() in self._markers("acknowledgement")

    def _messages(self, messages: Sequence[Table]) -> Iterator[Event]:
        for message in messages:
            kind = message.get("type")
            if self._held:
                yield self._with_trigger(self._held, message)
                self._held = None
            if kind == "user" and self._first_sight(message.get("id")):
                yield from self._user(texts(message.get("content")))
            elif kind == "gemini":
                yield from self._reply(message)

    def _with_trigger(self, boundary: Boundary, following: Table) -> Boundary:
        if following.get("type") != "info":
            return boundary
        text = joined(following.get("content"))
        return boundary._replace(
            trigger="auto" if text.startswith(self._markers("automatic")) else "unknown" if text else "manual"
        )

    def _first_sight(self, record_id: object, aspect: str = "text") -> bool:
        """A message is written again whenever it changes, soon after its first appearance."""
        key = (string(record_id), aspect)
        if key[0] and (key in self._seen or key in self._seen_earlier):
            return False
        if len(self._seen) == _REMEMBERED_IDS:
            self._seen, self._seen_earlier = set(), self._seen
        self._seen.add(key)
        return True

    def _reply(self, message: Table) -> Iterator[Event]:
        if (text := _spoken(message)) and self._first_sight(message.get("id")):
            yield from self._say("assistant", text)
        tokens = table(message.get("tokens"))
        if (context := integer(tokens.get("input"))) and self._first_sight(message.get("id"), "usage"):
            yield Usage(context, integer(tokens.get("output")))
        for call in tables(message.get("toolCalls")):
            call_id, name = string(call.get("id")), string(call.get("name"))
            if self._first_sight(call_id, "call"):
                yield self._tools.call(call_id, name, call.get("args"), self._turn)
            if (parts := tables(call.get("result"))) and self._first_sight(call_id, "result"):
                yield from self._result(call_id, parts[0], failed=call.get("status") == "error")

    def _copy(self, message: Table) -> Iterator[Content]:
        if message.get("type") == "user":
            yield from self._user(texts(message.get("content")))
        elif message.get("type") == "gemini":
            yield from self._say("assistant", _spoken(message))
        for part in tables(message.get("content")):
            if call := table(part.get("functionCall")):
                yield self._tools.call(string(call.get("id")), string(call.get("name")), call.get("args"), self._turn)
            elif response := table(part.get("functionResponse")):
                yield from self._result(string(response.get("id")), part, failed=False)

    def _result(self, call_id: str, part: Table, *, failed: bool) -> Iterator[Content]:
        response = table(table(part.get("functionResponse")).get("response"))
        text = string(response.get("output") or response.get("error"))
        yield ToolResult(
            call_id, failed or "error" in response or bool(_EXIT_CODE.search(text[-400:])), text, self._turn
        )
        if text.startswith(self._markers("skill")):
            body, name = between(text, "<instructions>", "</instructions>").strip(), between(text, '"', '"')
            yield Instructions("skill", "", body, "demand", self._turn, name)
        for marker in self._markers("discovered"):
            yield from self._files(text.partition(f"\n{marker}")[2], "demand")
        for marker in self._markers("hook"):
            if text.endswith("</hook_context>") and marker in text:
                yield HookContext("AfterTool", between(text[text.rindex(marker) :], ">", "</hook_context>"), self._turn)

    def _user(self, blocks: Sequence[str]) -> Iterator[Content]:
        typed = []
        for block in map(str.strip, blocks):
            if block.startswith(self._markers("trailer")):
                break
            while block.startswith(self._markers("hook")):
                context, _, block = block.partition(">")[2].partition("</hook_context>")
                block = block.strip()
                yield HookContext("", context, self._turn)
            if not block.startswith(self._injected):
                typed.append(block)
            elif files := self._files(block, "start"):
                self._standing = files
                yield from files
        text = "\n\n".join(typed).strip()
        if text.partition(" ")[0] not in self._markers("local_commands"):
            yield from self._say("user", text)

    def _files(self, text: str, timing: Timing) -> list[Instructions]:
        sections = (
            part.partition(" ---\n") for marker in self._markers("instructions") for part in text.split(marker)[1:]
        )
        return [
            Instructions("file", path, body.partition("\n--- End of Context from: ")[0], timing, self._turn)
            for path, _, body in sections
        ]


def _spoken(message: Table) -> str:
    content = message.get("content")
    return string(content) or joined([part for part in tables(content) if not part.get("thought")])
