"""Generated files are current, and the record schema keeps its promises to vendored catalogues."""

import json
import tomllib

import jsonschema

from outlast.catalogue.pinning.vendoring import catalogue_files
from outlast.catalogue.schema import record_schema
from tests.generate import generated_pages, generated_schemas
from tests.generated import promises
from tests.generated.report_schemas import report_schema
from tests.support import PROJECT


def test_generated_files_are_current():
    files = generated_schemas() | generated_pages()
    stale = [name for name, text in files.items() if (PROJECT / name).read_text(encoding="utf-8") != text]
    assert stale == [], "run `python -m tests.generate`"


def test_no_key_or_value_is_taken_back_and_no_default_changes():
    current = promises.current(record_schema())
    for name, (default, *values) in promises.stored().items():
        assert name in current, f"vendored catalogues may use {name}"
        assert default in ("required", current[name][0]), f"vendored catalogues rely on the default of {name}"
        assert set(values) <= set(current[name][1:]), f"vendored catalogues may use any value of {name}"


def test_every_file_hints_at_a_schema_that_an_editor_finds():
    files = [PROJECT / file for file in catalogue_files(str(PROJECT / "catalogue"))]
    hints = {file: file.read_text(encoding="utf-8").partition("\n")[0].removeprefix("#:schema ") for file in files}
    samples = {(file.parent / hint).resolve(): file for file, hint in hints.items()}
    assert samples.keys() == {PROJECT / f"schemas/{name}.schema.json" for name in ("record", "case", "manifest")}
    for schema, file in samples.items():
        # Editors hand dates to the validator as strings.
        table = json.loads(json.dumps(tomllib.loads(file.read_text(encoding="utf-8")), default=str))
        jsonschema.validate(table, json.loads(schema.read_text()))


def _narrowings(old, new, path):
    """Where the schema `new` refuses a value that `old` accepted."""
    for keyword, rule in new.items():
        if keyword == "properties":
            for name in rule.keys() & old.get(keyword, {}).keys():
                yield from _narrowings(old[keyword][name], rule[name], f"{path}.{name}")
        elif keyword in ("items", "additionalProperties"):
            yield from _narrowings(old.get(keyword, {}), rule, f"{path}[]")
        elif keyword == "required":
            yield from (f"{path}.{name} must be optional" for name in set(rule) - set(old.get(keyword, ())))
        elif keyword in ("type", "enum") and keyword in old:
            was, now = (set(each) if isinstance(each, list) else {each} for each in (old[keyword], rule))
            yield from (f"{path} must accept {value}" for value in was - now)
        elif keyword not in ("$schema", "title", "description", "format") and old.get(keyword) != rule:
            yield f"{path} has a new {keyword}"


def test_report_schemas_accept_what_the_released_ones_accepted():
    released = json.loads((PROJECT / "tests/catalogue/fixtures/report-schemas-0.1.0.json").read_text())
    assert [fault for name, old in released.items() for fault in _narrowings(old, report_schema(name), name)] == []
