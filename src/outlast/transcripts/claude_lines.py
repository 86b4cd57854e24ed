"""Avoids parsing the bytes of a Claude Code transcript that no event needs, which are most of them.

Quotes inside a JSON string are escaped, so what a message says cannot match these patterns.
"""

import re

from outlast.transcripts.lines import Table, parse

_HEAD_BYTES = 700
_COPY = b',"toolUseResult":'
# How the copies of a file's, a command's and a search's output start. They hold no answers.
_BULKY_COPIES = (b'{"type":"', b'{"stdout":', b'{"filePath":', b'{"mode":')
_FIRST_BLOCK = b',"content":[{"'
_UNUSED = re.compile(
    rb'\{"type":"(?:api-request|file-history-snapshot"|last-prompt"|call-started"|tools-used"|cost-state")'
    rb'|\{"parentUuid":[^{]*+(?:(?<=,"type":"progress","data":)'
    rb'|\{"type":"(?:\w+_progress"|prompt_snapshot"|skill_listing"|\w+_delta"|edited_text_file"))'
)


def needed_part(line: bytes, tool_output: bool) -> Table | None:
    """An empty table if nothing is needed, or None if the whole line has to be parsed."""
    if not line.endswith((b"}\n", b"}\r\n")):
        return None
    if _UNUSED.match(line):
        return {}
    block = line.find(_FIRST_BLOCK, 0, _HEAD_BYTES) + len(_FIRST_BLOCK)
    if line.startswith((b'tool_use_id"', b'type":"tool_result"'), block):
        return _result(line, tool_output)
    if line.startswith(b'type":"thinking"', block) and line.find(b'"},{"', block) < 0:
        return {}
    return None


def _result(line: bytes, tool_output: bool) -> Table | None:
    """Tool output is stored twice. The second copy matters only when it holds the user's answers."""
    copy = line.find(_COPY)
    if copy < 0 or (not line.startswith(_BULKY_COPIES, copy + len(_COPY)) and line.find(b'"answers":', copy) >= 0):
        return None
    needed = tool_output or line.startswith(b'{"plan"', copy + len(_COPY))
    if not needed and line.find(b'"is_error":true', 0, copy) < 0 and line.find(b'},{"type":"text"', 0, copy) < 0:
        return {}
    record = parse(line[:copy] + b"}")
    return record if record and "uuid" in record and "type" in record else None
