"""What the three syntaxes share: key paths, the error, and a text's lines."""

from collections.abc import Sequence
from typing import Any

from outlast.base.errors import OutlastError
from outlast.formats.syntax import MalformedError, Syntax, parse

KeyPath = Sequence[str | int]


class EditError(OutlastError):
    """Text that cannot be parsed, or not edited safely. The caller adds the file's name."""


def load_table(text: str, syntax: Syntax) -> dict[Any, Any]:
    try:
        return parse(text, syntax)
    except MalformedError as error:
        place = f" at line {error.line}" if error.line > 1 and "line" not in str(error) else ""
        raise EditError(f"not valid {syntax.upper()}: {error}{place}") from error


def line_end(text: str) -> str:
    """The first line end in `text`, for new lines to match."""
    first = text.find("\n")
    return "\r\n" if first > 0 and text[first - 1] == "\r" else "\n"


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_stop(text: str, offset: int) -> int:
    """Where the line that holds `offset` stops, before its line end."""
    stop = text.find("\n", offset)
    if stop < 0:
        return len(text)
    return stop - 1 if stop > offset and text[stop - 1] == "\r" else stop


def indentation(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def starts_line(text: str, offset: int) -> bool:
    return not text[line_start(text, offset) : offset].strip(" \t")


def splice(text: str, start: int, stop: int, new: str = "") -> str:
    return text[:start] + new + text[stop:]
