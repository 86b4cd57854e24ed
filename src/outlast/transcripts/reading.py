"""Opens a transcript of any harness, telling the format from the file's content."""

import importlib
import os
from collections.abc import Iterator
from itertools import islice

from outlast.base.errors import OutlastError
from outlast.base.files import StrPath
from outlast.base.values import Table
from outlast.transcripts.lines import is_document, parse, read_document, read_lines
from outlast.transcripts.transcript import HEAD_LINES, Transcript

# Named, not imported: a hook needs only one of them. Detection tries them in this order.
_READERS = {
    "claude-code": "claude_code.reader:ClaudeCodeReader",
    "codex-cli": "codex_cli.reader:CodexReader",
    "gemini-cli": "gemini_cli.reader:GeminiReader",
    "copilot-cli": "copilot_cli:CopilotCliReader",
    "copilot-vscode": "copilot_vscode.reader:CopilotVsCodeReader",
    "pi": "pi:PiReader",
    "kimi-code": "kimi_code:KimiCodeReader",
    "mistral-vibe": "mistral_vibe.reader:MistralVibeReader",
    "opencode": "opencode.reader:OpenCodeReader",
    "cline": "cline:ClineReader",
    "aider": "aider:AiderReader",
    "cursor": "cursor:CursorReader",
}
HARNESSES = tuple(_READERS)


def open_transcript(path: StrPath, session_id: str | None = None, harness: str | None = None) -> Transcript:
    """A reader for `path`. `session_id` picks one where a store holds several; the default is the newest.

    Give `harness` to skip detection. A file that cannot be read or recognised raises OutlastError.
    """
    path = os.fspath(path)
    return _reader(harness or detect_harness(path))(path, session_id)


def detect_harness(path: str) -> str:
    for line, record in _first_lines(path):
        if harness := next((name for name in HARNESSES if _reader(name).recognises(line, record)), None):
            return harness
    raise OutlastError(f"{path}: {'' if os.path.getsize(path) else 'empty file, '}not a transcript of a known harness")


def _first_lines(path: str) -> Iterator[tuple[bytes, Table]]:
    if is_document(path):
        return iter([(b"", read_document(path))])
    return ((line, parse(line) or {}) for line in islice(read_lines(path), HEAD_LINES))


def _reader(harness: str) -> type[Transcript]:
    module, name = _READERS[harness].split(":")
    reader: type[Transcript] = getattr(importlib.import_module(f"outlast.transcripts.readers.{module}"), name)
    return reader
