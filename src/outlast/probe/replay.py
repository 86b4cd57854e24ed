"""Replays cases, from the catalogue or from files, on the installed release."""

import datetime
import os
from collections.abc import Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.cases import Case, Compaction, expand
from outlast.catalogue.model import Catalogue, suggest
from outlast.catalogue.source import case_files
from outlast.catalogue.structure import structure
from outlast.catalogue.validation import InvalidFilesError, read_checked
from outlast.catalogue.versions import major
from outlast.probe.expectation import expectations
from outlast.probe.installation import Installation
from outlast.probe.results import Trial, result_of
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.script import run_case


def is_case_file(name: str) -> bool:
    return name.endswith(".toml")


def select_cases(catalogue: Catalogue, harness: str, names: Sequence[str]) -> list[Case]:
    """Each name is a case of the catalogue or a TOML file. No names: all the harness's cases."""
    known = {os.path.basename(file).removesuffix(".toml"): file for file in case_files(catalogue.folder, harness)}
    if not names and not known:
        raise OutlastError(f"{catalogue.folder}: has no cases for {harness}")
    cases = []
    for name in dict.fromkeys(names or known):
        file = name if is_case_file(name) else known.get(name.removeprefix(f"{harness}/"))
        if file is None:
            raise OutlastError(f"{harness} has no case '{name}'. {suggest(name, list(known))}")
        cases.append(_read_case(file, harness))
    return cases


def for_release(cases: Sequence[Case], version: str) -> list[Case]:
    """Where a harness has cases for several major versions, those for this release's."""
    return [case for case in cases if major(case.version) == major(version)] or list(cases)


def _read_case(file: str, harness: str) -> Case:
    table, faults = read_checked(file, "case")
    if table is None:
        raise InvalidFilesError(faults)
    case = structure(table, Case)
    if case.harness != harness:
        raise OutlastError(f"{file}: is a case for {case.harness}, not {harness}")
    if not expand(case, "/").canaries:
        raise OutlastError(f"{file}: has no canary. Put {{{{????}}}} in each passage to follow.")
    return case


def replay_case(catalogue: Catalogue, case: Case, installation: Installation, compaction: Compaction | None) -> Trial:
    """Holds each canary to the case's marks, except where the catalogue knows that this release or disk differs."""
    now = attrs.evolve(
        case, version=installation.version, date=datetime.date.today(), compaction=compaction or case.compaction
    )
    try:
        observation = run_case(now, installation)
    except OutlastError as error:
        raise ProbeError(f"{case.id}: {error}") from error
    now = attrs.evolve(now, setup=observation.setup, ignores_case=observation.ignores_case)
    layout = expand(case, observation.root)
    predicted = expectations(catalogue, now, layout, observation.root)
    then = expectations(catalogue, case, layout, observation.root)
    results = []
    for canary in layout.canaries:
        changes = zip(canary.expected, then[canary].marks, predicted[canary].marks, strict=True)
        expected = "".join(marked if old == new or marked == "?" else new for marked, old, new in changes)
        results.append(result_of(now, layout, canary, expected, observation.seen[canary.token], predicted[canary]))
    return Trial(now, layout, tuple(results))
