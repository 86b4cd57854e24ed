"""What tests in several folders share."""

import json
from pathlib import Path

import jsonschema
import pytest

PROJECT = Path(__file__).resolve().parent.parent
SHARED = PROJECT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="other people's data (../shared) is not here")


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def valid_document(text):
    """A JSON report, parsed and checked against the schema that its `format` names."""
    document = json.loads(text)
    schema = PROJECT / "schemas" / f"{document['format'].removeprefix('outlast-')}.schema.json"
    jsonschema.validate(document, json.loads(schema.read_text()))
    return document
