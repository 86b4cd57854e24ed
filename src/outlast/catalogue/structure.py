"""Tables to attrs models and back, without the coercions that cattrs makes by default."""

import datetime
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

import cattrs

from outlast.catalogue.records import Record
from outlast.catalogue.upgrade import upgraded

T = TypeVar("T")


def _exact(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {value!r}")
    return value


def _sequence(value: object, kind: Any) -> tuple[object, ...]:
    if not isinstance(value, list | tuple):
        raise TypeError(f"expected a list, found {value!r}")
    return tuple(_converter.structure(item, typing.get_args(kind)[0]) for item in value)


def _is_tuple(kind: Any) -> bool:
    return typing.get_origin(kind) is tuple


_converter = cattrs.Converter(forbid_extra_keys=True, omit_if_default=True, detailed_validation=False)
for _scalar in (str, int, bool, datetime.date):
    _converter.register_structure_hook(_scalar, _exact)
_converter.register_structure_hook_func(_is_tuple, _sequence)
_converter.register_unstructure_hook_func(_is_tuple, lambda items: [_converter.unstructure(item) for item in items])


def structure(table: Mapping[str, Any], model: type[T]) -> T:
    """A record may be in any schema that outlast reads."""
    return _converter.structure(upgraded(dict(table)) if model is Record else table, model)


def unstructure(model: object) -> dict[str, Any]:
    """The table that structures to `model`, without the keys that are at their default."""
    table: dict[str, Any] = _converter.unstructure(model)
    return table
