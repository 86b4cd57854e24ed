"""Byte ranges of a file, and their size in the units that harnesses count in."""

import re
from collections.abc import Iterable
from typing import Literal

Range = tuple[int, int]
TextUnit = Literal["bytes", "characters", "lines"]

BOM = b"\xef\xbb\xbf"
CHARACTERS_PER_TOKEN = 4

_NOT_BLANK = re.compile(rb"\S")


def is_utf16(data: bytes) -> bool:
    """In whole or in part. Without a byte order mark, the sign is a NUL byte beside each ASCII character."""
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "replace").encode() == data


def is_blank(data: bytes, within: Range | None = None) -> bool:
    begin, end = within or (0, len(data))
    return _NOT_BLANK.search(data, max(begin, len(BOM)) if data.startswith(BOM) else begin, end) is None


def size(data: bytes, unit: TextUnit) -> int:
    """`characters` are UTF-16 units, which is what a JavaScript string's length counts."""
    if unit == "lines":
        return data.count(b"\n") + (data[-1:] not in b"\n")
    if unit == "bytes" or data.isascii():
        return len(data)
    return len(data.decode("utf-8", "replace").encode("utf-16-le")) // 2


def bytes_within(data: bytes, amount: int, unit: TextUnit) -> int:
    """The length of the longest beginning of `data` whose size is at most `amount`."""
    if amount <= 0:
        return 0
    if unit == "lines":
        lines = data.split(b"\n", amount)
        return len(data) - (len(lines[-1]) if len(lines) > amount else 0)
    if unit == "bytes" or data.isascii():
        return min(amount, len(data))
    text = data[: 4 * amount].decode("utf-8", "surrogateescape")[:amount]
    excess, end = len(text.encode("utf-16-le", "surrogatepass")) // 2 - amount, len(text)
    while excess > 0:
        end -= 1
        excess -= 1 + (text[end] > "\uffff")
    return len(text[:end].encode("utf-8", "surrogateescape"))


def merged(ranges: Iterable[Range]) -> list[Range]:
    """In order, without overlaps or empty ranges."""
    result: list[Range] = []
    for begin, end in sorted(ranges):
        if result and begin <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif begin < end:
            result.append((begin, end))
    return result


def without(whole: Range, holes: Iterable[Range]) -> list[Range]:
    begin, end = whole
    if not holes:
        return [whole] if begin < end else []
    pieces = []
    for hole_begin, hole_end in merged(holes):
        pieces.append((begin, min(hole_begin, end)))
        begin = max(begin, hole_end)
    return merged([*pieces, (begin, end)])


def line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def line_range(data: bytes, first: int, last: int) -> Range:
    """The bytes of the lines `first` to `last`, counted from 1."""
    return bytes_within(data, first - 1, "lines"), bytes_within(data, last, "lines")


def locate(data: bytes, value: str, begin: int = 0) -> Range | None:
    """Where a string that was parsed from `data` is written in it, whatever its escapes."""
    words = re.findall(r"[A-Za-z0-9]+", value)
    if (at := data.find(value.encode("utf-8", "replace"), begin)) >= 0:
        return at, at + len(value.encode("utf-8", "replace"))
    first, position = None, begin
    for word in words:
        if (at := data.find(word.encode(), position)) < 0:
            return None
        first, position = at if first is None else first, at + len(word)
    return None if first is None else (first, position)
