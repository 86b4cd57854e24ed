"""Declares the keys of a TOML table once, for the model, its JSON Schema and its reference page."""

from typing import Any, TypeVar, dataclass_transform

import attrs

SLUG = "[a-z0-9]+(-[a-z0-9]+)*"
ID_PATTERN = f"^{SLUG}/{SLUG}$"


T = TypeVar("T")


@dataclass_transform(kw_only_default=True, frozen_default=True)
def table(model: type[T]) -> type[T]:
    """A frozen attrs class with only a constructor. Every prediction defines them all, and more would double that."""
    return attrs.frozen(model, kw_only=True, slots=False, eq=False, repr=False, match_args=False)


def key(meaning: str, default: Any = attrs.NOTHING, *, refers_to: str | None = None, **constraints: object) -> Any:
    """An attrs field. `constraints` are JSON Schema keywords; `refers_to` is the kind of record that it names."""
    return attrs.field(
        default=default, metadata={"meaning": meaning, "refers_to": refers_to, "constraints": constraints}
    )
