"""What another catalogue or release would change for one project's instructions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs

from outlast.base.ranges import Range, line_at
from outlast.predict.results import Prediction, Span, Verdict, best_routes
from outlast.predict.survey import Survey
from outlast.project import paths


@attrs.frozen
class Effect:
    """A stretch of a file whose verdict differs when the agent starts in `start`.

    `text` is its first instruction, where that may be quoted.
    """

    harness: str
    path: str
    lines: tuple[int, int]
    old: Verdict
    new: Verdict
    text: str | None
    reason: str = attrs.field(eq=False)
    start: str = attrs.field(eq=False)


def _differences(old: Sequence[Span], new: Sequence[Span]) -> Iterator[tuple[Range, Span | None, Span | None]]:
    sides = [best_routes(spans) if spans else [] for spans in (old, new)]
    for begin, end in pairwise(sorted({edge for side in sides for stretch, _ in side for edge in stretch})):
        was, now = (next((span for (first, last), span in side if first <= begin < last), None) for side in sides)
        if _verdict(was) != _verdict(now):
            yield (begin, end), was, now


def _verdict(span: Span | None) -> Verdict:
    return span.verdict if span else "ignored"


def _file_effects(survey: Survey, file: str, old: Sequence[Span], new: Prediction, now: Sequence[Span]) -> list[Effect]:
    snapshot = survey.snapshot
    data, start = snapshot.content(file), snapshot.display(paths.join(snapshot.root, new.scenario.start))
    effects: list[Effect] = []
    reached = None
    for (begin, end), before, after in _differences(old, now):
        verdicts, last = (_verdict(before), _verdict(after)), line_at(data, end - 1)
        if reached == begin and (effects[-1].old, effects[-1].new) == verdicts:
            effects[-1] = attrs.evolve(effects[-1], lines=(effects[-1].lines[0], last))
        else:
            text, reason = survey.first_instruction(file, (begin, end))[1], after.reason if after else ""
            lines = (line_at(data, begin), last)
            effects.append(Effect(new.release.id, snapshot.display(file), lines, *verdicts, text, reason, start))
        reached = end
    return effects


def prediction_effects(survey: Survey, old: Prediction | None, new: Prediction) -> list[Effect]:
    """Without `old`, nothing was known of the harness before, and only the text that it loses is an effect."""
    before, after = old.by_file() if old else {}, new.by_file()
    files = sorted(before.keys() | after.keys())
    effects = [e for file in files for e in _file_effects(survey, file, before.get(file, ()), new, after.get(file, ()))]
    return effects if old else [attrs.evolve(each, old="unknown") for each in effects if each.new in ("cut", "lost")]


def effects_between(old: Survey, new: Survey) -> list[Effect]:
    """For each harness that both surveys cover."""
    earlier = {prediction.release.id: prediction for prediction in old.predictions}
    pairs = ((earlier[each.release.id], each) for each in new.predictions if each.release.id in earlier)
    return [effect for before, after in pairs for effect in prediction_effects(new, before, after)]
