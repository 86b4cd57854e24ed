"""The envelope of every JSON report. Each has a schema, `schemas/NAME.schema.json`."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from outlast.catalogue.model import Catalogue


def json_document(name: str, body: Mapping[str, object], format_version: int = 1) -> str:
    """ASCII-only JSON, so that no locale or lone surrogate can spoil it."""
    return json.dumps({"format": f"outlast-{name}", "format_version": format_version, **body}) + "\n"


def catalogue_json(catalogue: "Catalogue") -> dict[str, str]:
    return {"version": catalogue.version, "digest": catalogue.digest}
