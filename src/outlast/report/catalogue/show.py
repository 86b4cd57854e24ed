"""`catalogue show`: one record in full, a harness's records, or the harnesses."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from outlast.base.values import Table
from outlast.base.wording import counted, one_line
from outlast.catalogue.model import Catalogue
from outlast.catalogue.records import Era, Record
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.evidence import evidence_json, release_name, sentence, tag_of
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Terminal


class ShownRecords(NamedTuple):
    """The records for `name`, which is a record's id, a harness's or empty. With `version`, only that release."""

    catalogue: Catalogue
    name: str
    version: str | None
    records: Sequence[Record]

    def eras(self, record: Record) -> Sequence[Era]:
        return record.eras if self.version is None else [record.era_at(self.version)]


def whole_record_json(record: Record, eras: Sequence[Era], version: str | None) -> dict[str, object]:
    def era_json(era: Era) -> dict[str, object]:
        is_extrapolated = version is not None and not era.covers(version)
        remarks = {"tag": era.grade(), "disputed": bool(era.disputes()), "extrapolated": is_extrapolated}
        variants = [attrs.asdict(variant) for variant in era.variants]
        return {
            "since": era.since,
            "behaviour": era.behaviour,
            "variants": variants,
            "evidence": evidence_json(era),
            **remarks,
        }

    return attrs.asdict(record) | {"eras": list(map(era_json, eras))}


def variant_sentence(variant: Table) -> str:
    """Such as: Switched off when `env:DISABLED` is true."""
    changes = (f"`{name}` = {_written(value)}" for name, value in (variant["changes"] or {}).items())
    clauses = ["Switched off" if variant["changes"] is None else ", ".join(changes)]
    for word, between in (("when", " and "), ("unless", " or ")):
        if tests := [f"`{source}` is {_wanted(value)}" for source, value in variant[word].items()]:
            clauses.append(f"{word} {between.join(tests)}")
    return " ".join(clauses) + (f": {variant['reason']}." if variant["reason"] else ".")


def _wanted(value: object) -> str:
    if isinstance(value, list):
        return " or ".join(map(_wanted, value))
    return "set" if value == "*" else _written(value)


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _json(shown: ShownRecords, _: View) -> str:
    listed = [whole_record_json(record, shown.eras(record), shown.version) for record in shown.records]
    return json_document("catalogue-show", {"catalogue": catalogue_json(shown.catalogue), "records": listed})


def _text(shown: ShownRecords, view: View) -> str:
    lines = _record if "/" in shown.name else _records if shown.name else _harnesses
    return "\n".join(lines(shown, view.terminal)) + "\n"


def _harnesses(shown: ShownRecords, terminal: Terminal) -> Iterator[str]:
    catalogue = shown.catalogue
    yield from (terminal.paint(f"Catalogue {catalogue.version}", "bold"), catalogue.digest, "")
    width = max(map(len, catalogue.known_harness_ids), default=0)
    for release in map(catalogue.release, catalogue.known_harness_ids):
        about = f"{release_name(release)}, {counted(len(release.records), 'record')}"
        yield terminal.wrap(f"{about}, opt-in" if release.harness.opt_in else about, f"{release.id:{width}}  ")


def _records(shown: ShownRecords, terminal: Terminal) -> Iterator[str]:
    width = max(len(record.id) for record in shown.records)
    for record in shown.records:
        era = shown.eras(record)[-1]
        tag = tag_of(era, shown.version) if era.behaviour is not None else "not in this release"
        yield terminal.wrap(f"{record.title} [{'withdrawn' if record.withdrawn else tag}]", f"{record.id:{width}}  ")


def _record(shown: ShownRecords, terminal: Terminal) -> Iterator[str]:
    (record,) = shown.records
    yield terminal.paint(one_line(f"{record.id}: {record.title}"), "bold")
    yield f"A {record.kind} record of catalogue {shown.catalogue.version}."
    if record.withdrawn:
        yield terminal.wrap(record.withdrawn, "Withdrawn: ")
    for era in shown.eras(record):
        following = next(iter(record.eras[record.eras.index(era) + 1 :]), None)
        extent = f"Since {era.since}" + (f", before {following.since}" if following else "")
        yield from ("", f"{terminal.paint(extent, 'bold')} [{tag_of(era, shown.version)}]")
        if era.behaviour is None:
            yield "  These releases do not have it."
        for name, value in (era.behaviour or {}).items():
            yield terminal.wrap(f"{name} = {_written(value)}", "  ", "      ")
        yield from (terminal.wrap(variant_sentence(attrs.asdict(each)), "  ", "      ") for each in era.variants)
        yield "  Evidence"
        yield from (terminal.wrap(sentence(item), "  - ") for item in era.evidence)


FORMATS: Formats[ShownRecords] = {"text": _text, "json": _json}
