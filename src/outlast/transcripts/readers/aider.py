"""Reads Aider's Markdown chat history, in which each run appends a session."""

import datetime
import functools
import os
import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.values import Table
from outlast.transcripts.events import Event, Instructions, SessionInfo, ToolCall, Usage
from outlast.transcripts.lines import decoded, read_lines
from outlast.transcripts.transcript import Transcript, transcript_record

_USER = "#### "
_OUTPUT = ">"
_VERSION = re.compile(r"> Aider v(\S+)")
_READ_ONLY = re.compile(r"Added (.+) to (?:the chat \(read-only\)|read-only files)\.")
_ADDED = re.compile(r"Added (.+) to the chat\.?")
_EDITED = re.compile(r"Applied edit to (.+)")
_RAN = re.compile(r"Running (.+)")
_TOKENS = re.compile(r"Tokens: (\d{1,9}(?:\.\d)?)(k?) sent")


class _Run(NamedTuple):
    id: str
    started: datetime.datetime
    lines: range


class AiderReader(Transcript):
    harness = "aider"

    @staticmethod
    def recognises(line: bytes, record: Table) -> bool:
        return line.startswith(transcript_record("aider")["markers"]["session"][0].encode())

    @functools.cached_property
    def _runs(self) -> list[_Run]:
        """Newest first."""
        marker = self._markers("session")[0].encode()
        starts: list[tuple[int, datetime.datetime]] = []
        end = 0
        for end, line in enumerate(read_lines(self.path), 1):
            if line.startswith(marker) and (started := _time(line[len(marker) :])):
                starts.append((end, started))
        stops = [*(start - 1 for start, _ in starts[1:]), end]
        runs = [
            _Run(f"aider-{started:%Y%m%d-%H%M%S}", started, range(start, stop))
            for (start, started), stop in zip(starts, stops, strict=False)
        ]
        return runs[::-1]

    @functools.cached_property
    def _run(self) -> _Run:
        for run in self._runs:
            if self._wanted_id in (None, run.id):
                return run
        raise OutlastError(f"{self.path}: holds no session" + (f" '{self._wanted_id}'" if self._wanted_id else ""))

    def siblings(self) -> list[tuple[str, float]]:
        # Only the newest session's last change is known.
        modified = os.path.getmtime(self.path)
        return [
            (run.id, min(modified - age, run.started.timestamp()) if age else modified)
            for age, run in enumerate(self._runs)
        ]

    def _lines(self) -> Iterator[str]:
        lines = islice(read_lines(self.path), self._run.lines.start, self._run.lines.stop)
        return (decoded(line).rstrip("\r\n") for line in lines)

    def _read_session(self) -> SessionInfo:
        version = next((found[1] for line in islice(self._lines(), 30) if (found := _VERSION.match(line))), "")
        folder = os.path.dirname(os.path.abspath(self.path))
        return SessionInfo(self.harness, self._run.id, version, folder, self._run.started.isoformat())

    def _read_events(self) -> Iterator[Event]:
        # Aider ends its own lines and the user's with two spaces, unless an editor has trimmed them since.
        ending = "  " if any(line.endswith("  ") for line in islice(self._lines(), 30)) else ""

        def prefix(line: str) -> str:
            return next((mark for mark in (_USER, _OUTPUT) if line.startswith(mark) and line.endswith(ending)), "")

        for mark, lines in groupby(self._lines(), prefix):
            if mark == _USER:
                yield from self._prompt("\n".join(line[len(mark) :].rstrip() for line in lines))
            elif mark == _OUTPUT:
                for line in lines:
                    yield from self._output(line[len(mark) :].strip())
            else:
                yield from self._say("assistant", "\n".join(lines))

    def _prompt(self, text: str) -> Iterator[Event]:
        if (question := self._after("prompt", text)) is not None:
            yield from self._say("user", question)
        elif text.startswith(("!", "/run ", "/test ")):
            command = text[1:] if text[0] == "!" else text.partition(" ")[2]
            yield ToolCall("", "shell", "run", self._turn, command=command.strip())
        elif not text.startswith("/") and text != "<blank>":
            yield from self._say("user", text)

    def _output(self, line: str) -> Iterator[Event]:
        if found := _READ_ONLY.fullmatch(line):
            yield Instructions("file", found[1], None, "start", self._turn)
        elif found := _ADDED.fullmatch(line):
            yield ToolCall("", "read", "add", self._turn, (found[1],))
        elif found := _EDITED.fullmatch(line):
            yield ToolCall("", "edit", "edit", self._turn, (found[1],))
        elif found := _RAN.fullmatch(line):
            yield ToolCall("", "shell", "run", self._turn, command=found[1])
        elif found := _TOKENS.match(line):
            yield Usage(round(float(found[1]) * (1000 if found[2] else 1)), 0)


def _time(text: bytes) -> datetime.datetime | None:
    try:
        started = datetime.datetime.fromisoformat(decoded(text).strip())
    except ValueError:
        return None
    return started if 1971 < started.year < 3000 else None
