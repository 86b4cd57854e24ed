"""Parses the syntaxes that settings and front matter come in, as strictly as the harness that reads them."""

import json
import re
from typing import Any, Literal

Syntax = Literal["json", "json-comments", "jsonc", "toml", "yaml"]

MAX_NESTING = 100
MAX_ALIASES = 32

_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"?'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_KEY_PART = rf"""[ \t]*+(?:[\w-]++|{_STRING}|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_NESTING}}}"


class MalformedError(ValueError):
    """Text that cannot be parsed, with the line at fault."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class OverLimitError(MalformedError):
    """Text past one of outlast's own limits. A harness may well accept it."""


def _blanked(found: re.Match[str]) -> str:
    """Keeps strings, and the line numbers of all that follows."""
    return found[1] or " " + "\n" * found[0].count("\n")


def parse(text: str, syntax: Syntax) -> dict[Any, Any]:
    """The table that `text` holds. An empty text is an empty table."""
    try:
        value = _PARSERS[syntax](text) if text.strip() else None
    except RecursionError as error:
        raise OverLimitError("nested too deeply") from error
    except json.JSONDecodeError as error:
        raise MalformedError(error.msg, error.lineno) from error
    except MalformedError:
        raise
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        raise MalformedError(str(error), int(line[1]) if line else 1) from error
    if value is not None and not isinstance(value, dict):
        raise MalformedError("expected keys and values")
    return value or {}


def _json_with_comments(text: str) -> object:
    return json.loads(_STRING_OR_COMMENT.sub(_blanked, text))


def _jsonc(text: str) -> object:
    return json.loads(_STRING_OR_TRAILING_COMMA.sub(_blanked, _STRING_OR_COMMENT.sub(_blanked, text)))


def _toml(text: str) -> object:
    import tomllib

    # Each part of a dotted key is a level of nesting, and tomllib's cost is their square.
    if deep := text.count(".") >= MAX_NESTING and re.search(_DEEP_KEY, text):
        raise OverLimitError(f"nested more than {MAX_NESTING} deep", text.count("\n", 0, deep.end()) + 1)
    return tomllib.loads(text)


def _yaml(text: str) -> object:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        # The C loader recurses without a limit, and merge keys multiply what aliases share.
        if sum(map(text.count, "[{-:?")) > MAX_NESTING or "<<" in text:
            _refuse_excess(yaml.parse(text, loader))
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        raise MalformedError(str(error.problem), error.problem_mark.line + 1 if error.problem_mark else 1) from error
    except (yaml.YAMLError, AttributeError, LookupError, OverflowError, TypeError) as error:
        # PyYAML's constructors let these escape for values such as `!!bool x`.
        raise MalformedError(str(error).partition("\n")[0]) from error


def _refuse_excess(events: Any) -> None:
    import yaml

    depth = aliases = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_NESTING:
            raise OverLimitError(f"nested more than {MAX_NESTING} deep")
        if aliases > MAX_ALIASES:
            raise OverLimitError(f"more than {MAX_ALIASES} aliases")


_PARSERS: dict[Syntax, Any] = {
    "json": json.loads,
    "json-comments": _json_with_comments,
    "jsonc": _jsonc,
    "toml": _toml,
    "yaml": _yaml,
}
