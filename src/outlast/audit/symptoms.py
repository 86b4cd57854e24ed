"""Work that the agent did again after a compaction, because it no longer remembered doing it."""

import posixpath
from typing import Literal, NamedTuple

from outlast.transcripts.events import Content, ToolCall, ToolResult

_REMEMBERED = 5000


class Symptom(NamedTuple):
    kind: Literal["file-read-again", "failed-command-retried"]
    text: str
    turn: int


class Symptoms:
    """The search for repeated work. It compares each stretch between compactions with the one before it."""

    def __init__(self) -> None:
        self._found: list[Symptom] = []
        self._running: dict[str, str] = {}
        self._read: set[str] = set()
        self._failed: set[str] = set()
        self._read_before: set[str] = set()
        self._failed_before: set[str] = set()

    def compacted(self, retained: tuple[Content, ...]) -> list[Symptom]:
        """Starts a new stretch. The list that is returned fills as the stretch goes on."""
        calls = [event for event in retained if isinstance(event, ToolCall)]
        self._read_before = self._read - {_normal(path) for call in calls for path in call.paths}
        self._failed_before = self._failed - {call.command.strip() for call in calls}
        self._read, self._failed, self._found = set(), set(), []
        return self._found

    def call(self, call: ToolCall) -> None:
        if call.kind == "read":
            for path in map(_normal, call.paths):
                if path in self._read_before:
                    self._read_before.remove(path)
                    self._found.append(Symptom("file-read-again", path, call.turn))
                if len(self._read) < _REMEMBERED:
                    self._read.add(path)
        elif call.kind == "edit":
            # After a change, reading that file again or rerunning a failed test is the right thing to do.
            self._read_before.difference_update(map(_normal, call.paths))
            self._failed.clear()
            self._failed_before.clear()
        elif call.kind == "shell":
            if len(self._running) >= _REMEMBERED:
                self._running.clear()
            self._running[call.id] = command = call.command.strip()
            if command in self._failed_before:
                self._failed_before.remove(command)
                self._found.append(Symptom("failed-command-retried", command, call.turn))

    def result(self, result: ToolResult) -> None:
        command = self._running.pop(result.id, None)
        if command and result.failed and len(self._failed) < _REMEMBERED:
            self._failed.add(command)
        elif command:
            self._failed.discard(command)


def _normal(path: str) -> str:
    return posixpath.normpath(path)
