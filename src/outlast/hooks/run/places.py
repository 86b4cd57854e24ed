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


def state_path(*names: str) -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.local/state"), "outlast", *names)


def expand(path: str, home_variables: list[dict[str, str]]) -> str:
    """A `~/` path, moved by the first of the harness's variables that is set and applies."""
    for variable in home_variables:
        value, replaced = os.environ.get(variable["name"]), variable["replaces"]
        if value and path.startswith(f"{replaced}/"):
            path = value + path[len(replaced) :]
            break
    return os.path.abspath(os.path.expanduser(path))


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
