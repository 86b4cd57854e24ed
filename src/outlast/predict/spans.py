"""From loads to the spans of a prediction, each with its verdict and the weakest evidence behind it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outlast.catalogue.model import Release
from outlast.catalogue.records import GRADES, Grade
from outlast.predict.loads import Load
from outlast.predict.results import Cause, Span, Verdict
from outlast.project.snapshot import Snapshot
from outlast.project.text import Range, line_at

_VERDICTS: dict[Cause | None, Verdict] = {
    "cut-at-load": "cut",
    "cut-at-compaction": "cut",
    "not-triggered": "dormant",
    "no-match": "dormant",
}


class Support(NamedTuple):
    grade: Grade
    disputed: bool
    extrapolated: bool


def support(release: Release, record_ids: Iterable[str]) -> Support:
    """A conclusion is as strong as the weakest record that it rests on."""
    wanted = set(record_ids)
    eras = [record.era_at(release.version) for record in release.records if record.id in wanted]
    return Support(
        max((era.grade() for era in eras), key=GRADES.index, default="unknown"),
        any(era.disputes() for era in eras),
        not all(era.covers(release.version) for era in eras),
    )


def verdict_of(load: Load) -> Verdict:
    if not load.fate_known:
        return "unknown"
    if load.cause:
        return _VERDICTS.get(load.cause, "ignored")
    return "survives" if load.present.compacted else "returns" if load.present.retouched else "lost"


def spans_of(release: Release, snapshot: Snapshot, loads: Iterable[Load]) -> Iterator[Span]:
    supports: dict[tuple[str, ...], Support] = {}
    lines: dict[tuple[str, Range], tuple[int, int]] = snapshot.derived("lines", dict)
    for load in loads:
        if not load.ranges:
            continue
        if load.records not in supports:
            supports[load.records] = support(release, load.records)
        grade, disputed, extrapolated = supports[load.records]
        verdict, path = verdict_of(load), snapshot.display(load.file)
        via = path if load.via == load.file else snapshot.display(load.via)
        for within in load.ranges:
            if (load.file, within) not in lines:
                data = snapshot.content(load.file)
                lines[load.file, within] = line_at(data, within[0]), line_at(data, max(within[0], within[1] - 1))
            yield Span(
                file=load.file,
                path=path,
                bytes=within,
                lines=lines[load.file, within],
                verdict=verdict,
                present=load.present,
                part=load.part,
                via=via,
                route=" ".join((*load.records[:1], load.part, via)),
                trigger=load.trigger,
                cause=load.cause,
                reason=load.reason,
                evidence="unknown" if verdict == "unknown" else grade,
                disputed=disputed,
                extrapolated=extrapolated,
                records=load.records,
            )
