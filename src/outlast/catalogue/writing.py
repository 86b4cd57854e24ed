"""Records and cases as TOML in canonical form: tomli-w's layout, keys in the model's order, a schema hint on top."""

import tomllib
from itertools import pairwise

import attrs
import tomli_w

from outlast.catalogue.cases import Case
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.records import Era, Record
from outlast.catalogue.source import CASES, Table
from outlast.catalogue.structure import structure, unstructure


def record_path(record_id: str) -> str:
    """Where a record is kept, from the catalogue's folder."""
    return f"{record_id}.toml"


def case_path(case_id: str) -> str:
    return case_id.replace("/", f"/{CASES}/") + ".toml"


def record_toml(record: Record) -> str:
    kind = all_kinds()[record.kind]
    eras = [
        unstructure(era)
        | ({"behaviour": unstructure(structure(era.behaviour, kind))} if era.behaviour is not None else {})
        for era in record.eras
    ]
    written = [_as_changes(era, earlier) for earlier, era in pairwise([{}, *eras])]
    ordered = [{name: era[name] for name in attrs.fields_dict(Era) if name in era} for era in written]
    return "#:schema ../../schemas/record.schema.json\n" + tomli_w.dumps(unstructure(record) | {"eras": ordered})


def _as_changes(era: Table, earlier: Table) -> Table:
    """`era` with only what differs from the one before, unless it drops one of that one's keys."""
    if "behaviour" not in era or "behaviour" not in earlier or earlier["behaviour"].keys() - era["behaviour"].keys():
        return era
    short = {name: value for name, value in era.items() if name not in ("behaviour", "variants")}
    short["changes"] = {
        name: value for name, value in era["behaviour"].items() if earlier["behaviour"].get(name) != value
    }
    if era.get("variants") != earlier.get("variants"):
        short["variants"] = era.get("variants", [])
    return short


def case_toml(case: Case) -> str:
    table = unstructure(case)
    body = tomli_w.dumps(table, multiline_strings=True)
    if tomllib.loads(body) != table:  # tomli-w turns CRLF into LF inside a multi-line string.
        body = tomli_w.dumps(table)
    return "#:schema ../../../schemas/case.schema.json\n" + body
