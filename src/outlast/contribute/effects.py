"""What another catalogue or release would change for one project's instructions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs

from outlast.base.ranges import Range, line_at
from outlast.predict.results import Span, Verdict, best_routes
from outlast.predict.survey import Survey


@attrs.frozen
class Effect:
    """A stretch of a file whose verdict differs. `text` is its first instruction, where that may be quoted."""

    harness: str
    path: str
    lines: tuple[int, int]
    old: Verdict
    new: Verdict
    text: str | None
    reason: str


def _differences(old: Sequence[Span], new: Sequence[Span]) -> Iterator[tuple[Range, Span | None, Span | None]]:
    sides = [best_routes(spans) if spans else [] for spans in (old, new)]
    for begin, end in pairwise(sorted({edge for side in sides for stretch, _ in side for edge in stretch})):
        was, now = (next((span for (first, last), span in side if first <= begin < last), None) for side in sides)
        if _verdict(was) != _verdict(now):
            yield (begin, end), was, now


def _verdict(span: Span | None) -> Verdict:
    return span.verdict if span else "ignored"


def _file_effects(survey: Survey, harness: str, file: str, old: Sequence[Span], new: Sequence[Span]) -> list[Effect]:
    data = survey.snapshot.content(file)
    effects: list[Effect] = []
    reached = None
    for (begin, end), was, now in _differences(old, new):
        verdicts, last = (_verdict(was), _verdict(now)), line_at(data, end - 1)
        if reached == begin and (effects[-1].old, effects[-1].new) == verdicts:
            effects[-1] = attrs.evolve(effects[-1], lines=(effects[-1].lines[0], last))
        else:
            text, path = survey.first_instruction(file, (begin, end))[1], survey.snapshot.display(file)
            lines = (line_at(data, begin), last)
            effects.append(Effect(harness, path, lines, *verdicts, text, now.reason if now else ""))
        reached = end
    return effects


def effects_between(old: Survey, new: Survey) -> list[Effect]:
    """For each harness that both surveys cover."""
    earlier = {prediction.release.id: prediction.by_file() for prediction in old.predictions}
    effects = []
    for prediction in new.predictions:
        harness, after = prediction.release.id, prediction.by_file()
        if (before := earlier.get(harness)) is not None:
            for file in sorted(before.keys() | after.keys()):
                effects += _file_effects(new, harness, file, before.get(file, ()), after.get(file, ()))
    return effects
