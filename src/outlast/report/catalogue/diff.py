"""`catalogue diff`: which records differ, and what that changes in a project."""

import json
from collections.abc import Iterator
from itertools import groupby

import attrs

from outlast.base.wording import one_line
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.diff import KeyChange, RecordChange
from outlast.contribute.effects import Effect
from outlast.predict.results import BEST_FIRST
from outlast.report.catalogue.lint import counted
from outlast.report.common.document import json_document
from outlast.report.common.terminal import Terminal

_MOST_EFFECTS = 10
_VALUE_WIDTH = 100


@attrs.frozen
class Side:
    """`releases` are those that were predicted for, by harness. `extrapolated` is only for two releases."""

    name: str
    catalogue: Catalogue
    releases: dict[str, str]
    extrapolated: tuple[str, ...] = ()


@attrs.frozen
class Comparison:
    old: Side
    new: Side
    root: str
    records: list[RecordChange]
    effects: list[Effect]


def render_json(comparison: Comparison) -> str:
    def side(each: Side) -> dict[str, object]:
        catalogue = {"version": each.catalogue.version, "digest": each.catalogue.digest}
        return catalogue | {"releases": each.releases, "extrapolated": each.extrapolated}

    body = {
        "old": side(comparison.old),
        "new": side(comparison.new),
        "root": comparison.root,
        "records": [attrs.asdict(change) for change in comparison.records],
        "effects": [attrs.asdict(effect) for effect in comparison.effects],
    }
    return json_document("catalogue-diff", body)


def render_text(comparison: Comparison, terminal: Terminal, *, everything: bool) -> str:
    lines = [terminal.wrap(comparison.old.name, "From "), terminal.wrap(comparison.new.name, "To   "), ""]
    lines += [
        terminal.paint("Records", "bold"),
        *(list(_records(comparison, terminal, everything)) or ["  No change."]),
    ]
    for name, records in {side.name: side.extrapolated for side in (comparison.old, comparison.new)}.items():
        gap = f"{name} lies outside the evidence of {counted(len(records), 'record')}, so a difference may be missing."
        lines += [terminal.wrap(gap, "  ")] if records else []
    lines += ["", terminal.paint(one_line(f"In {comparison.root}"), "bold")]
    lines += list(_effects(comparison, terminal, everything)) or ["  No instruction's fate changes."]
    if alone := sorted(comparison.old.releases.keys() ^ comparison.new.releases.keys()):
        lines.append(terminal.wrap(f"Not compared, as only one side has it: {', '.join(alone)}.", "  "))
    return "\n".join(lines) + "\n"


def _records(comparison: Comparison, terminal: Terminal, everything: bool) -> Iterator[str]:
    for harness, group in groupby(comparison.records, lambda change: change.harness):
        changes = list(group)
        profile = next((change for change in changes if change.id == f"{harness}/harness"), None)
        if profile and profile.change in ("added", "removed") and not everything:
            yield f"  {profile.change:8} the harness {harness}, with {counted(len(changes), 'record')}"
            continue
        brief = [] if everything else [change for change in changes if change.change == "evidence"]
        for change in (change for change in changes if change not in brief):
            yield terminal.wrap(f"{change.id}: {change.title}", f"  {change.change:8} ")
            yield from (terminal.wrap(_key(key), " " * 13, " " * 15) for key in change.keys)
        if brief:
            yield f"  evidence of {counted(len(brief), 'record')} of {harness}"


def _key(change: KeyChange) -> str:
    old, new = (
        "unset" if value is None else one_line(json.dumps(value, ensure_ascii=False), _VALUE_WIDTH)
        for value in (change.old, change.new)
    )
    return f"{change.key}: {old} -> {new}" + (f" (since {change.since})" if change.since else "")


def _is_worse(effect: Effect) -> bool:
    return BEST_FIRST.index(effect.new) > BEST_FIRST.index(effect.old)


def _effects(comparison: Comparison, terminal: Terminal, everything: bool) -> Iterator[str]:
    for harness, group in groupby(comparison.effects, lambda effect: effect.harness):
        effects = sorted(group, key=lambda effect: not _is_worse(effect))
        releases = dict.fromkeys(side.releases[harness] for side in (comparison.old, comparison.new))
        yield f"  {harness} {' -> '.join(releases)}"
        for effect in effects if everything else effects[:_MOST_EFFECTS]:
            place = one_line(f"{effect.path}:{'-'.join(map(str, dict.fromkeys(effect.lines)))}")
            verdicts = terminal.paint(f"{effect.old} -> {effect.new}", "red" if _is_worse(effect) else "green")
            yield f"    {place}  {verdicts}"
            yield from [terminal.wrap(effect.reason, " " * 6)] if effect.reason else []
            yield from [f"      > {one_line(effect.text, terminal.width - 8)}"] if effect.text else []
        if not everything and len(effects) > _MOST_EFFECTS:
            yield f"    and {len(effects) - _MOST_EFFECTS:,} more; --all lists them"
