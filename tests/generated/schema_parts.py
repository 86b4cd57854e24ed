"""The parts from which the modules in `reports/` build their JSON Schemas."""

TEXT = {"type": "string"}
FLAG = {"type": "boolean"}
INTEGER = {"type": "integer"}
NUMBER = {"type": "number"}
COUNT = INTEGER | {"minimum": 0}
POSITIVE = INTEGER | {"minimum": 1}
OBJECT = {"type": "object"}
ANY = {}


class _Optional(dict):
    """The schema of a key that may be absent."""


def optional(schema):
    """Mark every key that is added after a release, so that the schema still accepts that release's reports."""
    return _Optional(schema)


def about(description, schema):
    return type(schema)({"description": description, **schema})


def nullable(schema):
    return schema | ({"enum": [*schema["enum"], None]} if "enum" in schema else {"type": [schema["type"], "null"]})


def one_of(*values):
    return {"enum": list(values)}


def list_of(item):
    return {"type": "array", "items": item}


def pair(item):
    return list_of(item) | {"minItems": 2, "maxItems": 2}


def map_of(value):
    return OBJECT | {"additionalProperties": value}


def table(*bases, **keys):
    """An object with the keys of the tables `bases`, and then `keys`."""
    keys = {name: schema for base in bases for name, schema in base["properties"].items()} | keys
    required = [name for name, schema in keys.items() if not isinstance(schema, _Optional)]
    return OBJECT | {"required": required, "properties": keys}


def report(format_name, title, /, *bases, **keys):
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "description": "Later releases may add keys.",
        **table(table(format={"const": format_name}, format_version={"const": 1}), *bases, **keys),
    }


TEXTS = list_of(TEXT)
TAG = one_of("measured", "documented", "community-reported", "unknown")
VERDICT = one_of("survives", "returns", "lost", "cut", "ignored", "dormant", "unknown")
SEVERITY = one_of("error", "warning", "note")
ROLE = one_of("user", "assistant", "tool")
CATALOGUE = table(version=TEXT, digest=TEXT)
EVIDENCE = table(
    tag=TAG,
    observed=TEXT,
    case=nullable(TEXT),
    source=nullable(TEXT),
    date=TEXT | {"format": "date"},
    version=nullable(TEXT),
    condition=optional(nullable(TEXT)),
    trials=optional(nullable(OBJECT)),
    agrees=FLAG,
    outcome=optional(about("What was seen, where it disagrees with a fate.", nullable(TEXT))),
)
RECORD = table(id=TEXT, title=TEXT, since=TEXT, tag=TAG, disputed=FLAG, extrapolated=FLAG, evidence=list_of(EVIDENCE))
