"""`catalogue show`: one record in full, or a list of records."""

import json
from collections.abc import Iterator, Sequence

import attrs

from outlast.base.wording import one_line
from outlast.catalogue.model import Catalogue
from outlast.catalogue.records import Era, Record
from outlast.report.common.document import json_document
from outlast.report.common.evidence import sentence
from outlast.report.common.terminal import Terminal
from outlast.report.predict.json import catalogue_json


def render_json(catalogue: Catalogue, records: Sequence[Record], version: str | None) -> str:
    def era_json(era: Era) -> dict[str, object]:
        evidence = [attrs.asdict(item) | {"date": item.date.isoformat()} for item in era.evidence]
        remarks = {"disputed": bool(era.disputes()), "extrapolated": _is_extrapolated(era, version)}
        return attrs.asdict(era) | {"tag": era.grade(), **remarks, "evidence": evidence}

    listed = [attrs.asdict(record) | {"eras": list(map(era_json, _eras(record, version)))} for record in records]
    return json_document("catalogue-show", {"catalogue": catalogue_json(catalogue), "records": listed})


def _eras(record: Record, version: str | None) -> Sequence[Era]:
    return record.eras if version is None else [record.era_at(version)]


def _tag(era: Era, version: str | None) -> str:
    return era.grade() + ", disputed" * bool(era.disputes()) + ", extrapolated" * _is_extrapolated(era, version)


def _is_extrapolated(era: Era, version: str | None) -> bool:
    return version is not None and not era.covers(version)


def render_harnesses(catalogue: Catalogue, terminal: Terminal) -> str:
    lines = [terminal.paint(f"Catalogue {catalogue.version}", "bold"), catalogue.digest, ""]
    width = max(map(len, catalogue.harness_ids), default=0)
    for release in map(catalogue.release, catalogue.harness_ids):
        name = release.harness.name + ("" if release.version == "0" else f" {release.version}")
        about = f"{name}, {len(release.records)} records{', opt-in' * release.harness.opt_in}"
        lines.append(terminal.wrap(about, f"{release.id:{width}}  "))
    return "\n".join(lines) + "\n"


def render_list(records: Sequence[Record], version: str | None, terminal: Terminal) -> str:
    width = max(len(record.id) for record in records)
    lines = []
    for record in records:
        era = _eras(record, version)[-1]
        tag = _tag(era, version) if era.behaviour is not None else "not in this release"
        state = "withdrawn" if record.withdrawn else tag
        lines.append(terminal.wrap(f"{record.title} [{state}]", f"{record.id:{width}}  "))
    return "\n".join(lines) + "\n"


def render_record(catalogue: Catalogue, record: Record, version: str | None, terminal: Terminal) -> str:
    lines = [terminal.paint(one_line(f"{record.id}: {record.title}"), "bold")]
    lines.append(f"A {record.kind} record of catalogue {catalogue.version}.")
    lines += [terminal.wrap(record.withdrawn, "Withdrawn: ")] if record.withdrawn else []
    for era in _eras(record, version):
        following = next(iter(record.eras[record.eras.index(era) + 1 :]), None)
        extent = f"Since {era.since}" + (f", before {following.since}" if following else "")
        lines += ["", f"{terminal.paint(extent, 'bold')} [{_tag(era, version)}]", *_behaviour(era, terminal)]
        lines.append("  Evidence")
        lines += (terminal.wrap(sentence(item), "  - ") for item in era.evidence)
    return "\n".join(lines) + "\n"


def _behaviour(era: Era, terminal: Terminal) -> Iterator[str]:
    if era.behaviour is None:
        yield "  These releases lack it."
    for name, value in (era.behaviour or {}).items():
        yield terminal.wrap(f"{name} = {json.dumps(value, ensure_ascii=False)}", "  ", "      ")
