"""The evaluator's entry points. They depend on their arguments alone."""

from collections.abc import Iterable, Sequence

from outlast.base.ranges import CHARACTERS_PER_TOKEN, Range, merged, size
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.model import Catalogue, Release
from outlast.predict.budget import apply_budgets
from outlast.predict.content.routes import all_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.discovery.ignored import passed_over
from outlast.predict.discovery.known_files import instruction_files
from outlast.predict.loads import Load
from outlast.predict.results import BudgetUse, Prediction
from outlast.predict.scenario import Scenario
from outlast.predict.spans import spans_of, verdict_of
from outlast.project.snapshot import Snapshot


def predict(catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario) -> Prediction:
    """The fate of every instruction file, in one harness and one session."""
    return predict_all(catalogue, snapshot, [scenario])[0]


def predict_all(
    catalogue: Catalogue, snapshot: Snapshot, scenarios: Sequence[Scenario], *, also: Iterable[str] = ()
) -> list[Prediction]:
    """Predictions that all cover the same files: those that any of them meets, and the absolute paths in `also`."""
    sessions = [HarnessContext(catalogue, snapshot, scenario) for scenario in scenarios]
    evaluated = [apply_budgets(session, all_loads(session)) for session in sessions]
    met = {load.file for loads, _ in evaluated for load in loads if load.part not in ("hook", "setting", "read")}
    files = {
        snapshot.file_at(via) or via: via for via in (*sorted(met), *also, *instruction_files(catalogue, snapshot))
    }
    return [_prediction(session, *result, files) for session, result in zip(sessions, evaluated, strict=True)]


def predict_start(catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario, release: Release) -> Prediction:
    """Only what the records in `release` find in the start folder and above, so the tree's size does not matter."""
    session = HarnessContext(catalogue, snapshot, scenario)
    session.release, session.searches_on_read = release, False
    return _prediction(session, *apply_budgets(session, all_loads(session)), {})


def _prediction(session: HarnessContext, loads: list[Load], uses: list[BudgetUse], files: dict[str, str]) -> Prediction:
    snapshot = session.snapshot
    loads = [load if session.may_quote(load.file) else load.discreet() for load in _without_moot_reasons(loads)]
    covered = {load.file for load in loads if load.ranges and load.part != "read"}
    loads += passed_over(session, [via for file, via in files.items() if file not in covered])
    for path, cause in snapshot.unreadable.items():
        if path in files or snapshot.kind(path) == "folder":
            session.report("unreadable", path, 1, f"cannot be read: {cause}")
    for path, why in snapshot.read_in_part.items():
        session.report("unreadable", path, 1, why)
    caveats = [note.behaviour.text for note in session.release.all(Note) if note.behaviour.topic == "caveat"]
    return Prediction(
        release=session.release,
        scenario=session.scenario,
        spans=tuple(spans_of(session.release, snapshot, loads)),
        problems=tuple(sorted(session.problems)),
        budgets=tuple(uses),
        assumptions=(*session.assumptions, *caveats),
        start_tokens=_start_tokens(snapshot, loads),
    )


def _without_moot_reasons(loads: list[Load]) -> list[Load]:
    """A file that is hidden under one name but imported under another has not been ignored."""
    with_text = (load for load in loads if load.ranges and load.part not in ("read", "hook"))
    reached = {load.file for load in with_text if verdict_of(load) != "ignored"}
    return [
        load
        for load in loads
        if load.file not in reached
        or verdict_of(load) != "ignored"
        or load.cause in ("front-matter", "comment")
        or load.part in ("read", "hook")
    ]


def _start_tokens(snapshot: Snapshot, loads: list[Load]) -> int:
    ranges: dict[str, list[Range]] = {}
    characters = 0
    for load in loads:
        if load.present.start:
            ranges.setdefault(load.file, []).extend(load.ranges)
            characters += load.overhead
    for file, pieces in ranges.items():
        characters += sum(size(snapshot.content(file)[begin:end], "characters") for begin, end in merged(pieces))
    return -(-characters // CHARACTERS_PER_TOKEN)
