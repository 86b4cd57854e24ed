"""Opens a transcript of any harness, telling the format from the file's content."""

import importlib
import os
from collections.abc import Iterable
from itertools import islice

from outlast.base.errors import OutlastError
from outlast.base.files import StrPath
from outlast.transcripts.documents import read_document
from outlast.transcripts.lines import Table, is_sqlite, parse, read_lines, string
from outlast.transcripts.transcript import HEAD_LINES, Transcript, is_document, transcript_record

HARNESSES = ("claude-code", "codex-cli", "gemini-cli", "copilot-cli", "opencode", "cline", "aider", "cursor")


def open_transcript(path: StrPath, session_id: str | None = None, harness: str | None = None) -> Transcript:
    """A reader for `path`. `session_id` picks one where a store holds several; the default is the newest.

    Give `harness` to skip detection. A file that cannot be read or recognised raises OutlastError.
    """
    path = os.fspath(path)
    name = (harness or detect_harness(path)).replace("-", "_")
    module = importlib.import_module(f"outlast.transcripts.readers.{name}")
    reader: Transcript = module.Reader(path, session_id)
    return reader


def detect_harness(path: str) -> str:
    if is_sqlite(path):
        return "opencode"
    found: Iterable[str | None]
    if is_document(path):
        found = [_harness_of_record(read_document(path))]
    else:
        found = map(_harness_of_line, islice(read_lines(path), HEAD_LINES))
    if harness := next(filter(None, found), None):
        return harness
    raise OutlastError(f"{path}: {'' if os.path.getsize(path) else 'empty file, '}not a transcript of a known harness")


def _harness_of_line(line: bytes) -> str | None:
    if line.startswith(b"# "):
        return "aider" if line.decode("latin-1").startswith(*transcript_record("aider")["markers"]["session"]) else None
    return _harness_of_record(parse(line) or {})


def _harness_of_record(record: Table) -> str | None:
    kind = string(record.get("type"))
    keys = record.keys()
    if (kind and "payload" in keys) or "record_type" in keys:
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
