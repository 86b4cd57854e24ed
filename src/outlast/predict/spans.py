"""From loads to the spans of a prediction, each with its verdict and the weakest evidence behind it."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from outlast.base.ranges import Range, line_at
from outlast.catalogue.model import Release
from outlast.catalogue.records import GRADES, Grade
from outlast.predict.loads import Load
from outlast.predict.results import Cause, Span, Verdict
from outlast.project.snapshot import Snapshot

_VERDICTS: dict[Cause | None, Verdict] = {
    "cut-at-load": "cut",
    "cut-at-compaction": "cut",
    "not-triggered": "dormant",
    "no-match": "dormant",
}


class Support(NamedTuple):
    """The strength of the evidence behind a conclusion."""

    grade: Grade
    disputed: bool
    extrapolated: bool
    known_from: str | None


def support(release: Release, record_ids: Sequence[str]) -> Support:
    """A conclusion is as strong as the weakest record that it rests on. Later releases bear out nothing."""
    wanted, known_from = set(record_ids), release.known_from(record_ids)
    eras = [record.era_at(release.version) for record in release.records if record.id in wanted]
    return Support(
        "unknown" if known_from else max((era.grade() for era in eras), key=GRADES.index, default="unknown"),
        any(era.disputes() for era in eras),
        not all(era.covers(release.version) for era in eras),
        known_from,
    )


def verdict_of(load: Load) -> Verdict:
    if not load.fate_known:
        return "unknown"
    if load.cause:
        return _VERDICTS.get(load.cause, "ignored")
    return "survives" if load.present.compacted else "returns" if load.present.retouched else "lost"


def spans_of(release: Release, snapshot: Snapshot, loads: Iterable[Load]) -> list[Span]:
    """In order of path, bytes and route, each once."""
    supports = functools.cache(functools.partial(support, release))
    spans = (_span(snapshot, load, within, supports(load.records)) for load in loads for within in load.ranges)
    return sorted(dict.fromkeys(spans), key=lambda span: (span.path, span.bytes, span.route))


def _span(snapshot: Snapshot, load: Load, within: Range, supported: Support) -> Span:
    verdict, via = verdict_of(load), snapshot.display(load.via)
    return Span(
        file=load.file,
        path=snapshot.display(load.file),
        bytes=within,
        lines=snapshot.derived((load.file, within), lambda: _lines(snapshot.content(load.file), within)),
        verdict=verdict,
        present=load.present,
        part=load.part,
        via=via,
        route=" ".join((*load.records[:1], load.part, via)),
        trigger=load.trigger,
        cause=load.cause,
        reason=load.reason,
        evidence="unknown" if verdict == "unknown" else supported.grade,
        disputed=supported.disputed,
        extrapolated=supported.extrapolated,
        records=load.records,
        depends_on=load.depends_on,
        remedy=load.remedy,
        remarks=load.remarks,
        known_from=supported.known_from,
        likely=load.likely,
    )


def _lines(data: bytes, within: Range) -> tuple[int, int]:
    begin, end = within
    first = line_at(data, begin)
    return first, first + data.count(b"\n", begin, max(begin, end - 1))
