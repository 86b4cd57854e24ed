"""Where hooks keep their own small files, and reading and writing them."""

from __future__ import annotations

import json
import os

from outlast.base.files import write_atomic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT_VERSION = 1
PRIVATE = 0o600


def load(path: str) -> dict[str, Any]:
    """One of our own small files. Missing, damaged or of another format version, it is as good as empty."""
    try:
        with open(path, "rb") as file:
            stored = json.loads(file.read())
    except (OSError, ValueError):
        return {}
    return stored if isinstance(stored, dict) and stored.get("format_version") == FORMAT_VERSION else {}


def save(path: str, content: dict[str, Any]) -> None:
    write_atomic(path, json.dumps({**content, "format_version": FORMAT_VERSION}), mode=PRIVATE)


def stamp(path: str) -> str:
    """Changes when the file does; empty while there is none."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_mtime_ns}:{status.st_size}"
