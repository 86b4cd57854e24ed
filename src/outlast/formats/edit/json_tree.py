"""Parses JSON with comments and trailing commas into nodes that know where they stand."""

import functools
import json
import re
from typing import Any

import attrs

from outlast.formats.edit.text import EditError
from outlast.formats.syntax import MAX_NESTING

_TRIVIA = re.compile(r"(?:[ \t\r\n]++|//[^\r\n]*+|/\*(?s:.*?)\*/)*")
_SCALAR = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"|-?[0-9][0-9.eE+-]*+|true|false|null')
_CLOSERS = {"{": "}", "[": "]"}


@attrs.frozen
class Node:
    """A JSON value and where it stands in the text."""

    value: Any
    start: int
    stop: int
    members: tuple["Member", ...] = ()


@attrs.frozen
class Member:
    """An object's key with its value, or an array's item."""

    key: str | int
    start: int
    node: Node
    comma: int | None


# One edit looks at the same text several times.
@functools.lru_cache(maxsize=8)
def parse(text: str) -> Node | None:
    """The root, or None when there is nothing but comments and white space. Its values are shared: change none."""
    start = _skip(text, 0)
    if start == len(text):
        return None
    root = _node(text, start, 0)
    rest = _skip(text, root.stop)
    if rest != len(text):
        raise _invalid(text, rest, "expected the end of the file")
    return root


def _skip(text: str, offset: int) -> int:
    trivia = _TRIVIA.match(text, offset)
    return trivia.end() if trivia else offset


def _invalid(text: str, offset: int, problem: str) -> EditError:
    line = text.count("\n", 0, offset) + 1
    return EditError(f"not valid JSON: {problem} at line {line}")


def _node(text: str, start: int, depth: int) -> Node:
    if text[start : start + 1] not in _CLOSERS:
        return _scalar(text, start)
    if depth >= MAX_NESTING:
        raise EditError(f"nested more than {MAX_NESTING} deep")
    closer = _CLOSERS[text[start]]
    members: list[Member] = []
    offset = _skip(text, start + 1)
    while not text.startswith(closer, offset):
        if members and members[-1].comma is None:
            raise _invalid(text, offset, f"expected ',' or '{closer}'")
        key, value_start = _key(text, offset) if closer == "}" else (len(members), offset)
        child = _node(text, value_start, depth + 1)
        after = _skip(text, child.stop)
        comma = after if text.startswith(",", after) else None
        members.append(Member(key, offset, child, comma))
        offset = after if comma is None else _skip(text, after + 1)
    value = {m.key: m.node.value for m in members} if closer == "}" else [m.node.value for m in members]
    return Node(value, start, offset + 1, tuple(members))


def _key(text: str, start: int) -> tuple[str, int]:
    """A key, and where its value starts."""
    if not text.startswith('"', start):
        raise _invalid(text, start, "expected a key in double quotes")
    key = _scalar(text, start)
    colon = _skip(text, key.stop)
    if not text.startswith(":", colon):
        raise _invalid(text, colon, "expected ':'")
    return key.value, _skip(text, colon + 1)


def _scalar(text: str, start: int) -> Node:
    token = _SCALAR.match(text, start)
    if token is None:
        raise _invalid(text, start, "expected a value")
    try:
        return Node(json.loads(token[0]), start, token.end())
    except ValueError as error:
        raise _invalid(text, start, "a malformed string or number") from error
