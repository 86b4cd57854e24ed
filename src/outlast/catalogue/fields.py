"""Declares the keys of a TOML table once, for the model, its JSON Schema and its reference page."""

import threading
from typing import Any, TypeVar, dataclass_transform

import attrs

SLUG = "[a-z0-9]+(-[a-z0-9]+)*"
ID_PATTERN = f"^{SLUG}/{SLUG}$"


T = TypeVar("T")

_GENERATED = ("__attrs_attrs__", "__init__", "__setattr__", "__delattr__")
_generating = threading.RLock()


class _NotYetGenerated:
    def __init__(self, model: type, name: str) -> None:
        self._model, self._name = model, name

    def __get__(self, instance: object, owner: type) -> Any:
        with _generating:
            if vars(self._model)[self._name] is self:
                attrs.frozen(
                    self._model, kw_only=True, slots=False, eq=False, repr=False, match_args=False, auto_detect=False
                )
        return getattr(owner if instance is None else instance, self._name)


@dataclass_transform(kw_only_default=True, frozen_default=True)
def table(model: type[T]) -> type[T]:
    """A frozen attrs class with only a constructor, generated on first use: a prediction merely unpickles these."""
    for name in _GENERATED:
        setattr(model, name, _NotYetGenerated(model, name))
    return model


def key(meaning: str, default: Any = attrs.NOTHING, *, refers_to: str | None = None, **constraints: object) -> Any:
    """An attrs field. `constraints` are JSON Schema keywords; `refers_to` is the kind of record that it names."""
    return attrs.field(
        default=default, metadata={"meaning": meaning, "refers_to": refers_to, "constraints": constraints}
    )
