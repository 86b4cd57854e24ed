"""Declares the keys of a TOML table once, for the model, its JSON Schema and its reference page."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import attrs

SLUG = "[a-z0-9]+(-[a-z0-9]+)*"
ID_PATTERN = f"^{SLUG}/{SLUG}$"


def key(
    meaning: str,
    default: Any = attrs.NOTHING,
    *,
    values: Mapping[Any, str] | None = None,
    refers_to: str | None = None,
    holds: Literal["source", "pattern", "setting"] | None = None,
    only_with: Mapping[str, tuple[object, ...]] | None = None,
    **constraints: object,
) -> Any:
    """An attrs field with its documentation. `constraints` are JSON Schema keywords.

    `values` explains each value of an enum. `refers_to` is the kind of record that the key names. `holds` marks a
    source, a pattern that may have sources in braces, or a setting's name. `only_with` gives the values that other
    keys must have for this one to take effect.
    """
    metadata = {
        "meaning": meaning,
        "values": values or {},
        "refers_to": refers_to,
        "holds": holds,
        "only_with": only_with or {},
        "constraints": constraints,
    }
    return attrs.field(default=default, metadata=metadata)


def marked_values(model: Any, mark: str, where: str = "") -> Iterator[tuple[str, Any, Any]]:
    """The key path, value and mark of everything in `model` that was declared with `mark`, such as `refers_to`.

    In a table, the mark is about its keys.
    """
    for field in attrs.fields(type(model)):
        value = getattr(model, field.name)
        if isinstance(value, dict) and field.metadata[mark]:
            yield from ((f"{where}.{field.name}.{name}", name, field.metadata[mark]) for name in value)
            continue
        for index, item in enumerate(value) if isinstance(value, tuple) else [(None, value)]:
            path = f"{where}.{field.name}" + ("" if index is None else f"[{index}]")
            if item is not None and field.metadata[mark]:
                yield path, item, field.metadata[mark]
            elif attrs.has(type(item)):
                yield from marked_values(item, mark, path)
