"""Declares the keys of a TOML table once, for the model, its JSON Schema and its reference page."""

from typing import Any

import attrs

SLUG = "[a-z0-9]+(-[a-z0-9]+)*"
ID_PATTERN = f"^{SLUG}/{SLUG}$"


def key(meaning: str, default: Any = attrs.NOTHING, *, refers_to: str | None = None, **constraints: object) -> Any:
    """An attrs field. `constraints` are JSON Schema keywords; `refers_to` is the kind of record that it names."""
    return attrs.field(
        default=default, metadata={"meaning": meaning, "refers_to": refers_to, "constraints": constraints}
    )
