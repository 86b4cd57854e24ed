"""Exact values from tool output and commands, counted only once the agent has gone on to use them."""

import re
from collections import deque

from outlast.audit.detect.values import MAX_VALUE, error_line
from outlast.audit.items import Item
from outlast.base.redact import redact
from outlast.transcripts.events import Message, ToolCall, ToolResult

_RECENT_RESULTS = 6
_SEARCHED_CHARACTERS = 8000
_REMEMBERED_COMMANDS = 2000
_RUNS_OF_A_HABIT = 3
_STEPS_TO_USE_AN_ERROR = 4
_SHORTEST_COMMAND = 16
# What cannot be worked out again: hashes, generated ids, long numbers and addresses.
_OPAQUE = re.compile(
    r"https?://[^\s\"'`]+|(?<![\w./-])(?=[\w-]{0,40}\d{2})(?=(?:[a-zA-Z_-]*+\d){4})\w[\w-]{4,80}+(?![\w./-])"
)
_MAY_BE_OPAQUE = re.compile(r"[0-9:](?:\d[a-z]*+\d[a-z]*+\d|[a-z]++\d[a-z]*+\d|//)")
_NAME = re.compile(r"\b(?:[a-z]+_\w+|[a-z]+[A-Z]\w+|[A-Z]\w+(?:Error|Exception)|[A-Z]{1,3}\d{3,})")


class ToolValues:
    """The latest commands and their output, in which a value that the agent uses can be traced."""

    def __init__(self) -> None:
        self._results: deque[ToolResult] = deque(maxlen=_RECENT_RESULTS)
        self._running: dict[str, str] = {}
        self._runs: dict[str, int] = {}
        self._error: Item | None = None
        self._steps_left = 0

    def call(self, call: ToolCall) -> list[Item]:
        if call.kind != "shell":
            return []
        if len(self._running) >= _REMEMBERED_COMMANDS:
            self._running.clear()
        self._running[call.id] = call.command
        command = call.command[: MAX_VALUE * 2]
        errors = self._error_used_in(command)
        return errors + self._copied_into(command) if _MAY_BE_OPAQUE.search(command) else errors

    def result(self, result: ToolResult) -> list[Item]:
        command = self._running.pop(result.id, None)
        if command is None:
            return []
        self._results.append(result)
        if not result.failed:
            return self._habit(command.strip(), result.turn)
        if line := error_line(result.text):
            self._error, self._steps_left = Item("value", line, "tool", result.turn), _STEPS_TO_USE_AN_ERROR
        return []

    def said(self, message: Message) -> list[Item]:
        return self._error_used_in(message.text)

    def _error_used_in(self, text: str) -> list[Item]:
        if self._error is None or self._steps_left <= 0:
            return []
        self._steps_left -= 1
        if not any(name in text for name in _NAME.findall(self._error.text)):
            return []
        self._steps_left = 0
        return [self._error]

    def _copied_into(self, command: str) -> list[Item]:
        found = []
        for value in _OPAQUE.findall(command):
            sources = (result for result in self._results if result.text.find(value, 0, _SEARCHED_CHARACTERS) >= 0)
            if source := next((result for result in sources if _is_public(value, command, result.text)), None):
                found.append(Item("value", value, "tool", source.turn))
        return found

    def _habit(self, command: str, turn: int) -> list[Item]:
        """A command that has worked several times is how this project is built or tested."""
        if not _SHORTEST_COMMAND <= len(command) <= MAX_VALUE or "\n" in command or command.startswith("git "):
            return []
        if len(self._runs) >= _REMEMBERED_COMMANDS:
            self._runs.clear()
        self._runs[command] = self._runs.get(command, 0) + 1
        return [Item("value", command, "assistant", turn)] if self._runs[command] == _RUNS_OF_A_HABIT else []


def _is_public(value: str, command: str, output: str) -> bool:
    """Alone, a secret could no longer be recognised, so it is looked for among the words around it."""
    at = output.find(value)
    return value in redact(command) and value in redact(output[max(0, at - MAX_VALUE) : at + len(value) + MAX_VALUE])
