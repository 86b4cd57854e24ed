"""The evaluator's entry points. They depend on their arguments alone."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from outlast.base.ranges import CHARACTERS_PER_TOKEN, Range, merged, size
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.model import Catalogue
from outlast.formats.globs import ANY_FOLDERS
from outlast.predict.assumptions import budgeted
from outlast.predict.content.routes import all_loads
from outlast.predict.context.confined import confined
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.misplaced_keys import report_misplaced_keys
from outlast.predict.context.unread import report_unread
from outlast.predict.discovery.known_files import instruction_files
from outlast.predict.gaps import in_measured_major, under_gaps
from outlast.predict.loads import Load
from outlast.predict.passed_over.reasons import PassedOver
from outlast.predict.results import MARKUP, BudgetUse, Prediction, Problem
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
    snapshot = confined(snapshot) if catalogue.untrusted else snapshot
    contexts = [HarnessContext(catalogue, snapshot, scenario) for scenario in scenarios]
    evaluated = [budgeted(context, all_loads(context)) for context in contexts]
    met = {load.file for loads, _ in evaluated for load in loads if load.part not in ("hook", "setting", "read")}
    as_text = met | {load.file for loads, _ in evaluated for load in loads if load.file != snapshot.file_at(load.via)}
    reasons = [PassedOver(context, loads) for context, (loads, _) in zip(contexts, evaluated, strict=True)]
    asked, meant = list(also), [via for each in reasons for via in each.own_files()]
    vias = (*meant, *sorted(met), *instruction_files(catalogue, snapshot), *asked)
    files = {snapshot.file_at(via) or via: via for via in vias}
    for context in contexts:
        report_misplaced_keys(context)
        context.searches.add((snapshot.root, ANY_FOLDERS))
        # A settings file can hold secrets, so it is not quoted once something takes it for instructions.
        context.found_by_harness -= {
            file.file for file in (*context.settings.files, *context.untrusted_settings)
        } & as_text
    predictions = []
    for context, (loads, uses), passed_over in zip(contexts, evaluated, reasons, strict=True):
        loads = _discreet_loads(context, loads)
        covered = {load.file for load in loads if load.ranges and load.part != "read"}
        unreached = passed_over.loads([via for file, via in files.items() if file not in covered], set(asked))
        predictions.append(_prediction(context, loads + under_gaps(context, unreached), uses, files))
    return predictions


def predict_start(
    catalogue: Catalogue,
    snapshot: Snapshot,
    scenario: Scenario,
    *,
    inherits: bool = True,
) -> Prediction:
    """Only what is found in the start folder and above, so that the tree's size does not matter.

    Unless it `inherits`, rules, skills, hooks and plugins count only in the start folder itself.
    """
    snapshot = confined(snapshot) if catalogue.untrusted else snapshot
    context = HarnessContext(catalogue, snapshot, scenario, searches_on_read=False, inherits=inherits)
    loads, uses = budgeted(context, all_loads(context))
    return _prediction(context, _discreet_loads(context, loads), uses, {})


def _discreet_loads(context: HarnessContext, loads: list[Load]) -> list[Load]:
    return [load if context.may_quote(load.file) else load.discreet() for load in _without_moot_reasons(loads)]


def _prediction(context: HarnessContext, loads: list[Load], uses: list[BudgetUse], files: dict[str, str]) -> Prediction:
    snapshot, loads = context.snapshot, in_measured_major(context, loads)
    report_unread(context, files)
    caveats = [note.behaviour.text for note in context.conditions.all(Note) if note.behaviour.topic == "caveat"]
    return Prediction(
        release=context.release,
        scenario=context.scenario,
        spans=tuple(spans_of(context.release, snapshot, loads)),
        problems=tuple(sorted({_discreet(context, problem) for problem in context.problems})),
        budgets=tuple(uses),
        assumptions=(*context.assumptions, *caveats),
        start_tokens=_start_tokens(snapshot, loads),
        found_by_harness=frozenset(context.found_by_harness),
        conditions=tuple(context.conditions.stated()),
        gaps=tuple(sorted(context.gaps)),
    )


def _discreet(context: HarnessContext, problem: Problem) -> Problem:
    """A message or a target can hold a piece of the file."""
    if problem.code in ("unreadable", "scenario") or context.may_quote(problem.file):
        return problem
    return evolve(problem, message=f"has a problem ({problem.code})", target="")


def _without_moot_reasons(loads: list[Load]) -> list[Load]:
    """A file that is hidden under one name but imported under another has not been ignored."""
    with_text = [load for load in loads if load.ranges and load.part not in ("read", "hook")]
    reached = {load.file for load in with_text if verdict_of(load) != "ignored"}
    beyond_listing = {load.file for load in with_text if verdict_of(load) != "ignored" and load.part != "listing"}
    stopped_later = {load.file for load in with_text if load.cause in ("import-refused", "withheld")}

    def is_moot(load: Load) -> bool:
        if verdict_of(load) != "ignored" or load.cause in MARKUP or load.part in ("read", "hook"):
            return False
        if load.part == "body":
            return load.file in beyond_listing
        return load.file in reached or (load.cause == "hidden" and load.file in stopped_later)

    return [load for load in loads if not is_moot(load)]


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
