"""The hooks that a table of settings holds, including those that were written in a shape that does not count."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from outlast.base.values import table

_EVENT_KEYS = ("event", "on", "trigger", "type", "name")


class Entry(NamedTuple):
    """One handler, in the `group` that has its matcher. `fault` says what is wrong with the shape around it."""

    event: str
    position: tuple[int, int]
    group: dict[Any, Any]
    handler: dict[Any, Any]
    fault: str | None


def entries_of(settings: dict[Any, Any], events: Container[str] = ()) -> Iterator[Entry]:
    """`events` are the names by which hooks are recognised outside the `hooks` table."""
    hooks = settings.get("hooks")
    yield from _by_event(table(hooks), None)
    for _, item in _tables(hooks) if isinstance(hooks, list) else ():
        event = next((item[key] for key in _EVENT_KEYS if isinstance(item.get(key), str)), "hook")
        yield from _by_event({event: [item]}, "`hooks` is a list, where it must be an object with a key for each event")
    unwrapped = {event: groups for event, groups in settings.items() if event in events}
    yield from _by_event(unwrapped, "the event is not inside a `hooks` object")


def _tables(value: object) -> list[tuple[int, dict[Any, Any]]]:
    """A command by itself stands for a handler."""
    items = ({"command": each} if isinstance(each, str) else each for each in _as_list(value))
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _by_event(events: dict[Any, Any], fault: str | None) -> Iterator[Entry]:
    """An event lists handlers, or groups of handlers under a matcher."""
    for event, groups in events.items():
        for group_index, group in _tables(groups):
            for index, handler in _tables(group.get("hooks", group)):
                own = None if isinstance(groups, list) else "the event does not hold a list"
                if any(
                    isinstance(each, str)
                    for each in (_as_list(groups)[group_index], _as_list(group.get("hooks"))[index])
                ):
                    own = "the command is a bare string, where it must be in an object"
                yield Entry(str(event), (group_index, index), group, handler, fault or own)
