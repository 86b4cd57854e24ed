"""Front matter dialects: where it is in a file, what it says, and where each key's text lies."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from outlast.base.ranges import BOM, Range
from outlast.catalogue.kinds.content import FrontMatterDialect
from outlast.formats.syntax import MalformedError, OverLimitError, parse

MAX_FRONT_MATTER_BYTES = 256 * 1024

_OPENING = re.compile(rb"---[ \t]*+\r?\n")
_CLOSING = re.compile(rb"^---[ \t]*+(?:\r?\n|\Z)", re.MULTILINE)
# Below blank lines, comments, a title or a code fence at most.
_MEANT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?P<above>(?>(?:(?:<!--(?s:.){0,1000}?-->|[#`][^\r\n]{0,200})?[ \t]*+\r?\n){0,6}))"
    rb"---[ \t]*+\r?\n(?=[A-Za-z][\w-]{0,40}:)"
)
_TOP_LEVEL_LINE = re.compile(rb"^(?:([\w-]++)[ \t]*+:[ \t]*+|#)", re.MULTILINE)
_KEY_AND_VALUE = re.compile(r"^([\w-]++):[ \t]++(\S[^\r\n]*+)", re.MULTILINE)
_TROUBLESOME = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)
_LIST_ITEM = re.compile(r"^[ \t]*+-[ \t]++([^\r\n]++)", re.MULTILINE)
# Forms that YAML can only read one way, so that most projects never pay for importing its parser.
_PLAIN_ENTRY = re.compile(r"([A-Za-z][A-Za-z0-9_-]{0,40}+):(?: ++([^\n]*+))?\n((?>(?:  [^\n]*+\n)*))")
_PLAIN_STRING = re.compile(r"""([A-Za-z](?>(?:[^:#]++|:(?=[!-~]))*))|"([^"\\]*+)"|'([^']*+)'""")
_NOT_STRINGS = frozenset({"true", "false", "yes", "no", "on", "off", "null"})


class FrontMatter(NamedTuple):
    """A file's front matter. The body starts at `end`, and `ranges` has each top-level value's bytes."""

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
        return FrontMatter(closing.end(), {}, {}, OverLimitError(f"over {MAX_FRONT_MATTER_BYTES:,} bytes"))
    lines = list(_TOP_LEVEL_LINE.finditer(data, begin, end))
    stops = [*(line.start() for line in lines[1:]), end]
    ranges = {line[1].decode(): (line.end(), stop) for line, stop in zip(lines, stops, strict=False) if line[1]}
    if dialect == "lines":
        return FrontMatter(closing.end(), _by_lines(data, ranges), ranges)
    text = data[begin:end].decode("utf-8", "replace")
    if dialect == "yaml-colons-quoted" and data.startswith(BOM):
        dialect = "yaml"  # Its repair does not find front matter behind a byte order mark.
    if dialect == "yaml-repaired-lf":
        dialect = "yaml" if "\r\n" in text else "yaml-repaired"
    try:
        return FrontMatter(closing.end(), _parse(text, dialect), ranges)
    except MalformedError as error:
        if dialect == "yaml-lenient" and not isinstance(error, OverLimitError):
            return FrontMatter(closing.end(), _by_lines(data, ranges), ranges)
        salvaged = _KEY_AND_VALUE.findall(text) if dialect == "yaml-else-lines" else []
        values = {name: _as_written(value) for name, value in salvaged}
        return FrontMatter(closing.end(), values, ranges, type(error)(str(error), error.line + 1))


def why_unseen(data: bytes) -> str | None:
    """For a file in which no front matter was found: why what was meant as such does not count, if something was."""
    meant = _MEANT.match(data)
    if meant is None:
        return None
    if not _CLOSING.search(data, meant.end()):
        return None if meant["above"] else "is never closed with a line `---`"
    if meant["above"]:
        return f"starts on line {len(meant['above'].splitlines()) + 1}, where it must be the very first thing"
    return "is hidden by a byte order mark" if data.startswith(BOM) else None


def plain_values(text: str) -> dict[str, Any] | None:
    """What YAML makes of `text`, if it is plainly keys with strings, or with one level of lists or keys."""
    if not text.replace("\n", "").isprintable():
        return None
    values, position = {}, 0
    while position < len(text):
        entry = _PLAIN_ENTRY.match(text, position)
        if entry is None or entry[1].lower() in _NOT_STRINGS or bool(entry[2]) == bool(entry[3]):
            return None
        values[entry[1]] = value = _plain_string(entry[2]) if entry[2] else _plain_block(entry[3].splitlines())
        if value is None:
            return None
        position = entry.end()
    return values


def _plain_string(written: str) -> str | None:
    found = _PLAIN_STRING.fullmatch(written.rstrip(" "))
    if found is None or (found[1] or "").lower() in _NOT_STRINGS:
        return None
    return found[1] or found[2] or found[3] or ""


def _plain_block(lines: list[str]) -> object:
    if all(line.startswith("  - ") for line in lines):
        items = [_plain_string(line.removeprefix("  - ")) for line in lines]
        return None if None in items else items
    is_flat = not any(line.startswith("   ") for line in lines)
    return plain_values("".join(f"{line[2:]}\n" for line in lines)) if is_flat else None


def _parse(text: str, dialect: FrontMatterDialect) -> Mapping[Any, Any]:
    if (values := plain_values(text)) is not None:
        return values
    try:
        return parse(text, "yaml")
    except MalformedError:
        if dialect in ("yaml", "yaml-else-lines", "yaml-lenient"):
            raise

    def repaired(line: re.Match[str]) -> str:
        value = line[2].partition(" #")[0] if dialect == "yaml-prose-quoted" else line[2]
        quoted = f"{line[1]}: {json.dumps(value.rstrip(), ensure_ascii=False)}"
        return quoted if _needs_quotes(line, dialect) else line[0]

    spaced = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), text) if dialect == "yaml-repaired" else text
    return parse(_KEY_AND_VALUE.sub(repaired, spaced), "yaml")


def _needs_quotes(line: re.Match[str], dialect: FrontMatterDialect) -> bool:
    value = line[2].rstrip()
    if dialect != "yaml-repaired":
        odd_start = dialect == "yaml-prose-quoted" and value.startswith(("[", "{", "@", "`"))
        return odd_start or (":" in value and not value.startswith(("'", '"')))
    is_sound = (value[:1] == value[-1:] and value[:1] in "\"'") or _is_list(line[0])
    return not is_sound and _TROUBLESOME.search(value) is not None


def _is_list(line: str) -> bool:
    try:
        return all(isinstance(value, list) for value in parse(line, "yaml").values())
    except MalformedError:
        return False


def _by_lines(data: bytes, ranges: Mapping[str, Range]) -> dict[str, str | list[str]]:
    return {name: _as_written(data[a:b].decode("utf-8", "replace")) for name, (a, b) in ranges.items()}


def _as_written(value: str) -> str | list[str]:
    if items := _LIST_ITEM.findall(value):
        return [item.strip().strip("\"'") for item in items]
    value = value.strip()
    if value.startswith("[") and value.endswith("]"):
        return re.sub("[\"']", "", value[1:-1])
    return value.strip("\"'")
