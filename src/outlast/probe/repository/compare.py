"""Checks the prediction for a real repository against the installed harness."""

import datetime
from collections.abc import Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.base.wording import counted
from outlast.catalogue.cases import Case, Compaction, Layout
from outlast.catalogue.model import Catalogue
from outlast.predict.context.harness import HarnessContext
from outlast.predict.replay import predict_layout
from outlast.predict.scenario import Scenario
from outlast.probe.expectation import expectations
from outlast.probe.installation import Installation
from outlast.probe.repository.copying import Copy
from outlast.probe.repository.planting import plant
from outlast.probe.repository.triggers import find_triggers
from outlast.probe.results import Measurement, Trial, result_of
from outlast.probe.sandbox.workspace import open_workspace
from outlast.probe.script import ContextFullError, run_layout
from outlast.project import paths
from outlast.project.letter_case import disk_ignores_case
from outlast.project.snapshot import Snapshot

# More would fill the context, and the harness would compact before it is asked to.
MAX_READS = 20
FEWER_READS = 4
MAX_SKILLS = 3


def probe_repository(
    catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario, installation: Installation, compaction: Compaction
) -> Measurement:
    """A scenario without reads or skills gets some that set off what loads on demand."""
    scenario = attrs.evolve(scenario, harness=f"{installation.harness}@{installation.version}")
    context = HarnessContext(catalogue, snapshot, attrs.evolve(scenario, read=None, skills=None))
    try:
        return _measure(context, scenario, installation, compaction, MAX_READS)
    except ContextFullError:
        if not scenario.is_long:
            raise
    return _measure(context, scenario, installation, compaction, FEWER_READS)


def _measure(
    context: HarnessContext, scenario: Scenario, installation: Installation, compaction: Compaction, most_reads: int
) -> Measurement:
    catalogue, snapshot = context.catalogue, context.snapshot
    copy = Copy(context)
    if disk_ignores_case(snapshot.root) and not snapshot.ignores_case:
        copy.notes.append("This disk ignores letter case, but the copy's does not. Set TMPDIR to a folder on this one.")
    read, skills = scenario.read or (), scenario.skills or ()
    if scenario.is_long:
        all_reads, all_skills = find_triggers(catalogue, snapshot, context.scenario)
        read, skills = _spread(all_reads, most_reads), _spread(all_skills, MAX_SKILLS)
        copy.notes += _shortfall(read, all_reads, "files that trigger a load were read", "--read")
        copy.notes += _shortfall(skills, all_skills, "skills were invoked", "--skill")
    names = tuple(copy.add_read(_inside(snapshot, path)) for path in read)
    case = Case(
        id=f"{installation.harness}/repository",
        version=installation.version,
        date=datetime.date.today(),
        compaction=compaction,
        git=snapshot.has_git,
        ignores_case=snapshot.ignores_case,
        cwd=copy.name(context.start),
        read=names,
        skills=skills,
        files={},
        symlinks=copy.symlinks,
    )
    trial = _run(catalogue, case, copy, installation)
    if unmarked := sorted(copy.marked - {canary.path for canary in trial.layout.canaries}):
        shown = ", ".join(name.removeprefix("repo/") for name in unmarked[:3]) + (", ..." if unmarked[3:] else "")
        copy.notes.append(f"Did not check {counted(len(unmarked), 'file')} with no room for a canary: {shown}")
    return Measurement(catalogue, "repository", installation.harness, installation.version, (trial,), tuple(copy.notes))


def _spread(items: Sequence[str], most: int) -> tuple[str, ...]:
    return tuple(items[index * len(items) // most] for index in range(most)) if len(items) > most else tuple(items)


def _shortfall(chosen: Sequence[str], possible: Sequence[str], what: str, option: str) -> list[str]:
    note = f"{len(chosen)} of {len(possible):,} {what}; choose others with {option}."
    return [note] if len(chosen) < len(possible) else []


def _inside(snapshot: Snapshot, path: str) -> str:
    absolute = paths.join(snapshot.root, path)
    if not paths.is_inside(absolute, snapshot.root):
        raise OutlastError(f"{path}: is outside the repository, which is all that probe copies")
    return absolute


def _run(catalogue: Catalogue, case: Case, copy: Copy, installation: Installation) -> Trial:
    with open_workspace(case.cwd, installation.cache) as workspace:
        root, originals = str(workspace.root), copy.files
        files = {
            name: data.replace(b"{{ROOT}}", root.encode()) if name.startswith("home/") else data
            for name, data in originals.items()
        }
        prediction = predict_layout(catalogue, case, Layout(files, ()), root)
        copy.notes += [f"{problem.message}." for problem in prediction.problems if problem.code == "scenario"]
        spans = prediction.by_file()
        settings = {paths.relative(file, root) for file, found in spans.items() if found[0].part == "setting"}
        layout = plant(files, {name: spans.get(f"{root}/{name}", ()) for name in sorted(copy.marked | settings)})
        if not layout.canaries:
            raise OutlastError("Nothing to check: the repository has no instruction file with room for a canary.")
        predicted = expectations(catalogue, case, layout, root)
        observation = run_layout(case, layout, workspace, installation, installation.driver.inert_arguments)
    case, seen = attrs.evolve(case, setup=observation.setup), observation.seen
    results = [
        result_of(case, layout, canary, expectation.marks, seen[canary.token], expectation)
        for canary, expectation in predicted.items()
    ]
    # The folder is gone, so a case made from this layout must not name it.
    portable = {name: originals[name] for name in files if name.startswith("home/")}
    return Trial(case, attrs.evolve(layout, files=layout.files | portable), tuple(results))
