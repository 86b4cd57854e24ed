"""Runs a layout through a real harness, and holds the evaluator to what was seen."""

import datetime
from collections import Counter
from pathlib import Path

import attrs

from outlast.base.files import write_atomic
from outlast.catalogue.cases import Case, expand, with_observations
from outlast.catalogue.source import read_table
from outlast.catalogue.structure import structure
from outlast.catalogue.writing import case_toml
from outlast.probe.expectation import expectations
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import SAMPLE_ROOT
from outlast.probe.script import run_case
from outlast.probe.shrinking import isolate_in_case, shrink

ROOT = SAMPLE_ROOT


def observed(case, installation):
    """The case with the installed release, and its marks in the canaries."""
    now = attrs.evolve(case, version=installation.version, date=datetime.date.today())
    observation = run_case(now, installation)
    return with_observations(attrs.evolve(now, setup=observation.setup), observation.seen)


@attrs.frozen
class Notebook:
    """One release's observations, kept in a folder so that no case is run twice."""

    folder: Path

    def _file(self, case):
        return self.folder / f"{case.id.partition('/')[2].removeprefix('layout-')}.toml"

    def has(self, case):
        return self._file(case).exists()

    def recalled(self, case):
        return structure(read_table(str(self._file(case))), Case)

    def observe(self, case, installation):
        write_atomic(self._file(case), case_toml(observed(case, installation)))


def predicted(catalogue, case):
    """Each canary's marks in the session that the probe plays."""
    return {canary: each.marks for canary, each in expectations(catalogue, case, expand(case, ROOT), ROOT).items()}


def disagreements(catalogue, case):
    """Each canary of an observed case that the evaluator gets wrong, with the marks that it predicts."""
    return {canary: said for canary, said in predicted(catalogue, case).items() if not canary.agrees(said)}


def tally(catalogue, case):
    """Counts for an observed case. Text that is neither sent nor predicted to be would only flatter the records."""
    said = predicted(catalogue, case)
    known = [canary for canary, marks in said.items() if marks != "????"]
    counted = [canary for canary in known if "Y" in canary.expected + said[canary]]
    wrong = len(disagreements(catalogue, case))
    always = sum("." not in canary.expected for canary in counted)
    unknown = len(said) - len(known)
    return Counter(
        layouts=1, clean=not wrong, all=len(said), counted=len(counted), wrong=wrong, always=always, unknown=unknown
    )


def shrunk(catalogue, case, installation):
    """As little of an observed case as still shows its first disagreement."""
    target, said = next(iter(disagreements(catalogue, case).items()))

    def still_shows(candidate):
        if list(predicted(catalogue, candidate).values()) != [said]:
            return False
        try:
            return list(run_case(candidate, installation).seen.values()) == [target.expected]
        except ProbeError:
            return False

    return observed(shrink(isolate_in_case(case, target.token), still_shows), installation)
