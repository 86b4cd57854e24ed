"""What another catalogue or release would change for one project's instructions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import attrs

from outlast.base.ranges import Range, line_at
from outlast.predict.results import Prediction, Span, Verdict, best_routes
from outlast.predict.survey import Survey
from outlast.project import paths
from outlast.project.snapshot import Snapshot


@attrs.frozen
class Effect:
    """A stretch of a file whose verdict differs when the agent starts in `start`.

    `text` is its first instruction, where that may be quoted. `example` names a made-up project that it is in.
    """

    harness: str
    path: str
    lines: tuple[int, int]
    old: Verdict
    new: Verdict
    text: str | None
    reason: str = attrs.field(eq=False)
    start: str = attrs.field(eq=False)
    example: str | None = None


Quote = Callable[[str, Range], tuple[int, str | None]]


def _differences(old: Sequence[Span], new: Sequence[Span]) -> Iterator[tuple[Range, Span | None, Span | None]]:
    sides = [best_routes(spans) if spans else [] for spans in (old, new)]
    for begin, end in pairwise(sorted({edge for side in sides for stretch, _ in side for edge in stretch})):
        was, now = (next((span for (first, last), span in side if first <= begin < last), None) for side in sides)
        if _verdict(was) != _verdict(now):
            yield (begin, end), was, now


def _verdict(span: Span | None) -> Verdict:
    return span.verdict if span else "ignored"


def prediction_effects(
    snapshot: Snapshot, old: Prediction | None, new: Prediction, quote: Quote | None = None
) -> list[Effect]:
    """Without `old`, nothing was known of the harness before, and only the text that it loses is an effect."""
    before, after = old.by_file() if old else {}, new.by_file()
    start = snapshot.display(paths.join(snapshot.root, new.scenario.start))
    effects: list[Effect] = []
    for file in sorted(before.keys() | after.keys()):
        data, reached = snapshot.content(file), None
        for (begin, end), was, now in _differences(before.get(file, ()), after.get(file, ())):
            verdicts, lines = (_verdict(was), _verdict(now)), (line_at(data, begin), line_at(data, end - 1))
            if reached == begin and (effects[-1].old, effects[-1].new) == verdicts:
                effects[-1] = attrs.evolve(effects[-1], lines=(effects[-1].lines[0], lines[1]))
            else:
                text, reason = quote(file, (begin, end))[1] if quote else None, now.reason if now else ""
                effects.append(Effect(new.release.id, snapshot.display(file), lines, *verdicts, text, reason, start))
            reached = end
    return effects if old else [attrs.evolve(each, old="unknown") for each in effects if each.new in ("cut", "lost")]


def effects_between(old: Survey, new: Survey) -> list[Effect]:
    """For each harness that both surveys cover."""
    earlier = {prediction.release.id: prediction for prediction in old.predictions}
    pairs = ((earlier[each.release.id], each) for each in new.predictions if each.release.id in earlier)
    return [
        effect
        for before, after in pairs
        for effect in prediction_effects(new.snapshot, before, after, new.first_instruction)
    ]
