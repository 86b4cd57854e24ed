"""From loads to the spans of a prediction, each with its verdict and the weakest evidence behind it."""

import functools
from collections.abc import Iterable, Iterator
from itertools import starmap
from operator import itemgetter
from typing import Any, NamedTuple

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
_PATH_BYTES_AND_ROUTE = itemgetter(1, 2, 8)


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
    """In order of path, bytes and route, each once."""
    distinct = sorted(dict.fromkeys(_span_fields(release, snapshot, loads)), key=_PATH_BYTES_AND_ROUTE)
    return starmap(Span, distinct)


def _span_fields(release: Release, snapshot: Snapshot, loads: Iterable[Load]) -> Iterator[tuple[Any, ...]]:
    """Plain tuples, which are several times quicker than spans to compare and sort."""
    supports = functools.cache(functools.partial(support, release))
    display = snapshot.derived("display", lambda: functools.cache(snapshot.display))
    lines_of = snapshot.derived("lines", lambda: functools.cache(functools.partial(_lines, snapshot)))
    for load in loads:
        file, found_as, records, ranges, part, trigger, present, _, cause, reason = load[:10]
        if not ranges:
            continue
        grade, disputed, extrapolated = supports(records)
        verdict, path, via = verdict_of(load), display(file), display(found_as)
        route = f"{records[0]} {part} {via}" if records else f"{part} {via}"
        evidence = "unknown" if verdict == "unknown" else grade
        why = (route, trigger, cause, reason, evidence, disputed, extrapolated, records)
        for within in ranges:
            yield (file, path, within, lines_of(file, within), verdict, present, part, via, *why)


def _lines(snapshot: Snapshot, file: str, within: Range) -> tuple[int, int]:
    data, (begin, end) = snapshot.content(file), within
    first = line_at(data, begin)
    return first, first + data.count(b"\n", begin, max(begin, end - 1))
