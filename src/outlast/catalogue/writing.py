"""Records and cases as TOML in canonical form: tomli-w's layout, keys in the model's order, a schema hint on top."""

import tomli_w

from outlast.catalogue.cases import Case
from outlast.catalogue.records import Record
from outlast.catalogue.structure import unstructure


def record_toml(record: Record) -> str:
    return "#:schema ../../schemas/record.schema.json\n" + tomli_w.dumps(unstructure(record))


def case_toml(case: Case) -> str:
    # tomli-w turns CRLF into LF inside a multi-line string.
    multiline = not any("\r" in text for text in case.files.values())
    body = tomli_w.dumps(unstructure(case), multiline_strings=multiline)
    return "#:schema ../../../schemas/case.schema.json\n" + body
