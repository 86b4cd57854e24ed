"""Tool calls in one vocabulary, whatever a harness names its tools and their arguments."""

import re
import shlex
from collections.abc import Mapping, Sequence

from outlast.base.values import Table, string, strings, tables
from outlast.transcripts.events import Todo, ToolCall, ToolKind
from outlast.transcripts.lines import parse

_PATH_KEYS = ("file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file")
_TODO_KEYS = ("content", "step", "description", "title")
_PATCHED_FILE = re.compile(r"\*\*\* (?<!.\*\*\* )(?:Add|Update|Delete) File: (.+)")
_SHELL_FLAGS = ("-c", "-lc", "-Command")


class Tools:
    """One harness's tools, from the `tools` table of its transcript record."""

    def __init__(self, names: Mapping[ToolKind, Sequence[str]]) -> None:
        self._kinds = {name: kind for kind, listed in names.items() for name in listed}

    def call(self, call_id: str, name: str, arguments: object, turn: int) -> ToolCall:
        kind = self._kinds.get(name, "other")
        if kind == "other":
            return ToolCall(call_id, kind, name, turn)
        given = _as_table(arguments)
        if kind == "shell":
            return ToolCall(call_id, kind, name, turn, command=_command(given))
        if kind == "skill":
            skill = string(given.get("skill") or given.get("name") or given.get("id") or given.get("command"))
            return ToolCall(call_id, kind, name, turn, command=skill)
        if kind == "todo":
            return ToolCall(call_id, kind, name, turn, todos=_todos(given.get("todos") or given.get("plan")))
        return ToolCall(call_id, kind, name, turn, _paths(given))


def todo(text: str, status: object) -> Todo:
    if status in ("completed", "done"):
        return Todo(text, "completed")
    if status in ("cancelled", "deleted"):
        return Todo(text, "cancelled")
    return Todo(text, "in_progress" if status == "in_progress" else "pending")


def _as_table(arguments: object) -> Table:
    if isinstance(arguments, str):
        return parse(arguments) or {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def _command(given: Table) -> str:
    command = given.get("command") or given.get("cmd")
    if isinstance(command, str):
        return command
    if words := strings(command):
        return words[2] if len(words) == 3 and words[1] in _SHELL_FLAGS else shlex.join(words)
    return "\n".join(strings(given.get("commands"))) or string(given.get("commands"))


def _paths(given: Table) -> tuple[str, ...]:
    for key in _PATH_KEYS:
        if path := string(given.get(key)):
            return (path,)
    if patch := string(given.get("input") or given.get("patchText") or given.get("patch")):
        return tuple(path.strip() for path in _PATCHED_FILE.findall(patch))
    listed = given.get("files") or given.get("file_paths") or given.get("paths")
    return tuple(filter(None, (*strings(listed), *(string(file.get("path")) for file in tables(listed)))))


def _todos(listed: object) -> tuple[Todo, ...]:
    if isinstance(listed, str):
        boxes = re.findall(r"^[ \t]*[-*] \[(.)\] (.+)", listed, re.MULTILINE)
        return tuple(todo(text.strip(), "done" if mark in "xX" else "") for mark, text in boxes)
    named = ((next(filter(None, map(item.get, _TODO_KEYS)), None), item) for item in tables(listed))
    return tuple(todo(text, item.get("status")) for text, item in named if isinstance(text, str))
