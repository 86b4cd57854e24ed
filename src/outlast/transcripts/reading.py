"""Opens a transcript of any harness, telling the format from the file's content."""

import importlib
import os

from outlast.errors import OutlastError
from outlast.files import StrPath
from outlast.transcripts.lines import Table, parse, read_lines, string
from outlast.transcripts.transcript import HEAD_LINES, Transcript, transcript_record

HARNESSES = ("claude-code", "codex-cli", "gemini-cli", "copilot-cli", "opencode", "cline", "aider", "cursor")

_SQLITE_HEADER = b"SQLite format 3\0"


def open_transcript(path: StrPath, session_id: str | None = None, harness: str | None = None) -> Transcript:
    """A reader for `path`. `session_id` picks one where a store holds several; the default is the newest.

    Give `harness` to skip detection. A file that cannot be read or recognised raises OutlastError.
    """
    path = os.fspath(path)
    module = importlib.import_module(f"outlast.transcripts.{(harness or detect_harness(path)).replace('-', '_')}")
    reader: Transcript = module.Reader(path, session_id)
    return reader


def detect_harness(path: str) -> str:
    empty = True
    for _, line in zip(range(HEAD_LINES), read_lines(path), strict=False):
        if empty and line.startswith(_SQLITE_HEADER):
            return "opencode"
        if harness := _harness_of_line(line, path, first=empty):
            return harness
        empty = empty and not line.strip()
    raise OutlastError(f"{path}: {'empty file, ' if empty else ''}not a transcript of a known harness")


def _harness_of_line(line: bytes, path: str, *, first: bool) -> str | None:
    if first and line.strip() == b"{":
        from outlast.transcripts.documents import read_document

        return _harness_of_record(read_document(path))
    if record := parse(line):
        return _harness_of_record(record)
    if line.startswith(b"# ") and line.decode("latin-1").startswith(*transcript_record("aider")["markers"]["session"]):
        return "aider"
    return None


def _harness_of_record(record: Table) -> str | None:
    kind = string(record.get("type"))
    keys = record.keys()
    if kind and "payload" in keys:
        return "codex-cli"
    if "." in kind and "data" in keys:
        return "copilot-cli"
    if "$set" in keys or {"sessionId", "projectHash"} <= keys or (kind == "gemini" and "content" in keys):
        return "gemini-cli"
    if {"info", "messages"} <= keys:
        return "opencode"
    if "messages_path" in keys or ("messages" in keys and keys & {"source_message_count", "system_prompt", "origin"}):
        return "cline"
    if (kind in ("user", "assistant") and "message" in keys) or (kind and keys & {"parentUuid", "leafUuid"}):
        return "claude-code"
    if not kind and record.get("role") in ("user", "assistant") and "message" in keys:
        return "cursor"
    return None
