"""Records and cases as TOML in canonical form: tomli-w's layout, keys in the model's order, a schema hint on top."""

import tomllib

import attrs
import tomli_w

from outlast.catalogue.cases import Case
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.records import Record
from outlast.catalogue.source import CASES
from outlast.catalogue.structure import structure, unstructure


def record_path(record_id: str) -> str:
    """Where a record is kept, from the catalogue's folder."""
    return f"{record_id}.toml"


def case_path(case_id: str) -> str:
    return case_id.replace("/", f"/{CASES}/") + ".toml"


def record_toml(record: Record) -> str:
    kind = all_kinds()[record.kind]
    eras = tuple(
        era if era.behaviour is None else attrs.evolve(era, behaviour=unstructure(structure(era.behaviour, kind)))
        for era in record.eras
    )
    return "#:schema ../../schemas/record.schema.json\n" + tomli_w.dumps(unstructure(attrs.evolve(record, eras=eras)))


def case_toml(case: Case) -> str:
    table = unstructure(case)
    body = tomli_w.dumps(table, multiline_strings=True)
    if tomllib.loads(body) != table:  # tomli-w turns CRLF into LF inside a multi-line string.
        body = tomli_w.dumps(table)
    return "#:schema ../../../schemas/case.schema.json\n" + body
