"""Keeps what is worked out from the package's own files beside its bytecode, and on the same terms."""

import contextlib
import marshal
import os
import sys
import zlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from outlast.base.errors import OutlastError
from outlast.base.files import write_atomic

T = TypeVar("T")

_FOLDER = os.path.join(os.path.dirname(__file__), "__pycache__")
_SEAL_BYTES = 4


def fingerprint(paths: Iterable[str]) -> int:
    """Changes when one of these files does."""
    stamps = sorted(f"{path} {(status := os.stat(path)).st_size} {status.st_mtime_ns}" for path in paths)
    return zlib.crc32("\n".join(stamps).encode(errors="replace"))


def precomputed(
    file: str, sources: int, compute: Callable[[], T], dumps: Callable[[T], bytes], loads: Callable[[bytes], T]
) -> T:
    """From `file` if it is whole and has the fingerprint `sources`; else computed, and kept where that is allowed."""
    with contextlib.suppress(OSError), open(file, "rb") as stream:
        seal, content = stream.read(_SEAL_BYTES), stream.read()
        if seal == _seal(sources, content):
            return loads(content)
    value = compute()
    if os.access(os.path.dirname(os.path.dirname(file)), os.W_OK):
        content = dumps(value)
        with contextlib.suppress(OutlastError):
            write_atomic(file, _seal(sources, content) + content)
    return value


def _seal(sources: int, content: bytes) -> bytes:
    """Covers the content too, because damaged data can raise anything, or load."""
    return zlib.crc32(content, sources).to_bytes(_SEAL_BYTES)


def plain_table(source: str, parse: Callable[[str], dict[str, Any]], folder: str = _FOLDER) -> dict[str, Any]:
    """`parse(source)`, for a table without dates. Most runs then need not even import a parser."""
    name = "-".join(os.path.normpath(source).split(os.sep)[-2:])
    file = os.path.join(folder, f"{name}.{sys.implementation.cache_tag}.marshal")
    try:
        sources = fingerprint([source])
    except OSError:
        return parse(source)
    return precomputed(file, sources, lambda: parse(source), marshal.dumps, marshal.loads)
