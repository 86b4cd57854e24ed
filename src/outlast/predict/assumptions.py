"""Marks the text whose verdict rests on a condition that could only be assumed."""

from collections.abc import Iterator

from attrs import evolve

from outlast.catalogue.kinds.compaction import Budget
from outlast.predict.budget import apply_budgets
from outlast.predict.context.conditions import Conditions
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load
from outlast.predict.results import MARKUP, BudgetUse


def budgeted(context: HarnessContext, loads: list[Load]) -> tuple[list[Load], list[BudgetUse]]:
    """Applies the budgets, and again under each other choice of what they assume, to see which text that changes."""
    assumed_by = context.conditions.assumed_by
    loads = [_depending(load, assumed_by.get(load.records[-1], ())) if _may_depend(load) else load for load in loads]
    result, uses = apply_budgets(context.conditions, loads)
    for name, other in _alternatives(context):
        otherwise: dict[tuple[str, str, str], list[Load]] = {}
        for load in apply_budgets(other, loads)[0]:
            otherwise.setdefault((load.file, load.part, load.via), []).append(load)
        result = [
            _depending(load, {name}) if _differs(load, otherwise[load.file, load.part, load.via]) else load
            for load in result
        ]
    return result, uses


def _may_depend(load: Load) -> bool:
    """An import with a fault of its own fails whatever is assumed."""
    is_faulty = load.remedy and load.cause in ("import-refused", "import-not-followed")
    return load.cause is not None and load.cause not in MARKUP and not is_faulty


def _alternatives(context: HarnessContext) -> Iterator[tuple[str, Conditions]]:
    conditions, scenario = context.conditions, context.scenario
    names = {name for record in context.release.all(Budget) for name in conditions.assumed_by.get(record.id, ())}
    for each in conditions.stated():
        for choice in each.choices if each.name in names else ():
            if choice != each.value:
                supposed = evolve(scenario, conditions=(*scenario.conditions, (each.name, choice)))
                yield each.name, Conditions(context, supposed, context.settings)


def _differs(load: Load, others: list[Load]) -> bool:
    """Whether some of its bytes would be sent at other times."""
    return load not in others and any(
        other.present != load.present and begin < other_end and other_begin < end
        for other in others
        for other_begin, other_end in other.ranges
        for begin, end in load.ranges
    )


def _depending(load: Load, names: set[str] | tuple[()]) -> Load:
    return load.changed(depends_on=tuple(sorted({*load.depends_on, *names}))) if names else load
