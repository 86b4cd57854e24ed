"""Dotted keys into parsed settings: what they lead to, and whether that is of the type that a harness demands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from outlast.formats.globs import part_matcher

_MOST_NAMED = 10
_HINTS: dict[type, str] = {list: ": give one value, in quotes if it starts with a bracket", dict: ""}
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "null": ((type(None),), "null"),
    "boolean": ((bool,), "a boolean"),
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
        if fault := _value_fault(node, wanted):
            yield f"`{path}` {fault}"
    elif isinstance(node, list) and parts[0] == "*":
        for index, item in enumerate(node):
            yield from _faults(item, parts[1:], wanted, f"{path}[{index}]")
    elif isinstance(node, dict):
        names = parts[0].strip("!").split("|")
        for name in [each for each in node if each not in names] if parts[0].startswith(("*", "!")) else names:
            inner = f"{path}.{name}".removeprefix(".")
            if name in node and parts[0].startswith("!") and not (wanted or parts[1:]):
                yield f"`{inner}` is not allowed: the keys are {_some(names)}"
            elif name in node:
                yield from _faults(node[name], parts[1:], wanted, inner)
            elif parts[0].endswith("!") and node.keys().isdisjoint(names):
                yield f"`{inner}` is missing"


def _value_fault(value: object, wanted: str | list[str]) -> str | None:
    if isinstance(wanted, str):
        names = wanted.split("-or-")
        if any(type(value) in _TYPES[name][0] for name in names):
            return None
        hint = "" if set(names) - {"null"} != {"string"} else _HINTS.get(type(value), ": put it in quotes")
        actual = next((f"{words}, " for kinds, words in _TYPES.values() if type(value) in kinds), "")
        return f"is {actual}not {' or '.join(_TYPES[name][1] for name in names if name != 'null')}{hint}"
    if not wanted:
        return "is not allowed"
    value = str(value).lower() if isinstance(value, bool) else value
    allowed = [glob for glob in wanted if not glob.startswith("!")]
    if allowed and not (isinstance(value, str) and any(part_matcher(glob)(value) for glob in allowed)):
        return f"is not one of {_some(allowed)}"
    refused = (glob[1:] for glob in wanted if glob.startswith("!") and part_matcher(glob[1:])(str(value)))
    return next((f"may not be of the form `{glob}`" for glob in refused), None)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (" and others" if names[_MOST_NAMED:] else "")
