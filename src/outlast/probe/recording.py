"""Turns a measurement into cases and evidence, laid out as in the catalogue."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator

import attrs

from outlast.base.files import write_atomic
from outlast.catalogue.cases import Case, expand, marks_in_words, with_observations
from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.model import Catalogue
from outlast.catalogue.records import Evidence, Outcome, Record
from outlast.catalogue.source import CASES, read_table
from outlast.catalogue.structure import structure
from outlast.catalogue.writing import case_toml, record_toml
from outlast.probe.expectation import expectations
from outlast.probe.installation import Installation
from outlast.probe.results import CanaryResult, Measurement, Trial, supported_by, suspects
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import SAMPLE_ROOT
from outlast.probe.script import run_case
from outlast.probe.shrinking import isolate, shrink

MAX_MINIMAL_CASES = 5
MAX_SHRINKING_SECONDS = 180

_CONDITIONS = {"manual": None, "auto": "after automatic compaction", "resume": "after resume"}

Say = Callable[[str], None]


@attrs.define
class _Recording:
    """The cases and changed records that are to be written."""

    catalogue: Catalogue
    cases: dict[str, Case] = attrs.Factory(dict)
    records: dict[str, Record] = attrs.Factory(dict)

    def add_evidence(self, record_id: str, case: Case, observed: str, outcome: Outcome | None, agrees: bool) -> None:
        """To the era of the case's release, unless that has our measurement of it already."""
        record = self.records.get(record_id, self.catalogue.records[record_id])
        era, condition = record.era_at(case.version), _CONDITIONS[case.compaction]
        ours = {(item.version, item.condition, item.agrees) for item in era.evidence if item.case}
        if (case.version, condition, agrees) in ours:
            return
        item = Evidence(
            tag="measured",
            observed=f"{observed} Set-up: {case.setup}.",
            case=case.id,
            date=case.date,
            version=case.version,
            condition=condition,
            agrees=agrees,
            outcome=outcome if record.kind == Fate.kind else None,
        )
        eras = [attrs.evolve(era, evidence=(*era.evidence, item)) if each is era else each for each in record.eras]
        self.records[record_id] = attrs.evolve(record, eras=tuple(eras))

    def write(self, folder: str) -> list[str]:
        files = {_case_file(case.id): case_toml(case) for case in self.cases.values()}
        files |= {f"{record.id}.toml": record_toml(record) for record in self.records.values()}
        for name, text in files.items():
            write_atomic(os.path.join(folder, name), text)
        return [os.path.join(folder, name) for name in files]


def record(measurement: Measurement, installation: Installation, folder: str, say: Say) -> list[str]:
    """Writes what is new under `folder`, and returns the paths. Of a repository, only minimal cases are written."""
    recording = _Recording(measurement.catalogue)
    confirmed = set(measurement.confirmed)
    for trial in measurement.trials if measurement.subject != "repository" else ():
        case = _observed_case(measurement.catalogue, trial)
        recording.cases[case.id] = case
        for record_id in sorted(confirmed.intersection(supported_by(measurement.catalogue, trial))):
            recording.add_evidence(record_id, case, "This release did as the record says.", None, True)
    for trial, result in _distinct_surprises(measurement, say):
        recording.write(folder)  # Shrinking is slow, and may be interrupted.
        if minimal := _minimal(_Reproducer(measurement, installation, result), trial, say):
            recording.cases[minimal.id] = minimal
            observed = f"Present: {marks_in_words(result.seen)}. Predicted: {marks_in_words(result.predicted.marks)}."
            for record_id in suspects(measurement.catalogue, result):
                recording.add_evidence(record_id, minimal, observed, _outcome(result.seen), False)
    return recording.write(folder)


def _case_file(case_id: str) -> str:
    return case_id.replace("/", f"/{CASES}/") + ".toml"


def _slug(*words: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", " ".join(words).lower()))


def _observed_case(catalogue: Catalogue, trial: Trial) -> Case:
    """Evidence names its case, so one that the catalogue has is replaced only by the same release's session."""
    case = with_observations(trial.case, {result.canary.token: result.seen for result in trial.results})
    file = os.path.join(catalogue.folder, _case_file(case.id))
    known = structure(read_table(file), Case) if os.path.isfile(file) else case
    if (known.version, known.compaction) == (case.version, case.compaction):
        return case
    if (known.files, known.compaction) == (case.files, case.compaction) and set(case.places) <= set(known.places):
        return known
    mode = "" if case.compaction == known.compaction else case.compaction
    return attrs.evolve(case, id=f"{case.id}-{_slug(case.version, mode)}")


def _distinct_surprises(measurement: Measurement, say: Say) -> Iterator[tuple[Trial, CanaryResult]]:
    kinds: dict[object, tuple[Trial, CanaryResult]] = {}
    for trial in measurement.trials:
        for result in (result for result in trial.results if not result.as_predicted):
            kind = (*suspects(measurement.catalogue, result), result.predicted.marks, result.seen)
            kinds.setdefault(kind, (trial, result))
    if len(kinds) > MAX_MINIMAL_CASES:
        say(f"Of {len(kinds)} kinds of disagreement, the first {MAX_MINIMAL_CASES} become cases.")
    yield from list(kinds.values())[:MAX_MINIMAL_CASES]


class _Reproducer:
    """A test of whether a smaller case still shows one wrong prediction. It fails once its time is up."""

    def __init__(self, measurement: Measurement, installation: Installation, result: CanaryResult) -> None:
        self.result, self._catalogue, self._installation = result, measurement.catalogue, installation
        self._arguments = installation.driver.inert_arguments if measurement.subject == "repository" else ()
        self._deadline = time.monotonic() + MAX_SHRINKING_SECONDS

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def predicts(self, case: Case) -> bool:
        if self.out_of_time:
            return False
        predicted = expectations(self._catalogue, case, expand(case, SAMPLE_ROOT), SAMPLE_ROOT)
        return list(predicted.values()) == [self.result.predicted]

    def observes(self, case: Case) -> bool:
        try:
            return list(run_case(case, self._installation, self._arguments).seen.values()) == [self.result.seen]
        except ProbeError:
            return False  # What was cut is needed for the session to run.

    def shows(self, case: Case) -> bool:
        return self.predicts(case) and self.observes(case)


def _minimal(reproducer: _Reproducer, trial: Trial, say: Say) -> Case | None:
    result = reproducer.result
    where = f"{result.canary.path.removeprefix('repo/')}:{result.line}"
    say(f"Shrinking the disagreement at {where} (for at most {MAX_SHRINKING_SECONDS} s)")
    whole = isolate(trial, result)
    if not reproducer.shows(whole):
        say(f"{where} did not disagree again, so it is not recorded.")
        return None
    # The evaluator is far quicker than a harness, and the least that it needs is often enough.
    case = shrink(whole, reproducer.predicts)
    if not reproducer.observes(case):
        case = shrink(whole, reproducer.shows)
    if reproducer.out_of_time:
        say(f"Out of time: the case for {where} may not be minimal, and may hold much of the original text.")
    case = with_observations(case, {expand(case, SAMPLE_ROOT).canaries[0].token: result.seen})
    digest = hashlib.sha256(repr((case.files, case.symlinks, case.cwd, case.compaction)).encode()).hexdigest()[:6]
    name = _slug(os.path.basename(result.canary.path), case.version, digest)
    return attrs.evolve(case, id=f"{case.harness}/{name}")


def _outcome(seen: str) -> Outcome | None:
    return None if seen[1] != "Y" else "kept" if seen[2] == "Y" else "returns" if seen[3] == "Y" else "lost"
