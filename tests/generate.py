"""`python -m tests.generate` rewrites every generated file. A test fails when one is out of date."""

import json

from outlast.catalogue.cases import Case
from outlast.catalogue.schema import model_schema, record_schema
from outlast.files import write_atomic
from tests.support import PROJECT


def generated_files():
    schemas = {"record": record_schema(), "case": model_schema(Case, "outlast catalogue case")}
    return {f"schemas/{name}.schema.json": json.dumps(schema, indent=2) + "\n" for name, schema in schemas.items()}


if __name__ == "__main__":
    for name, text in generated_files().items():
        write_atomic(PROJECT / name, text)
