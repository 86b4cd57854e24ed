"""Makes copies of a repository's files that load like the originals and can run nothing."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomli_w

from outlast.base.values import lookup
from outlast.formats.syntax import Syntax

_PROSE = re.compile(r"(\.(md|mdx|mdc|markdown|txt|rst)|/\.[a-z]+rules)$", re.IGNORECASE)
_FRONT_MATTER = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*+---.*?^---", re.DOTALL | re.MULTILINE)
# Some front matter parsers evaluate a block that opens with `---js`.
_FRONT_MATTER_LANGUAGE = re.compile(rb"\A((?:\xef\xbb\xbf)?---[ \t]*+)([A-Za-z]++)")
_COMMAND_KEYS = re.compile(rb"""(^[ \t]*+|[{,][ \t]*+)(["']?)(hooks|mcp[-_]?[sS]ervers)(?=\2[ \t]*+:)""", re.MULTILINE)
_COMMAND_SETTING = re.compile("(?i)hooks$|mcp|command")
_INLINE_COMMANDS = {b"!`": b".`", b"```!": b"``` "}


def is_prose(path: str) -> bool:
    return _PROSE.search(f"/{path}") is not None


def inert_prose(data: bytes) -> bytes:
    """The same length, without the markers that make a harness run part of a skill or a command."""
    data = _FRONT_MATTER_LANGUAGE.sub(lambda found: found[1] + b" " * len(found[2]), data)
    data = _FRONT_MATTER.sub(
        lambda block: _COMMAND_KEYS.sub(lambda key: key[1] + key[2] + b"x" * len(key[3]), block[0]), data
    )
    for marker, harmless in _INLINE_COMMANDS.items():
        data = data.replace(marker, harmless)
    return b"# " + data[2:] if data.startswith(b"#!") else data


def blanked(data: bytes) -> bytes:
    """For an imported file that may be code or settings: its size and lines, each a comment without meaning."""
    return b"\n".join((b"# " + b"text " * (len(line) // 5 + 1))[: len(line)] for line in data.split(b"\n"))


def only_keys(table: Mapping[Any, Any], keys: Iterable[str], syntax: Syntax) -> bytes:
    """A settings file with just these dotted keys of `table`."""
    kept: dict[str, Any] = {}
    for key in keys:
        if (value := lookup(table, key)) is not None:
            *parents, name = key.split(".")
            holder = kept
            for parent in parents:
                holder = holder.setdefault(parent, {})
            holder[name] = _inert_value(value)
    return settings_text(kept, syntax)


def _inert_value(value: object) -> object:
    """Without the commands that a table of agents may hold, or references to files that were not copied."""
    if isinstance(value, dict):
        return {name: _inert_value(item) for name, item in value.items() if not _COMMAND_SETTING.match(str(name))}
    if isinstance(value, list):
        return list(map(_inert_value, value))
    return value.replace("{file:", "(file:") if isinstance(value, str) else value


def settings_text(table: Mapping[str, Any], syntax: Syntax) -> bytes:
    # JSON is YAML too.
    text = tomli_w.dumps(table) if syntax == "toml" else json.dumps(table, indent=2, ensure_ascii=False, default=str)
    return text.encode("utf-8", "replace")
