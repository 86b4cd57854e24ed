"""Splices YAML at the positions that PyYAML reports, so comments and layout stay."""

import functools
import json
import re
from typing import Any

import yaml
from yaml import CollectionNode, MappingNode, Node, ScalarNode

from outlast.formats.edit.text import (
    EditError,
    KeyPath,
    line_end,
    line_start,
    line_stop,
    load_table,
    splice,
    starts_line,
)
from outlast.formats.syntax import MAX_ALIASES

_ALIAS = "alias"
_PLAIN = re.compile(r"[\w./~][\w./~-]*", re.ASCII)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_UNTIL_COMMA = re.compile(r"(?>(?:\s++|#[^\n]*+)*),")


class _Locator(yaml.SafeLoader):
    """Places an alias where it is written instead of at its anchor."""

    _aliases = 0

    def compose_node(self, parent: Node | None, index: Node | int | None) -> Node:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        self._aliases += 1
        if self._aliases > MAX_ALIASES:
            # An edit is checked on a copy in which each alias is written out.
            raise EditError(f"more than {MAX_ALIASES} aliases")
        event = self.get_event()  # type: ignore[no-untyped-call]
        return ScalarNode(_ALIAS, event.anchor, event.start_mark, event.end_mark)


def load(text: str) -> Any:
    table = load_table(text, "yaml")
    try:
        _root(text)
    except yaml.YAMLError as error:
        raise EditError(f"not valid YAML: {str(error).splitlines()[0]}") from error
    return table


def add(text: str, path: KeyPath, key: str | None, value: Any) -> str:
    """Add a last key to the mapping at `path` or, without a key, a last item to the sequence there."""
    parent = _find(text, path)
    if not isinstance(parent, CollectionNode):
        if path:
            raise EditError("an alias cannot be edited")
        return _add_lines(text, len(text.rstrip("\r\n")), _block(key, value), 0)
    if parent.flow_style:
        new = _flow(value) if key is None else f"{_flow(key)}: {_flow(value)}"
        at = _entries(parent)[-1][1].end_mark.index if parent.value else parent.end_mark.index - 1
        return splice(text, at, at, f", {new}" if parent.value else new)
    first = _entry_start(text, parent, 0)
    return _add_lines(text, _content_stop(text, parent), _block(key, value), first - line_start(text, first))


def replace(text: str, path: KeyPath, value: Any) -> str:
    parent = _find(text, path[:-1])
    assert parent is not None
    key, node = _entries(parent)[_position(parent, path[-1])]
    stop = _content_stop(text, node)
    if key is not node and (node.start_mark.index >= stop or node.start_mark.line != key.end_mark.line):
        return splice(text, key.end_mark.index, max(stop, key.end_mark.index), f": {_flow(value)}")
    return splice(text, node.start_mark.index, stop, _flow(value))


def remove(text: str, path: KeyPath) -> str:
    parent = _find(text, path[:-1])
    assert parent is not None
    position = _position(parent, path[-1])
    entries = _entries(parent)
    start, stop = _entry_start(text, parent, position), _content_stop(text, entries[position][1])
    if isinstance(parent, CollectionNode) and parent.flow_style:
        return _remove_in_flow(text, start, stop, entries[position - 1][1] if position else None)
    if len(entries) == 1 and len(path) > 1:
        return replace(text, path[:-1], {} if isinstance(parent, MappingNode) else [])
    if not starts_line(text, start):
        if position == len(entries) - 1:
            raise EditError("an entry that shares its line cannot be removed")
        return splice(text, start, _entry_start(text, parent, position + 1))
    start, stop = line_start(text, start), text.find("\n", stop) + 1
    return splice(text, start, stop) if stop else text[:start].removesuffix("\n").removesuffix("\r")


def is_bare(text: str, path: KeyPath) -> bool:
    node = _find(text, path)
    return node is not None and "".join(text[node.start_mark.index : node.end_mark.index].split()) in ("[]", "{}")


@functools.lru_cache(maxsize=8)
def _root(text: str) -> Node | None:
    root: Node | None = yaml.compose(text, _Locator)
    return root


def _find(text: str, path: KeyPath) -> Node | None:
    node = _root(text)
    for key in path:
        assert node is not None
        node = _entries(node)[_position(node, key)][1]
    return node


def _entries(parent: Node) -> list[tuple[Node, Node]]:
    """Each entry's first and last node: key and value, or an item twice."""
    if not isinstance(parent, CollectionNode):
        raise EditError("an alias cannot be edited")
    return list(parent.value) if isinstance(parent, MappingNode) else [(item, item) for item in parent.value]


def _position(parent: Node, key: str | int) -> int:
    if isinstance(key, int):
        return key
    positions = [position for position, (name, _) in enumerate(_entries(parent)) if name.value == key]
    if not positions:
        raise EditError(f"'{key}' comes from a merge and cannot be edited")
    return positions[-1]


def _entry_start(text: str, parent: Node, position: int) -> int:
    """Where a key starts, or an item's dash."""
    start: int = _entries(parent)[position][0].start_mark.index
    dashed = isinstance(parent, yaml.SequenceNode) and not parent.flow_style
    return text.rfind("-", 0, start) if dashed else start


def _content_stop(text: str, node: Node) -> int:
    """A block's own end mark lies past the comments that follow it; this is the end of its last value."""
    while isinstance(node, CollectionNode) and not node.flow_style:
        node = _entries(node)[-1][1]
    return len(text[: node.end_mark.index].rstrip("\r\n"))


def _add_lines(text: str, after: int, lines: list[str], column: int) -> str:
    newline = line_end(text)
    if not text:
        return "".join(line + newline for line in lines)
    at = line_stop(text, after)
    return splice(text, at, at, "".join(newline + " " * column + line for line in lines))


def _remove_in_flow(text: str, start: int, stop: int, before: Node | None) -> str:
    if before and (comma := _UNTIL_COMMA.match(text, before.end_mark.index)):
        gap = text[comma.end() : start]
        return splice(text, comma.end() - 1, stop, gap if gap.strip() else "")
    if comma := _UNTIL_COMMA.match(text, stop):
        return text[:start] + text[stop : comma.end() - 1] + text[comma.end() :].lstrip(" ")
    return splice(text, start, stop)


def _block(key: str | None, value: Any) -> list[str]:
    if key is None:
        return [f"- {_flow(value)}"]
    if not isinstance(value, dict | list) or not value:
        return [f"{_flow(key)}: {_flow(value)}"]
    entries = value.items() if isinstance(value, dict) else [(None, item) for item in value]
    return [f"{_flow(key)}:", *(f"  {line}" for entry in entries for line in _block(*entry))]


def _flow(value: Any) -> str:
    """One line that means the same in a block and between brackets."""
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str) and _is_plain(value):
        return value
    if isinstance(value, str) and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _is_plain(word: str) -> bool:
    tag = yaml.resolver.Resolver().resolve(ScalarNode, word, (True, False))  # type: ignore[no-untyped-call]
    return bool(_PLAIN.fullmatch(word)) and word != "..." and tag == yaml.resolver.Resolver.DEFAULT_SCALAR_TAG
