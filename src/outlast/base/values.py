"""Access to parsed JSON, TOML or YAML of an untrusted shape. A value of another type reads as an empty one."""

TYPE_CHECKING = False  # Importing `typing` would slow an idle hook.
if TYPE_CHECKING:
    from typing import Any

Table = dict[str, "Any"]


def table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Table]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def integer(value: object) -> int:
    return value if isinstance(value, int) else 0


def lookup(value: object, dotted_key: str) -> object:
    """The value at a key such as `context.fileName`, or None."""
    for part in dotted_key.split("."):
        value = table(value).get(part)
    return value
