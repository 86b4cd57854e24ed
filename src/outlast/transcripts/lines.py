"""Lines and JSON values from files that may be huge, half-written or saved in another encoding."""

import io
import json
import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, BinaryIO

from outlast.errors import OutlastError, cause
from outlast.files import decode

Table = dict[str, Any]

MAX_LINE_BYTES = 64 * 1024 * 1024

_BUFFER_BYTES = 256 * 1024
_decode_json = json.JSONDecoder(strict=False).raw_decode


def read_lines(path: str) -> Iterator[bytes]:
    """Each line with its ending, without a byte order mark, and never as UTF-16."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise OutlastError(f"{path}: not a regular file")
        with open(path, "rb", buffering=_BUFFER_BYTES) as file:
            for line in _without_mark(file):
                if len(line) > MAX_LINE_BYTES:
                    raise OutlastError(f"{path}: a line is over the limit of {MAX_LINE_BYTES:,} bytes")
                yield line
    except OSError as error:
        raise OutlastError(f"{path}: {cause(error)}") from error


def live_lines(path: str, abandoned: Iterable[range]) -> Iterator[bytes]:
    """The lines whose numbers, from 0, are in none of these ranges."""
    lines = read_lines(path)
    position = 0
    for dead in sorted(abandoned, key=lambda dead: dead.start):
        yield from islice(lines, max(0, dead.start - position))
        position = max(position, dead.start)
        deque(islice(lines, max(0, dead.stop - position)), maxlen=0)
        position = max(position, dead.stop)
    yield from lines


def is_sqlite(path: str) -> bool:
    return next(read_lines(path), b"").startswith(b"SQLite format 3\0")


def _without_mark(file: BinaryIO) -> Iterator[bytes]:
    start = file.read(3)
    file.seek(3 if start == b"\xef\xbb\xbf" else 0)
    if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
        text = io.TextIOWrapper(file, "utf-16", "replace", newline="\n")
        return map(str.encode, iter(partial(text.readline, MAX_LINE_BYTES + 1), ""))
    return iter(partial(file.readline, MAX_LINE_BYTES + 1), b"")


def decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return decode(line)


def parse(data: bytes | str) -> Table | None:
    """The JSON object in `data`, or None if it holds anything else."""
    source = (decoded(data) if isinstance(data, bytes) else data).lstrip("\ufeff \t\r\n")
    try:
        value, end = _decode_json(source)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and not source[end:].strip() else None


# A store's shape changes between releases. These read a value of another type as an empty one.


def table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Table]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def count(value: object) -> int:
    return value if isinstance(value, int) else 0


def texts(content: object) -> list[str]:
    """The text blocks of a message's content, which may also be one string."""
    if isinstance(content, str):
        return [content]
    return [block["text"] for block in tables(content) if isinstance(block.get("text"), str)]


def joined(content: object) -> str:
    return content if isinstance(content, str) else "\n".join(texts(content))


def between(text: str, opening: str, closing: str) -> str:
    """What follows the first `opening`, up to the next `closing`. Empty without an `opening`."""
    return text.partition(opening)[2].partition(closing)[0]
