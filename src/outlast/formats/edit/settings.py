"""Sets, appends and removes values in a settings text and leaves the rest of it as it is.

Each function takes and returns text without a byte order mark. An edit is parsed again before it is
returned, and raises `EditError` unless exactly the requested value changed.
"""

import copy
import importlib
from typing import Any, Literal, Protocol, cast

from outlast.formats.edit.text import EditError, KeyPath

Syntax = Literal["json", "yaml", "toml"]


class _Editor(Protocol):
    def load(self, text: str) -> Any: ...
    def add(self, text: str, path: KeyPath, key: str | None, value: Any) -> str: ...
    def replace(self, text: str, path: KeyPath, value: Any) -> str: ...
    def remove(self, text: str, path: KeyPath) -> str: ...
    def is_bare(self, text: str, path: KeyPath) -> bool: ...


def load(text: str, syntax: Syntax) -> dict[str, Any]:
    """The settings as plain values. Text with nothing but comments is an empty table. Copy it to change it."""
    settings = _editor(syntax).load(text)
    if not isinstance(settings, dict):
        raise EditError("the top level is not a table of settings")
    return settings


def set_value(text: str, syntax: Syntax, path: KeyPath, value: Any) -> str:
    """Set a key, creating the tables above it. A value that is already there changes nothing."""
    expected = _unshared(load(text, syntax))
    depth, found = _descend(expected, path)
    if depth == len(path) and found == value and type(found) is type(value):
        return text
    for key in reversed(path[depth + 1 :] if isinstance(found, dict) else path[depth:]):
        value = {key: value}
    if depth < len(path) and isinstance(found, dict):
        found[path[depth]] = value
        return _checked(_editor(syntax).add(text, path[:depth], str(path[depth]), value), syntax, expected)
    if depth < len(path) and found is not None:
        raise EditError(f"'{_dotted(path[:depth])}' is not a table")
    _descend(expected, path[: depth - 1])[1][path[depth - 1]] = value
    return _checked(_editor(syntax).replace(text, path[:depth], value), syntax, expected)


def append(text: str, syntax: Syntax, path: KeyPath, item: Any) -> str:
    """Append to a list unless it has the item. A missing list is created; a lone string becomes a list."""
    expected = _unshared(load(text, syntax))
    depth, found = _descend(expected, path)
    if depth < len(path) or found is None:
        return set_value(text, syntax, path, [item])
    if isinstance(found, str) and isinstance(item, str):
        return text if found == item else set_value(text, syntax, path, [found, item])
    if not isinstance(found, list):
        raise EditError(f"'{_dotted(path)}' is not a list")
    if item in found:
        return text
    found.append(item)
    return _checked(_editor(syntax).add(text, path, None, item), syntax, expected)


def remove(text: str, syntax: Syntax, path: KeyPath, *, prune: bool = False) -> str:
    """Remove a key or an item, if it is there. `prune` also removes what that leaves empty and uncommented."""
    expected = _unshared(load(text, syntax))
    if _descend(expected, path)[0] < len(path):
        return text
    del _descend(expected, path[:-1])[1][path[-1]]
    text = _checked(_editor(syntax).remove(text, path), syntax, expected)
    if prune and len(path) > 1 and _editor(syntax).is_bare(text, path[:-1]):
        try:
            return remove(text, syntax, path[:-1], prune=True)
        except EditError:
            # An empty key that hides an earlier one of the same name has to stay.
            return text
    return text


def _editor(syntax: Syntax) -> _Editor:
    return cast(_Editor, importlib.import_module(f"outlast.formats.edit.{syntax}_text"))


def _unshared(value: Any) -> Any:
    """A copy in which a change to an anchor's value does not show through its aliases."""
    try:
        if isinstance(value, dict):
            return {key: _unshared(item) for key, item in value.items()}
        return [_unshared(item) for item in value] if isinstance(value, list) else copy.copy(value)
    except RecursionError as error:
        raise EditError("a value contains itself") from error


def _descend(value: Any, path: KeyPath) -> tuple[int, Any]:
    """How many keys of `path` exist, and the value that they lead to."""
    for depth, key in enumerate(path):
        in_list = isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value)
        if not in_list and not (isinstance(value, dict) and key in value):
            return depth, value
        value = value[key]
    return len(path), value


def _checked(text: str, syntax: Syntax, expected: dict[str, Any]) -> str:
    refusal = EditError("cannot be edited without changing other settings; edit it by hand")
    try:
        if load(text, syntax) == expected:
            return text
    except EditError as error:
        raise refusal from error
    raise refusal


def _dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))
