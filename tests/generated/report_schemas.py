"""The schema of every JSON report. Each module in `reports/` defines one, as `SCHEMA`."""

import functools
import importlib
import json
from pathlib import Path

import jsonschema


def report_schema(name):
    return importlib.import_module(f"tests.generated.reports.{name.replace('-', '_')}").SCHEMA


def report_schemas():
    names = sorted(file.stem.replace("_", "-") for file in Path(__file__).with_name("reports").glob("*.py"))
    return {name: report_schema(name) for name in names}


def valid_document(text):
    """A JSON report, parsed and checked against the schema that its `format` names, with extra keys forbidden."""
    document = json.loads(text)
    _validator(document["format"].removeprefix("outlast-")).validate(document)
    return document


@functools.cache
def _validator(name):
    return jsonschema.Draft202012Validator(_strict(report_schema(name)))


def _strict(schema):
    closed = dict(schema)
    for keyword in {"items", "additionalProperties"} & schema.keys():
        closed[keyword] = _strict(schema[keyword])
    if "properties" in schema:
        closed["properties"] = {name: _strict(each) for name, each in schema["properties"].items()}
        closed["additionalProperties"] = False
    return closed
