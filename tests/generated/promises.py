"""What each key of a record has ever accepted and defaulted to. Vendored catalogues rely on all of it."""

import json

import attrs

from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.records import Record
from tests.support import PROJECT

FILE = "tests/catalogue/schema-2.json"


def _defaults(model):
    """By class name and key, for this model and those inside it."""
    for field in attrs.fields(attrs.resolve_types(model)):
        default = field.default.factory() if isinstance(field.default, attrs.Factory) else field.default
        yield f"{model.__name__}.{field.name}", "required" if default is attrs.NOTHING else json.dumps(default)
        inner = [field.type, *getattr(field.type, "__args__", ())]
        for each in filter(attrs.has, (each for each in inner if isinstance(each, type))):
            yield from _defaults(each)


def current(record_schema):
    """Each key's default, then the values that it allows, if they are listed."""
    models = {"Record": record_schema, **record_schema["$defs"]}
    keys = {}
    for name, default in (pair for model in (Record, *all_kinds().values()) for pair in _defaults(model)):
        model, _, key = name.partition(".")
        schema = models[model]["properties"][key]
        keys[name] = [default, *schema.get("items", schema).get("enum", ())]
    return keys


def stored():
    return json.loads((PROJECT / FILE).read_text()) if (PROJECT / FILE).exists() else {}


def extended(record_schema):
    """The stored promises and any new ones. None is ever taken back."""
    keys = stored()
    for name, (default, *values) in current(record_schema).items():
        promised = keys.setdefault(name, [default])
        promised += [value for value in values if value not in promised[1:]]
    return "{\n" + ",\n".join(f"  {json.dumps(name)}: {json.dumps(keys[name])}" for name in sorted(keys)) + "\n}\n"
