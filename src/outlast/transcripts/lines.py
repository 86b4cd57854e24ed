"""Lines and JSON values from files that may be huge, half-written or saved in another encoding."""

import contextlib
import importlib
import io
import json
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, BinaryIO

from outlast.base.boundary import refuse_escape
from outlast.base.errors import OutlastError, cause
from outlast.base.files import decode, read_bytes
from outlast.base.values import Table, table, tables

MAX_LINE_BYTES = 64 * 1024 * 1024
MAX_DOCUMENT_BYTES = 256 * 1024 * 1024

LINE_ENDS = (b"}\n", b"}\r\n")
"""How a line that was written in full ends."""

_ZSTANDARD_HEADER = b"\x28\xb5\x2f\xfd"
_MOST_TORN_OBJECTS = 50
_FIRST_BLOCK_BYTES = 2048
_BLOCK_BYTES = 128 * 1024
_decode_json = json.JSONDecoder(strict=False).raw_decode


def read_lines(path: str) -> Iterator[bytes]:
    """Each line with its ending, without a byte order mark, and never as UTF-16."""
    return chain.from_iterable(map(io.BytesIO, _blocks(path)))


def _blocks(path: str) -> Iterator[bytes]:
    """Whole lines. Blocks start small, because most callers want only the first few."""
    refuse_escape(path)
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise OutlastError(f"{path}: not a regular file")
        with _opened(path) as stream:
            size = _FIRST_BLOCK_BYTES
            while block := stream.read(size):
                rest = stream.readline(MAX_LINE_BYTES + 1)
                if len(rest) > MAX_LINE_BYTES:
                    raise OutlastError(f"{path}: a line is over the limit of {MAX_LINE_BYTES:,} bytes")
                block += rest
                yield block.encode() if isinstance(block, str) else block
                size = min(size * 4, _BLOCK_BYTES)
    except OSError as error:
        raise OutlastError(f"{path}: {cause(error)}") from error


@contextlib.contextmanager
def _opened(path: str) -> Iterator[IO[Any]]:
    with open(path, "rb") as file:
        if not file.peek().startswith(_ZSTANDARD_HEADER):
            yield _without_mark(file)
            return
        zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
        try:
            yield zstd.open(file)
        except (zstd.ZstdError, EOFError) as error:
            raise OutlastError(f"{path}: compressed, and damaged or cut short: {error}") from error


def _without_mark(file: BinaryIO) -> IO[Any]:
    start = file.read(3)
    file.seek(3 if start == b"\xef\xbb\xbf" else 0)
    if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return io.TextIOWrapper(file, "utf-16", "replace", newline="\n")
    return file


def live_lines(lines: Iterator[bytes], abandoned: Iterable[range]) -> Iterator[bytes]:
    """The lines whose numbers, from 0, are in none of these ranges."""
    stretches: list[Iterator[bytes]] = []
    position = 0
    start = 0
    for dead in sorted(filter(None, abandoned), key=lambda dead: dead.start):
        if dead.start > start:
            stretches.append(islice(lines, start - position, dead.start - position))
            position = dead.start
        start = max(start, dead.stop)
    return chain(*stretches, islice(lines, start - position, None))


def decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return decode(line)


def parse(data: bytes | str) -> Table | None:
    """The JSON object in `data`, or None if it holds anything else."""
    source = decoded(data) if isinstance(data, bytes) else data
    if source[:1] != "{":
        source = source.lstrip("\ufeff \t\r\n")
    try:
        value, end = _decode_json(source)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and not source[end:].strip() else None


def last_record(line: bytes | str) -> Table | None:
    """The whole record that ends a damaged line. After a crash, a harness appends to the half-written one."""
    source = (decoded(line) if isinstance(line, bytes) else line).rstrip()
    start = failures = 0
    while (start := source.find('{"', start + 1)) > 0 and failures < _MOST_TORN_OBJECTS:
        try:
            value, end = _decode_json(source, start)
        except (ValueError, RecursionError):
            failures += 1
            continue
        if end == len(source):
            return table(value)
        start = end - 1
    return None


def is_document(path: str) -> bool:
    """Whether the file is one JSON object spread over many lines."""
    return next((line.strip() for line in read_lines(path) if line.strip()), b"") == b"{"


def read_document(path: str) -> Table:
    document = parse(decode(read_bytes(path, MAX_DOCUMENT_BYTES)))
    if document is None:
        raise OutlastError(f"{path}: not a complete JSON object")
    return document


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
