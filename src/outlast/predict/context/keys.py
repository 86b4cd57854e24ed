"""Dotted keys into parsed settings: what they lead to, and whether that is of the type that a harness demands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from outlast.formats.globs import part_matcher

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string: put it in quotes"),
    "string-or-null": ((str, type(None)), "a string: put it in quotes"),
    "boolean": ((bool,), "true or false"),
    "number": ((int, float), "a number"),
    "list": ((list,), "a list"),
    "table": ((dict,), "an object"),
}


def follow(
    node: object, parts: Sequence[str], is_same: Callable[[str, object, str], bool]
) -> Iterator[tuple[Any, Any]]:
    """Each value at a key, with the table that holds it.

    A part may be `*` for any key or item, `~NAME` for the last key that matches NAME as a glob, or `FIELD=VALUE` for
    the items of a list, last first, where `is_same(FIELD, their value, VALUE)`. `=VALUE` gives the names in a table
    that have that value.
    """
    for child in _children(node, parts[0], is_same):
        if parts[1:]:
            yield from follow(child, parts[1:], is_same)
        elif child is not None:
            yield child, node


def _children(node: object, part: str, is_same: Callable[[str, object, str], bool]) -> list[object]:
    if isinstance(node, dict):
        if part.startswith("="):
            return [name for name, value in node.items() if is_same("", value, part[1:])]
        if part in node or not part.startswith(("*", "~")):
            return [node.get(part)]
        if part == "*":
            return list(node.values())
        return [value for name, value in node.items() if part_matcher(str(name))(part[1:])][-1:]
    if not isinstance(node, list):
        return [node] if part.startswith("~") else []
    field, equals, wanted = part.partition("=")
    if equals:
        return [item for item in reversed(node) if isinstance(item, dict) and is_same(field, item.get(field), wanted)]
    return node if part == "*" else []


def type_fault(table: Mapping[Any, Any], types: Mapping[str, Any]) -> str | None:
    """The first of a record's `types` that `table` breaks, as a clause."""
    faults = (fault for key, wanted in types.items() for fault in _faults(table, key.split("."), wanted, ""))
    return next(faults, None)


def _faults(node: object, parts: list[str], wanted: str | list[str], path: str) -> Iterator[str]:
    if not parts:
        if isinstance(wanted, list) and not (isinstance(node, str) and any(part_matcher(e)(node) for e in wanted)):
            yield f"`{path}` is not {'one of ' + ', '.join(wanted) if wanted else 'allowed'}"
        elif isinstance(wanted, str) and type(node) not in _TYPES[wanted][0]:
            yield f"`{path}` is not {_TYPES[wanted][1]}"
    elif isinstance(node, list) and parts[0] == "*":
        for index, item in enumerate(node):
            yield from _faults(item, parts[1:], wanted, f"{path}[{index}]")
    elif isinstance(node, dict):
        names = parts[0].strip("!").split("|")
        for name in [each for each in node if each not in names] if parts[0].startswith(("*", "!")) else names:
            inner = f"{path}.{name}".removeprefix(".")
            if name in node:
                yield from _faults(node[name], parts[1:], wanted, inner)
            elif parts[0].endswith("!"):
                yield f"`{inner}` is missing"
