"""Records and cases as TOML in canonical form: tomli-w's layout, keys in the model's order, a schema hint on top."""

import re
import tomllib
from itertools import pairwise

import attrs
import tomli_w

from outlast.catalogue.cases import Case
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.records import Era, Record, Variant
from outlast.catalogue.source import CASES, Table
from outlast.catalogue.structure import structure, unstructure

_VARIANT = re.compile(r"(?m)^\[\[eras\.variants\]\]\n(?:[^\n\[].*\n|\n\[eras\.variants\..*\n)*")
_WIDTH = 120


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
    text = tomli_w.dumps(unstructure(record) | {"eras": ordered})
    return "#:schema ../../schemas/record.schema.json\n" + _VARIANT.sub(_on_few_lines, text)


def _on_few_lines(variant: re.Match[str]) -> str:
    """A variant with inline tables, which tomli-w does not write, unless a line would be too long."""
    (table,) = tomllib.loads(variant[0])["eras"]["variants"]
    lines = [f"{name} = {_inline(table[name])}" for name in attrs.fields_dict(Variant) if name in table]
    return "\n".join(("[[eras.variants]]", *lines, "")) if max(map(len, lines), default=0) <= _WIDTH else variant[0]


def _inline(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomli_w.dumps({name: 0}).rpartition(' = ')[0]} = {_inline(each)}" for name, each in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"": value}).partition(" = ")[2].rstrip("\n")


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
