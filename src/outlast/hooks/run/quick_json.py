"""Parses JSON without importing `json`, which brings in `re` and would be half of an idle hook's own cost."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    """What the scanner reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(data: bytes) -> Any:
    """Anything unusual goes to `json` itself, which raises ValueError or RecursionError."""
    try:
        from _json import make_scanner

        text = data.decode().strip(" \t\r\n")
        value, end = make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except (ImportError, AttributeError, ValueError, StopIteration, SystemError):
        pass
    import json

    return json.loads(data.decode(json.detect_encoding(data), "replace"))


def dumps(value: object) -> str:
    import json

    return json.dumps(value)
