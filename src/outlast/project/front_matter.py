"""Front matter dialects: where it is in a file, what it says, and where each key's text lies."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from outlast.catalogue.kinds.content import FrontMatterDialect
from outlast.project.syntax import MalformedError, parse
from outlast.project.text import BOM, Range

MAX_FRONT_MATTER_BYTES = 256 * 1024

_OPENING = re.compile(rb"---[ \t]*+\r?\n")
_CLOSING = re.compile(rb"^---[ \t]*+(?:\r?\n|\Z)", re.MULTILINE)
_TOP_LEVEL_LINE = re.compile(rb"^(?:([\w-]++)[ \t]*+:[ \t]*+|#)", re.MULTILINE)
_KEY_AND_VALUE = re.compile(r"^([\w-]++):[ \t]++(\S[^\r\n]*+)", re.MULTILINE)
_TROUBLESOME = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_LIST_ITEM = re.compile(r"^[ \t]*+-[ \t]++([^\r\n]++)", re.MULTILINE)
# A line that YAML can only read as a key with a string, so that most files need no YAML parser.
_PLAIN_LINE = re.compile(r"([A-Za-z][\w-]{3,40}+): ++([A-Za-z](?:[^:#\x00-\x1f\x7f-\x9f\u2028-\uffff]|:(?=[!-~]))*+)")
_NOT_STRINGS = frozenset({"true", "false", "yes", "no", "on", "off", "null"})


class FrontMatter(NamedTuple):
    """`end` is where the body starts, 0 without front matter. `ranges` has each top-level value's bytes."""

    end: int
    values: Mapping[Any, Any]
    ranges: Mapping[str, Range]
    error: MalformedError | None = None


NO_FRONT_MATTER = FrontMatter(0, {}, {})


def read_front_matter(data: bytes, dialect: FrontMatterDialect, *, skip_bom: bool = True) -> FrontMatter:
    opening = _OPENING.match(data, len(BOM) if skip_bom and data.startswith(BOM) else 0)
    closing = _CLOSING.search(data, opening.end()) if opening and dialect != "none" else None
    if opening is None or closing is None:
        return NO_FRONT_MATTER
    begin, end = opening.end(), closing.start()
    if end - begin > MAX_FRONT_MATTER_BYTES:
        return FrontMatter(closing.end(), {}, {}, MalformedError(f"over {MAX_FRONT_MATTER_BYTES:,} bytes"))
    lines = list(_TOP_LEVEL_LINE.finditer(data, begin, end))
    stops = [*(line.start() for line in lines[1:]), end]
    ranges = {line[1].decode(): (line.end(), stop) for line, stop in zip(lines, stops, strict=False) if line[1]}
    if dialect == "lines":
        values = {name: _as_written(data[a:b].decode("utf-8", "replace")) for name, (a, b) in ranges.items()}
        return FrontMatter(closing.end(), values, ranges)
    text = data[begin:end].decode("utf-8", "replace")
    try:
        return FrontMatter(closing.end(), _parse(text, repair=dialect == "yaml-repaired"), ranges)
    except MalformedError as error:
        salvaged = _KEY_AND_VALUE.findall(text) if dialect == "yaml-else-lines" else []
        values = {name: _as_written(value) for name, value in salvaged}
        return FrontMatter(closing.end(), values, ranges, MalformedError(str(error), error.line + 1))


def plain_values(text: str) -> dict[str, str] | None:
    """What YAML makes of `text`, if every line is plainly a key and a string."""
    values = {}
    for line in text.removesuffix("\n").split("\n"):
        found = _PLAIN_LINE.fullmatch(line)
        if found is None or not _NOT_STRINGS.isdisjoint((found[1].lower(), found[2].rstrip(" ").lower())):
            return None
        values[found[1]] = found[2].rstrip(" ")
    return values


def _parse(text: str, *, repair: bool) -> Mapping[Any, Any]:
    if (values := plain_values(text)) is not None:
        return values
    try:
        return parse(text, "yaml")
    except MalformedError:
        if not repair:
            raise
    return parse(_KEY_AND_VALUE.sub(_quoted, _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), text)), "yaml")


def _quoted(line: re.Match[str]) -> str:
    value = line[2].rstrip()
    is_sound = (value[0] == value[-1] and value[0] in "\"'") or value.rstrip("+-") in ("|", ">") or _is_list(line[0])
    return (
        line[0] if is_sound or not _TROUBLESOME.search(value) else f"{line[1]}: {json.dumps(value, ensure_ascii=False)}"
    )


def _is_list(line: str) -> bool:
    try:
        return all(isinstance(value, list) for value in parse(line, "yaml").values())
    except MalformedError:
        return False


def _as_written(value: str) -> str | list[str]:
    if items := _LIST_ITEM.findall(value):
        return [item.strip().strip("\"'") for item in items]
    value = value.strip()
    if value.startswith("[") and value.endswith("]"):
        return re.sub("[\"']", "", value[1:-1])
    return value.strip("\"'")
