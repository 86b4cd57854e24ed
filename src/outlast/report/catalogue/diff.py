"""`catalogue diff`: which records differ, and what that changes in a project."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import attrs

from outlast.base.values import tables
from outlast.base.wording import code_span, counted, markdown, markdown_prose, one_line
from outlast.catalogue.pinning.diff import KeyChange
from outlast.contribute.comparison import Comparison, Side
from outlast.contribute.effects import Effect
from outlast.predict.results import BEST_FIRST
from outlast.report.catalogue.show import variant_sentence
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.formats import Formats, View
from outlast.report.common.markdown import table
from outlast.report.common.terminal import Terminal

_MOST_EFFECTS = 10
_MOST_RECORDS = 8
_VALUE_WIDTH = 100


def _json(comparison: Comparison, _: View) -> str:
    def side(each: Side) -> dict[str, object]:
        return {**catalogue_json(each.catalogue), "releases": each.releases, "extrapolated": each.extrapolated}

    body = {
        "old": side(comparison.old),
        "new": side(comparison.new),
        "root": comparison.root,
        "records": [attrs.asdict(change) for change in comparison.records],
        "effects": [attrs.asdict(effect) for effect in comparison.effects],
    }
    return json_document("catalogue-diff", body)


def _text(comparison: Comparison, view: View) -> str:
    terminal, everything = view
    lines = [terminal.wrap(comparison.old.name, "From "), terminal.wrap(comparison.new.name, "To   "), ""]
    lines.append(terminal.paint("Records", "bold"))
    lines += list(_records(comparison, terminal, everything)) or ["  No change."]
    for name, records in {side.name: side.extrapolated for side in (comparison.old, comparison.new)}.items():
        gap = f"{name} lies outside the evidence of {counted(len(records), 'record')}, so a difference may be missing."
        lines += [terminal.wrap(gap, "  ")] if records else []
    lines += ["", terminal.paint(one_line(_place(comparison)), "bold")]
    lines += _effects(comparison, terminal, everything)
    if not comparison.effects:
        lines.append("  No verdict changes.")
    if alone := sorted(comparison.old.releases.keys() ^ comparison.new.releases.keys()):
        lines.append(terminal.wrap(f"Not compared, as only one side has it: {', '.join(alone)}.", "  "))
    return "\n".join(lines) + "\n"


def _records(comparison: Comparison, terminal: Terminal, everything: bool) -> Iterator[str]:
    """A new harness, mere evidence, and the changes of a harness that has many are only counted."""
    is_shortened = False
    for harness, group in groupby(comparison.records, lambda change: change.harness):
        changes = list(group)
        profile = next((change for change in changes if change.id == f"{harness}/harness"), None)
        if profile and profile.change in ("added", "removed") and not everything:
            yield f"  {profile.change:8} the harness {harness}, with {counted(len(changes), 'record')}"
            continue
        listed = [change for change in changes if everything or change.change != "evidence"]
        if len(listed) > _MOST_RECORDS and not everything:
            listed = []
        for change in listed:
            yield terminal.wrap(f"{change.id}: {change.title}", f"  {change.change:8} ")
            yield from (terminal.wrap(_key(key), " " * 13, " " * 15) for key in change.keys)
        if rest := Counter(change.change for change in changes if change not in listed):
            is_shortened = True
            counts = (
                f"{count:,} {'with other evidence' if kind == 'evidence' else kind}" for kind, count in rest.items()
            )
            yield f"  {harness}: {', '.join(counts)}"
    if is_shortened:
        yield "  --all lists them."


def _key(change: KeyChange) -> str:
    if change.key == "variants":
        before, after = tables(change.old), tables(change.new)
        gained = (f"Now: {variant_sentence(each)}" for each in after if each not in before)
        lost = (f"No longer: {variant_sentence(each)}" for each in before if each not in after)
        return " ".join((*gained, *lost)) or "Its variants are in another order."
    old, new = (
        "unset" if value is None else one_line(json.dumps(value, ensure_ascii=False), _VALUE_WIDTH)
        for value in (change.old, change.new)
    )
    return f"{change.key}: {old} -> {new}" + (f" (since {change.since})" if change.since else "")


def _place(comparison: Comparison) -> str:
    return "Verdicts on the example files and cases" if comparison.on_examples else f"In {comparison.root}"


def _lines(effect: Effect) -> str:
    return f"{effect.path}:{'-'.join(map(str, dict.fromkeys(effect.lines)))}"


def _setting(effect: Effect) -> str:
    return effect.example or ("" if effect.start == "." else f"starting in {effect.start}")


def _is_worse(effect: Effect) -> bool:
    return (
        effect.new in ("cut", "lost")
        if effect.old == "unknown"
        else BEST_FIRST.index(effect.new) > BEST_FIRST.index(effect.old)
    )


def _effects(comparison: Comparison, terminal: Terminal, everything: bool) -> Iterator[str]:
    """Each harness whose release or verdicts differ."""
    for harness, release in comparison.new.releases.items():
        own = (effect for effect in comparison.effects if effect.harness == harness)
        effects = sorted(own, key=lambda effect: not _is_worse(effect))
        releases = dict.fromkeys((comparison.old.releases.get(harness, release), release))
        if effects or len(releases) > 1:
            yield f"  {harness} {' -> '.join(releases)}"
        for effect in effects if everything else effects[:_MOST_EFFECTS]:
            verdicts = terminal.paint(f"{effect.old} -> {effect.new}", "red" if _is_worse(effect) else "green")
            where = f" ({one_line(_setting(effect))})" if _setting(effect) else ""
            yield f"    {one_line(_lines(effect))}  {verdicts}{where}"
            yield from [terminal.wrap(effect.reason, " " * 6)] if effect.reason else []
            yield from [f"      > {one_line(effect.text, terminal.width - 8)}"] if effect.text else []
        if not everything and len(effects) > _MOST_EFFECTS:
            yield f"    and {len(effects) - _MOST_EFFECTS:,} more; --all lists them"


def _markdown(comparison: Comparison, _: View) -> str:
    old, new = (markdown(side.catalogue.version) for side in (comparison.old, comparison.new))
    moved = counted(len(comparison.effects), "verdict moves", "verdicts move")
    lines = [f"# {moved}, and {counted(len(comparison.records), 'record differs', 'records differ')}", ""]
    lines += [f"From catalogue {old} to {new}.", "", f"## {markdown(_place(comparison))}", ""]
    rows = [
        (markdown(each.harness), markdown(_lines(each)), markdown(_setting(each)), each.old, f"**{each.new}**")
        for each in comparison.effects
    ]
    lines += table(("Harness", "Lines", "Where", "Before", "After"), rows) if rows else ["No verdict changes."]
    lines += ["", "## Records", ""]
    for change in comparison.records:
        lines.append(f"- {code_span(change.id)} ({change.change}): {markdown_prose(change.title)}")
        lines += (f"  - {markdown_prose(_key(key))}" for key in change.keys)
    return "\n".join(lines if comparison.records else [*lines, "No change."]) + "\n"


FORMATS: Formats[Comparison] = {"text": _text, "markdown": _markdown, "json": _json}
