"""Avoids parsing the bytes of a Claude Code transcript that no event needs, which are most of them.

Quotes inside a JSON string are escaped, so what a message says cannot match these patterns.
"""

import re

from outlast.base.values import Table
from outlast.transcripts.lines import LINE_ENDS, parse

# How the first object inside a record starts.
REPLY = (b'{"model":"', b'{"id":"msg')
RESULT = tuple(b'{"role":"user","content":[{"' + key for key in (b'tool_use_id"', b'type":"tool_result"'))
PROGRESS = (
    b'{"type":"hook_progress"',
    b'{"type":"bash_progress"',
    b'{"type":"agent_progress"',
    b'{"message":{"type":"',
)

UNREAD: Table = {}
"""The answer for a line that gives no event, but that a compaction may name among those it keeps."""

_RECORD = b'{"parentUuid":'
_COPY = b',"toolUseResult":'
# How the copies of a file's, a search's and a command's output start. They hold no answers.
_FILE_COPIES = (b'{"type":"', b'{"filePath":', b'{"mode":')
_BULKY_COPIES = (*_FILE_COPIES, b'{"stdout":')
_END_OF_A_TURN, _TIMING = b'"subtype":"stop_hook_summary"', b'"subtype":"turn_duration"'
_THINKING = b'[{"type":"thinking"'
_UUID = re.compile(rb',"uuid":"([^"\\]*+)"')
_UNUSED = re.compile(
    rb'\{"type":"(?:api-request|file-history-snapshot"|last-prompt"|call-started"|tools-used"|cost-state")'
    rb'|\{"parentUuid":[^{]*+(?:(?<=,"type":"progress","data":)'
    rb'|\{"type":"(?:\w+_progress"|prompt_snapshot"|skill_listing"|\w+_delta"|edited_text_file"))'
)


def needed_part(line: bytes, tool_output: bool, file_output: bool = True) -> Table | None:
    """An empty table if nothing is needed, or None if the whole line has to be parsed."""
    part = _by_opening(line, tool_output, file_output) if line.endswith(LINE_ENDS) else None
    # After a crash, the next record goes on the half-written line. Parsing it whole recovers that record.
    return None if part is None or line.find(_RECORD, 1) >= 0 else part


def _by_opening(line: bytes, tool_output: bool, file_output: bool) -> Table | None:
    inner = line.find(b"{", 1)
    if line.startswith(REPLY, inner):
        content = line.find(b"[", inner)
        return UNREAD if line.startswith(_THINKING, content) and line.find(b'"},{"', content) < 0 else None
    if line.startswith(RESULT, inner):
        return _result(line, tool_output, file_output)
    if line.startswith(PROGRESS, inner) or _UNUSED.match(line):
        return {}
    return UNREAD if line.find(_END_OF_A_TURN, 0, inner) > 0 or line.find(_TIMING, 0, inner) > 0 else None


def uuid_of(line: bytes) -> str:
    found = _UUID.search(line)
    return found[1].decode(errors="replace") if found else ""


def is_sidechain(line: bytes) -> bool:
    return line.find(b'"isSidechain":true', 0, line.find(b"{", 1)) >= 0


def _result(line: bytes, tool_output: bool, file_output: bool) -> Table | None:
    """Tool output is stored twice. The second copy matters only when it holds the user's answers."""
    end = line.find(_COPY)
    copy = end + len(_COPY)
    if end < 0 or (not line.startswith(_BULKY_COPIES, copy) and line.find(b'"answers":', copy) >= 0):
        return None
    if line.startswith(_FILE_COPIES, copy):
        needed = tool_output and file_output
    else:
        needed = tool_output or line.startswith(b'{"plan"', copy) or line.find(b'"is_error":true', 0, end) >= 0
    if not needed and line.find(b'},{"type":"text"', 0, end) < 0:
        return UNREAD
    record = parse(line[:end] + b"}")
    return record if record and "uuid" in record and "type" in record else None
