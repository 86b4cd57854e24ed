"""What a probe found, and what that says about the catalogue's records."""

from collections.abc import Iterator, Mapping
from typing import Literal

import attrs

from outlast.base.ranges import line_at
from outlast.catalogue.cases import Canary, Case, Layout, marks_agree
from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.model import Catalogue
from outlast.probe.expectation import Expectation

Subject = Literal["repository", "catalogue", "case-files"]


@attrs.frozen
class CanaryResult:
    """What happened to one canary. `expected` is its case's marks or, for a repository, the prediction."""

    case: str
    canary: Canary
    line: int
    expected: str
    seen: str
    predicted: Expectation

    @property
    def agrees(self) -> bool:
        return marks_agree(self.expected, self.seen) and self.as_predicted

    @property
    def as_predicted(self) -> bool:
        return marks_agree(self.predicted.marks, self.seen)


@attrs.frozen
class Trial:
    """One session. `case` names the release that ran; `layout` is what it ran on."""

    case: Case
    layout: Layout = attrs.field(repr=False)
    results: tuple[CanaryResult, ...]

    @property
    def disagreements(self) -> list[CanaryResult]:
        return [result for result in self.results if not result.agrees]


def result_of(case: Case, layout: Layout, canary: Canary, held_to: str, seen: str, said: Expectation) -> CanaryResult:
    return CanaryResult(case.id, canary, line_at(layout.files[canary.path], canary.offset), held_to, seen, said)


@attrs.frozen
class Measurement:
    """All the sessions of one command. `notes` say what was left out, and `recorded` which files were written.

    After a trace, `places` has each path that the harness looked for, with the records that explain it.
    """

    catalogue: Catalogue = attrs.field(repr=False)
    subject: Subject
    harness: str
    version: str
    trials: tuple[Trial, ...]
    notes: tuple[str, ...] = ()
    recorded: tuple[str, ...] = ()
    places: Mapping[str, tuple[str, ...]] | None = None

    @property
    def unexplained(self) -> list[str]:
        return [place for place, records in (self.places or {}).items() if not records]

    @property
    def results(self) -> list[CanaryResult]:
        return [result for trial in self.trials for result in trial.results]

    @property
    def disagreements(self) -> list[CanaryResult]:
        return [result for result in self.results if not result.agrees]

    @property
    def contradicted(self) -> list[str]:
        return sorted({record for result in self.results for record in suspects(self.catalogue, result)})

    @property
    def confirmed(self) -> list[str]:
        supported = {record for trial in self.trials for record in supported_by(self.catalogue, trial)}
        return sorted(supported.difference(self.contradicted))


def suspects(catalogue: Catalogue, result: CanaryResult) -> list[str]:
    """The records behind a wrong prediction that bear on the first checkpoint at which it went wrong."""
    if result.as_predicted:
        return []
    loaded_as_predicted = marks_agree(result.predicted.marks[:2], result.seen[:2])
    records = result.predicted.records
    return [r for r in records if _concerns_compaction(catalogue, r) == loaded_as_predicted] or list(records)


def _concerns_compaction(catalogue: Catalogue, record_id: str) -> bool:
    record = catalogue.records[record_id]
    return record.kind == Fate.kind or any((era.behaviour or {}).get("stage") == "compaction" for era in record.eras)


def supported_by(catalogue: Catalogue, trial: Trial) -> Iterator[str]:
    """The records behind its right predictions and, if all of it held, those that give it as their evidence."""
    for result in trial.results:
        if result.as_predicted and "?" not in result.predicted.marks:
            yield from result.predicted.records
    if all(result.agrees for result in trial.results):
        for record in catalogue.release(trial.case.harness).records:
            if any(item.case == trial.case.id and item.agrees for item in record.era_at(trial.case.version).evidence):
                yield record.id
