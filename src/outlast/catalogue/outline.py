"""Where the keys and comments of a TOML text are, which tomllib does not say. The text must be valid TOML."""

import re
import tomllib
from collections.abc import Iterator

import attrs

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'"""(?>(?:[^"\\]++|\\.|"(?!""))*)"{3,5}'
    r"|'''(?>(?:[^']++|'(?!''))*)'{3,5}"
    r'|"(?>(?:[^"\\]++|\\.)*)"'
    r"|'[^']*+'"
    r"|#[^\n]*+"
    r"|[^\"'#\[\]{},=\n]++"
    r"|.",
    re.DOTALL,
)
_HINT = "#:schema"


@attrs.frozen
class TomlLine:
    """One line, with any multi-line string in it whole. `path` is the key, table or array item that it starts."""

    number: int
    code: str
    comment: str
    path: KeyPath | None


def _token_lines(text: str) -> Iterator[list[str]]:
    line: list[str] = []
    for token in _TOKEN.findall(text.replace("\r\n", "\n").removesuffix("\n") + "\n"):
        if token == "\n":
            yield line
            line = []
        else:
            line.append(token)


def _names(dotted_key: str) -> Iterator[str]:
    value = tomllib.loads(f"{dotted_key} = 0")
    while isinstance(value, dict):
        ((name, value),) = value.items()
        yield name


def _table_path(tokens: list[str], lengths: dict[KeyPath, int]) -> KeyPath:
    """`lengths` counts the members so far of each array of tables."""
    names = list(_names("".join(token for token in tokens if token not in "[]")))
    path: KeyPath = ()
    for position, name in enumerate(names, 1):
        path += (name,)
        if position == len(names) and tokens.count("[") == 2:
            lengths[path] = lengths.get(path, 0) + 1
        if path in lengths:
            path += (lengths[path] - 1,)
    return path


def outline(text: str) -> list[TomlLine]:
    lines: list[TomlLine] = []
    lengths: dict[KeyPath, int] = {}
    table: KeyPath = ()
    key: KeyPath = ()
    number, depth, item = 1, 0, 0
    for tokens in _token_lines(text):
        comment = tokens.pop().rstrip() if tokens and tokens[-1].startswith("#") else ""
        code, path = "".join(tokens).rstrip(), None
        if code and depth:
            path = (*key, item)
        elif code.lstrip().startswith("["):
            path = table = _table_path(tokens, lengths)
        elif code:
            path = key = (*table, *_names("".join(tokens[: tokens.index("=")])))
            item = 0
        for token in tokens:
            depth += (token in ("[", "{")) - (token in ("]", "}"))
            item += token == "," and depth == 1
        lines.append(TomlLine(number, code, comment, path))
        number += 1 + code.count("\n")
    return lines


def nearest(lines: list[TomlLine], path: KeyPath) -> TomlLine | None:
    """The line of `path`; else the first inside it; else that of the closest thing around it."""
    for size in range(len(path), 0, -1):
        inside = [line for line in lines if line.path and line.path[:size] == path[:size]]
        if inside:
            return next((line for line in inside if line.path == path[:size]), inside[0])
    return None


def with_comments(fresh: str, original: str) -> str:
    """`fresh`, with the line ends of `original`, and each of its comments as near to its key as can be."""
    lines = outline(fresh)
    above: dict[TomlLine | None, list[str]] = {}
    beside: dict[TomlLine | None, str] = {}
    waiting: list[str] = []
    for old in outline(original):
        if old.path is None:
            is_superseded = old.comment.startswith(_HINT) and fresh.startswith(_HINT)
            waiting += [old.comment] if old.comment and not is_superseded else []
        elif waiting or old.comment:
            new = nearest(lines, old.path)
            if old.comment and new and new not in beside:
                beside[new] = old.comment
            elif old.comment:
                waiting.append(old.comment)
            above.setdefault(new, []).extend(waiting)
            waiting = []
    result: list[str] = []
    for line in lines:
        indent = line.code[: len(line.code) - len(line.code.lstrip())]
        result += (indent + comment for comment in above.get(line, ()))
        result.append("  ".join(filter(None, (line.code, beside.get(line, line.comment)))))
    text = "\n".join([*result, *above.get(None, ()), *waiting]) + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in original else text
