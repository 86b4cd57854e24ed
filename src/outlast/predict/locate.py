"""Finds the passage that a person asks about, and what each harness does with it."""

import re
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.ranges import Range, line_at, line_range, size
from outlast.predict.results import BEST_FIRST, Prediction, Span
from outlast.predict.survey import Survey
from outlast.project.snapshot import Snapshot

MAX_PASSAGES = 1000

_WORD = re.compile(r"[^\W_]+")


class Passage(NamedTuple):
    """A stretch of a file that someone asks about. `line` is None for a whole file."""

    file: str
    bytes: Range
    line: int | None


class Explanation(NamedTuple):
    """The result of `why`: the passages that were asked about, and the predictions that cover them."""

    survey: Survey
    passages: list[Passage]


def passage_at(snapshot: Snapshot, file: str, line: int | None) -> Passage:
    data = snapshot.content(file)
    if line is None:
        return Passage(file, (0, len(data)), None)
    if not 1 <= line <= size(data, "lines"):
        raise OutlastError(f"{snapshot.display(file)}: has {size(data, 'lines'):,} lines, so no line {line}")
    return Passage(file, line_range(data, line, line), line)


def passages_saying(survey: Survey, text: str) -> list[Passage]:
    """Where the surveyed files have these words in order, whatever the case, spacing, wrapping or punctuation."""
    words = _WORD.findall(text)
    pattern = re.compile(r"[\W_]{1,40}+".join(map(re.escape, words)) or re.escape(text), re.IGNORECASE)
    files = {span.file for prediction in survey.predictions for span in prediction.spans}
    passages: list[Passage] = []
    for file in sorted(filter(survey.may_quote, files), key=lambda file: (file.count("/"), file)):
        data = survey.snapshot.content(file)
        content, offset, done = data.decode("utf-8", "surrogateescape"), 0, 0
        for found in pattern.finditer(content):
            if len(passages) == MAX_PASSAGES:
                raise OutlastError(f"'{text}' is in over {MAX_PASSAGES:,} places. Give more words, or FILE:LINE.")
            begin = offset + len(content[done : found.start()].encode("utf-8", "surrogateescape"))
            offset, done = begin + len(found[0].encode("utf-8", "surrogateescape")), found.end()
            passages.append(Passage(file, (begin, offset), line_at(data, begin)))
    return passages


def routes_of(prediction: Prediction, passage: Passage) -> list[Span]:
    """The spans that the passage touches, best first. Front matter and comments count only if nothing else does."""
    begin, end = passage.bytes
    spans = [
        span
        for span in prediction.spans
        if span.file == passage.file and (passage.line is None or (span.bytes[0] < end and begin < span.bytes[1]))
    ]
    return sorted(
        [span for span in spans if not span.is_markup] or spans, key=lambda span: BEST_FIRST.index(span.verdict)
    )
