"""`python -m tests.generate` rewrites every generated file. A test fails when one is out of date.

The pages that are made from records show the last released catalogue, so a change to a record leaves them alone.
"""

import json

from outlast.base.files import write_atomic
from outlast.catalogue.cases import Case
from outlast.catalogue.pinning.lock import Lock
from outlast.catalogue.releases.archive import load_release
from outlast.catalogue.schema import model_schema, record_schema
from outlast.catalogue.source import bundled_manifest
from outlast.catalogue.stamp import Manifest
from outlast.findings.config import Config
from tests.generated import pages, promises
from tests.generated.report_schemas import report_schemas
from tests.generated.result_types import result_modules
from tests.support import PROJECT
from tests.workflow.rules_page import rules_page


def generated_schemas():
    schemas = {
        "record": record_schema(),
        "case": model_schema(Case, "outlast catalogue case"),
        "manifest": model_schema(Manifest, "outlast catalogue manifest"),
        "config": model_schema(Config, "outlast.toml"),
        "lock": model_schema(Lock, "outlast lock"),
        **report_schemas(),
    }
    return {f"schemas/{name}.schema.json": json.dumps(schema, indent=2) + "\n" for name, schema in schemas.items()}


def generated_pages():
    catalogue, records = load_release(bundled_manifest()["version"]), record_schema()
    return {
        "docs/records.md": pages.records_page(records, model_schema(Case, "case"), catalogue),
        "docs/harnesses.md": pages.harnesses_page(catalogue),
        "docs/docs-vs-measurements.md": pages.differences_page(catalogue),
        "docs/rules.md": rules_page(),
        **result_modules(),
        promises.FILE: promises.extended(records),
    }


def write(files):
    for name, text in files.items():
        write_atomic(PROJECT / name, text)


if __name__ == "__main__":
    write(generated_schemas())
    write(generated_pages())
