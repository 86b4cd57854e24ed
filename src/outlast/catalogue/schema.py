"""JSON Schemas derived from the attrs models, so that the two cannot drift apart. `schemas/` holds the result."""

import datetime
import inspect
import types
import typing
from typing import Any

import attrs

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.records import Record

Schema = dict[str, Any]

_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_SCALARS: dict[object, Schema] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    datetime.date: {"type": "string", "format": "date"},
    Any: {},
}


def _of_type(annotation: Any, definitions: Schema) -> Schema:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        # TOML has no null: an optional key is simply left out.
        (present,) = (argument for argument in arguments if argument is not types.NoneType)
        return _of_type(present, definitions)
    if origin is typing.Literal:
        return {"enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": _of_type(arguments[0], definitions)}
    if origin is dict:
        names = {} if arguments[0] is str else {"propertyNames": _of_type(arguments[0], definitions)}
        return {"type": "object", "additionalProperties": _of_type(arguments[1], definitions) or True, **names}
    if attrs.has(annotation):
        definitions[annotation.__name__] = _of_model(annotation, definitions)
        return {"$ref": f"#/$defs/{annotation.__name__}"}
    return dict(_SCALARS[annotation])


def _of_field(field: "attrs.Attribute[Any]", definitions: Schema) -> Schema:
    values = (f"`{value}`: {meaning}." for value, meaning in field.metadata["values"].items())
    schema = {"description": " ".join((field.metadata["meaning"], *values)), **_of_type(field.type, definitions)}
    if isinstance(field.default, str | int):
        schema["default"] = field.default
    return schema | dict(field.metadata["constraints"])


def _of_model(model: type[Any], definitions: Schema) -> Schema:
    fields = attrs.fields(attrs.resolve_types(model))
    return {
        "description": " ".join((inspect.getdoc(model) or "").split()),
        "type": "object",
        "properties": {field.name: _of_field(field, definitions) for field in fields},
        "required": [field.name for field in fields if field.default is attrs.NOTHING],
        "additionalProperties": False,
    }


def model_schema(model: type[Any], title: str) -> Schema:
    definitions: Schema = {}
    return {"$schema": _DRAFT, "title": title, **_of_model(model, definitions), "$defs": definitions}


def _era_of(model: type[Any], definitions: Schema) -> Schema:
    """The values in `changes` are checked once they are part of a whole behaviour."""
    changes = {"changes": {"propertyNames": {"enum": list(attrs.fields_dict(model))}}}
    variants = {"items": {"properties": changes}}
    return {"properties": {"behaviour": _of_type(model, definitions), **changes, "variants": variants}}


def record_schema() -> Schema:
    schema, kinds = model_schema(Record, "outlast catalogue record"), all_kinds()
    schema["properties"]["kind"]["enum"] = list(kinds)
    schema["allOf"] = [
        {
            "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
            "then": {"properties": {"eras": {"items": _era_of(model, schema["$defs"])}}},
        }
        for name, model in kinds.items()
    ]
    return schema
