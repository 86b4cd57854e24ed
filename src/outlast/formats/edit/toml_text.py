"""Edits TOML through tomlkit, which keeps comments and layout."""

from collections.abc import Callable
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from outlast.formats.edit.text import EditError, KeyPath, load_table


def load(text: str) -> Any:
    return load_table(text, "toml")


def add(text: str, path: KeyPath, key: str | None, value: Any) -> str:
    """Add a key to the table at `path` or, without a key, a last item to the array there."""
    if key is None:
        return _edit(text, path, lambda parent: parent.append(value))
    return replace(text, [*path, key], value)


def replace(text: str, path: KeyPath, value: Any) -> str:
    return _edit(text, path[:-1], lambda parent: parent.__setitem__(path[-1], value))


def remove(text: str, path: KeyPath) -> str:
    return _edit(text, path[:-1], lambda parent: parent.__delitem__(path[-1]))


def is_bare(text: str, path: KeyPath) -> bool:
    node = _find(tomlkit.parse(text), path)
    return isinstance(node, dict | list) and not node and "#" not in tomlkit.item(node).as_string()


def _find(node: Any, path: KeyPath) -> Any:
    for key in path:
        node = node[key]
    return node


def _edit(text: str, path: KeyPath, change: Callable[[Any], object]) -> str:
    # tomlkit ends new lines with LF whatever the file uses.
    only_crlf = 0 < text.count("\n") == text.count("\r\n")
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n") if only_crlf else text)
        change(_find(document, path))
    except (TOMLKitError, ValueError) as error:
        raise EditError(f"cannot be edited: {error}") from error
    edited = document.as_string()
    return edited.replace("\n", "\r\n") if only_crlf else edited
