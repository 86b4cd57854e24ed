"""Splices JSON with comments, copying the indentation, line ends and comma style that it finds."""

import json
import re
from typing import Any

from outlast.formats.edit.json_tree import Member, Node, parse
from outlast.formats.edit.text import KeyPath, indentation, line_end, line_start, line_stop, splice, starts_line

_SURROGATE = re.compile("[\ud800-\udfff]")


def load(text: str) -> Any:
    root = parse(text)
    return {} if root is None else root.value


def add(text: str, path: KeyPath, key: str | None, value: Any) -> str:
    """Add a last member to the object at `path` or, without a key, a last item to the array there."""
    if parse(text) is None:
        newline = line_end(text)
        text += (newline if text and not text.endswith("\n") else "") + "{}" + newline
    root, parent = _root(text), _find(text, path)
    label = "" if key is None else f"{_dump(key)}: "
    if _is_one_line(text, root, parent):
        if not parent.members:
            return splice(text, parent.start + 1, parent.start + 1, label + _dump(value))
        stop = parent.members[-1].node.stop
        return splice(text, stop, stop, f", {label}{_dump(value)}")
    return _add_line(text, parent, label + _dump(value, _step(text, root)), _step(text, root))


def replace(text: str, path: KeyPath, value: Any) -> str:
    node = _find(text, path)
    spread = "\n" in text[node.start : node.stop]
    new = _dump(value, _step(text, _root(text)) if spread else None)
    return splice(text, node.start, node.stop, new.replace("\n", line_end(text) + indentation(text, node.start)))


def remove(text: str, path: KeyPath) -> str:
    parent = _find(text, path[:-1])
    member = _member(parent, path[-1])
    before = parent.members[-2] if member is parent.members[-1] and len(parent.members) > 1 else None
    shorter = text if member.comma is None else splice(text, member.comma, member.comma + 1)
    shorter = splice(shorter, *_extent(shorter, member, first=member is parent.members[0]))
    if before and before.comma is not None and member.comma is None:
        shorter = splice(shorter, before.comma, before.comma + 1)
    closer = parent.stop - 1 - (len(text) - len(shorter))
    return shorter if shorter[parent.start + 1 : closer].strip() else splice(shorter, parent.start + 1, closer)


def is_bare(text: str, path: KeyPath) -> bool:
    node = _find(text, path)
    return isinstance(node.value, dict | list) and not text[node.start + 1 : node.stop - 1].strip()


def _root(text: str) -> Node:
    root = parse(text)
    assert root is not None
    return root


def _find(text: str, path: KeyPath) -> Node:
    node = _root(text)
    for key in path:
        node = _member(node, key).node
    return node


def _member(parent: Node, key: str | int) -> Member:
    """Of repeated keys the last counts, as in every harness's parser."""
    return next(member for member in reversed(parent.members) if member.key == key)


def _dump(value: Any, step: str | None = None) -> str:
    dumped = json.dumps(value, indent=step, ensure_ascii=False)
    return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", dumped)


def _step(text: str, root: Node) -> str:
    """One level of indentation."""
    own_lines = (member.start for member in root.members if starts_line(text, member.start))
    return next((indentation(text, start) for start in own_lines), "") or "  "


def _is_one_line(text: str, root: Node, parent: Node) -> bool:
    if parent.members:
        return not starts_line(text, parent.members[-1].start)
    return bool(root.members) and "\n" not in text[root.start : root.stop]


def _add_line(text: str, parent: Node, member: str, step: str) -> str:
    """Put `member` on a line of its own, after any comments that end the container."""
    newline, outer = line_end(text), indentation(text, parent.start)
    last = parent.members[-1] if parent.members else None
    lead = newline + (indentation(text, last.start) if last else outer + step)
    new = lead + member.replace("\n", lead) + ("," if last and last.comma is not None else "")
    closer = parent.stop - 1
    at = min(line_stop(text, len(text[:closer].rstrip(" \t\r\n"))), closer)
    text = splice(text, at, at, new + (newline + outer if at == closer and not last else ""))
    return splice(text, last.node.stop, last.node.stop, ",") if last and last.comma is None else text


def _extent(text: str, member: Member, *, first: bool) -> tuple[int, int]:
    """A member whose comma is gone, with the white space that only it needs."""
    start, stop = member.start, member.node.stop
    rest = text[stop : line_stop(text, stop)]
    if starts_line(text, start) and not rest.strip():
        return line_start(text, start), text.index("\n", stop) + 1
    if first or starts_line(text, start):
        return start, stop + len(rest) - len(rest.lstrip(" "))
    return len(text[:start].rstrip(" ")), stop
