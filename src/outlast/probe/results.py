"""What a probe found, and what that says about the catalogue's records."""

from collections.abc import Iterator
from typing import Literal

import attrs

from outlast.base.ranges import line_at
from outlast.catalogue.cases import Canary, Case, Layout
from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.model import Catalogue
from outlast.probe.expectation import Expectation

Subject = Literal["repository", "catalogue", "case-files"]


@attrs.frozen
class CanaryResult:
    """One canary. `expected` is what it was held to: its case's marks, or for a repository the prediction."""

    case: str
    canary: Canary
    line: int
    expected: str
    seen: str
    predicted: Expectation

    @property
    def agrees(self) -> bool:
        return alike(self.expected, self.seen)

    @property
    def as_predicted(self) -> bool:
        return alike(self.predicted.marks, self.seen)


def alike(one: str, other: str) -> bool:
    return all(a == b or "?" in (a, b) for a, b in zip(one, other, strict=True))


@attrs.frozen
class Trial:
    """One session. `case` names the release that ran; `layout` is what it ran on."""

    case: Case
    layout: Layout = attrs.field(repr=False)
    findings: tuple[CanaryResult, ...]

    @property
    def disagreements(self) -> list[CanaryResult]:
        return [finding for finding in self.findings if not finding.agrees]


def finding_of(
    case: Case, layout: Layout, canary: Canary, expected: str, seen: str, predicted: Expectation
) -> CanaryResult:
    return CanaryResult(case.id, canary, line_at(layout.files[canary.path], canary.offset), expected, seen, predicted)


@attrs.frozen
class Measurement:
    """All the sessions of one command. `notes` say what was left out."""

    catalogue: Catalogue = attrs.field(repr=False)
    subject: Subject
    harness: str
    version: str
    trials: tuple[Trial, ...]
    notes: tuple[str, ...] = ()

    @property
    def findings(self) -> list[CanaryResult]:
        return [finding for trial in self.trials for finding in trial.findings]

    @property
    def disagreements(self) -> list[CanaryResult]:
        return [finding for finding in self.findings if not finding.agrees]

    @property
    def contradicted(self) -> list[str]:
        return sorted({record for finding in self.findings for record in suspects(self.catalogue, finding)})

    @property
    def confirmed(self) -> list[str]:
        supported = {record for trial in self.trials for record in supported_by(self.catalogue, trial)}
        return sorted(supported.difference(self.contradicted))


def suspects(catalogue: Catalogue, finding: CanaryResult) -> list[str]:
    """The records behind a wrong prediction that bear on the first checkpoint at which it went wrong."""
    if finding.as_predicted:
        return []
    loaded_as_predicted = alike(finding.predicted.marks[:2], finding.seen[:2])
    records = finding.predicted.records
    return [r for r in records if _concerns_compaction(catalogue, r) == loaded_as_predicted] or list(records)


def _concerns_compaction(catalogue: Catalogue, record_id: str) -> bool:
    record = catalogue.records[record_id]
    return record.kind == Fate.kind or any((era.behaviour or {}).get("stage") == "compaction" for era in record.eras)


def supported_by(catalogue: Catalogue, trial: Trial) -> Iterator[str]:
    """The records behind its right predictions and, if all of it held, those that give it as their evidence."""
    for finding in trial.findings:
        if finding.as_predicted and "?" not in finding.predicted.marks:
            yield from finding.predicted.records
    if all(finding.agrees and finding.as_predicted for finding in trial.findings):
        for record in catalogue.release(trial.case.harness).records:
            if any(item.case == trial.case.id and item.agrees for item in record.era_at(trial.case.version).evidence):
                yield record.id
