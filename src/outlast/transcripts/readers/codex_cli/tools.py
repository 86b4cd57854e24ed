"""Codex's tool calls. It reads files through the shell, and some models call tools from a script."""

import re
import shlex

from outlast.base.values import Table, string, table
from outlast.transcripts.events import ToolCall, ToolResult
from outlast.transcripts.lines import parse
from outlast.transcripts.tools import Tools

_SCRIPTED_COMMAND = re.compile(r"""(?s)\bcmd["']?:\s*+(["'`])((?:(?!\1)[^\\]|\\.)*)\1""")
_ESCAPED_QUOTE = re.compile(r"""\\(['`$])|(\\.)|(")""")
_SCRIPTED_PATCH = re.compile(r"\*\*\* (?:Add|Update|Delete) File: ((?:[^\\\n\"`]|\\\\)+)")
_PLAIN_READ = re.compile(
    r"(?:cat|nl -ba|(?:head|tail)(?: -n ?\+?\d+| -\d+)?|sed -n ['\"]?[\d,;$]+p['\"]?)"
    r" ([^|&;<>$`*\n]++)(?:\| ?sed -n \S+)?"
)
_EXIT_CODE = re.compile(r"\n(?:Process exited with code|Exit code:) (-?\d+)")
_FAILURE = re.compile(r"[\w/ ]{1,40} failed\b|aborted")
_SCRIPTED_FAILURE = re.compile(r'"exit_code":-?[1-9]')
_HEADER_CHARACTERS = 4000


def tool_call(tools: Tools, item: Table, turn: int) -> ToolCall:
    call_id, name = string(item.get("call_id")), string(item.get("name")) or "local_shell"
    call = tools.call(call_id, name, item.get("arguments") or item.get("input") or item.get("action"), turn)
    if call.kind == "other" and (script := string(item.get("input"))):
        call = _scripted(call, script)
    if call.kind == "shell" and (paths := _read_paths(call.command)):
        return call._replace(kind="read", paths=paths)
    return call


def _scripted(call: ToolCall, script: str) -> ToolCall:
    if patched := _SCRIPTED_PATCH.findall(script):
        return call._replace(kind="edit", paths=tuple(patched))
    command = "\n".join(_unescaped(text) for _, text in _SCRIPTED_COMMAND.findall(script)).strip()
    return call._replace(kind="shell", command=command) if command else call


def _unescaped(literal: str) -> str:
    """The value of a JavaScript string, whichever quotes it had."""
    as_json = _ESCAPED_QUOTE.sub(lambda found: found[1] or found[2] or '\\"', literal)
    return string(table(parse(f'{{"text":"{as_json}"}}')).get("text")) or literal


def scripted_command(tools: Tools, item: Table, turn: int) -> tuple[ToolCall, ToolResult]:
    """A command that a script ran. Only this record has its exit code: the script completes all the same."""
    call = tool_call(tools, {"call_id": item.get("id"), "name": "shell", "arguments": item}, turn)
    failed = item.get("status") != "completed" or bool(item.get("exit_code"))
    return call, ToolResult(call.id, failed, string(item.get("aggregated_output")), turn)


def _read_paths(command: str) -> tuple[str, ...]:
    if not (found := _PLAIN_READ.fullmatch(command)):
        return ()
    try:
        words = shlex.split(found[1]) if "'" in found[1] or '"' in found[1] or "\\ " in found[1] else found[1].split()
    except ValueError:
        return ()
    return tuple(word for word in words if not word.startswith("-"))


def tool_output(output: str) -> tuple[bool, str]:
    """Whether the call failed, and its output without the header that reports that."""
    if output.startswith('{"output"') and (wrapped := parse(output)):
        return bool(table(wrapped.get("metadata")).get("exit_code")), string(wrapped.get("output"))
    end = output.find("\nOutput:\n", 0, _HEADER_CHARACTERS)
    header, text = (output[:end], output[end + len("\nOutput:\n") :]) if end >= 0 else (output[:200], output)
    if code := _EXIT_CODE.search(f"\n{header}"):
        return code[1] != "0", text
    return bool(_FAILURE.match(header) or (header.startswith("Script") and _SCRIPTED_FAILURE.search(text))), text
