"""VS Code stores a chat as a log of changes to one JSON value."""

from collections.abc import Iterable
from typing import Any

from outlast.base.values import Table, table

_START, _SET, _APPEND, _DELETE = range(4)


def replay(changes: Iterable[Table]) -> tuple[Table, int]:
    """The value after all the changes, and how many of them did not fit it."""
    chat: Table = {}
    misfits = 0
    for change in changes:
        if change.get("kind") == _START:
            chat = table(change.get("v"))
            continue
        try:
            _apply(chat, change)
        except (LookupError, TypeError, ValueError, AttributeError):
            misfits += 1
    return chat, misfits


def _apply(holder: Any, change: Table) -> None:
    *path, key = change["k"]
    for step in path:
        holder = holder[step]
    if change["kind"] == _SET:
        holder[key] = change.get("v")
    elif change["kind"] == _APPEND:
        # `i` cuts the list short first, as when the user edits an earlier prompt.
        items = holder[key] = holder.get(key) or []
        items[change.get("i", len(items)) :] = change.get("v") or []
    elif change["kind"] == _DELETE:
        holder.pop(key, None)
