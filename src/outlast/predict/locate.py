"""Finds the passage that a person asks about, and what each harness does with it."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Literal, NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.ranges import Range, line_at, line_range, size
from outlast.predict.results import BEST_FIRST, Prediction, Span
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey
from outlast.project.snapshot import Snapshot

MAX_PASSAGES = 1000

_ACCENT = "[\u0300-\u036f\u3099\u309a]"
_LETTER = rf"(?:[^\W_]|{_ACCENT})"
_UNSPACED = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"


class Passage(NamedTuple):
    """A stretch of a file that someone asks about. `line` is None for a whole file."""

    file: str
    bytes: Range
    line: int | None


class Alternative(NamedTuple):
    """A prediction in which the answer differs, and what it supposes.

    That is the other trust, another value of its last condition, the `usual` release, an `earlier` one, or that a
    change `between` two releases has come.
    """

    supposes: Literal["trust", "condition", "usual", "earlier", "changed"]
    prediction: Prediction
    between: tuple[str, str] = ("", "")


class Explanation(NamedTuple):
    """The result of `why`: the passages that were asked about, and the predictions that cover them."""

    survey: Survey
    passages: list[Passage]
    alternatives: Mapping[Scenario, tuple[Alternative, ...]]


def passage_at(snapshot: Snapshot, file: str, line: int | None) -> Passage:
    data = snapshot.content(file)
    if line is None:
        return Passage(file, (0, len(data)), None)
    if not 1 <= line <= size(data, "lines"):
        raise OutlastError(f"{snapshot.display(file)}: has {size(data, 'lines'):,} lines, so no line {line}")
    return Passage(file, line_range(data, line, line), line)


def passages_saying(survey: Survey, text: str, *, whole_words: bool = False) -> list[Passage]:
    """Where the surveyed files have these words in order, whatever the case, spacing, punctuation or Unicode form."""
    return passages_in(survey.snapshot, filter(survey.may_quote, survey.files), text, whole_words=whole_words)


def passages_in(snapshot: Snapshot, files: Iterable[str], text: str, *, whole_words: bool = False) -> list[Passage]:
    """The same in some real files, which need not be ones that may be quoted."""
    pattern, passages = _pattern(text, whole_words), list[Passage]()
    for file in sorted(files, key=lambda file: (file.count("/"), file)):
        data = snapshot.content(file)
        for within in _matches(pattern, data):
            if len(passages) == MAX_PASSAGES:
                raise OutlastError(f"'{text}' is in over {MAX_PASSAGES:,} places. Give more words, or FILE:LINE.")
            passages.append(Passage(file, within, line_at(data, within[0])))
    return passages


def _comparable(text: str) -> str:
    """In one Unicode form, with accents apart from their letters. Each character can be converted by itself."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())


def _pattern(text: str, whole_words: bool) -> re.Pattern[str]:
    """A script that is written without spaces has no whole words. "50" is no whole word of "50,000" or "50.5"."""
    wanted = _comparable(text)
    words = re.findall(f"{_LETTER}+", wanted)
    body = rf"(?:(?!{_LETTER}).){{1,40}}".join(map(re.escape, words)) or re.escape(wanted)
    if whole_words and words:
        before, after = (not re.match(_UNSPACED, edge) for edge in (words[0][0], words[-1][-1]))
        body = rf"(?<![^\W_]|{_ACCENT})(?!(?<=\d[.,])\d){body}" if before else body
        body += rf"(?!{_LETTER})(?!(?<=\d)[.,]\d)" if after else ""
    return re.compile(body, re.DOTALL)


def _matches(pattern: re.Pattern[str], data: bytes) -> Iterator[Range]:
    if data.isascii():
        yield from (found.span() for found in pattern.finditer(data.decode().lower()))
        return
    content = data.decode("utf-8", "surrogateescape")
    forms = {character: _comparable(character) for character in set(content)}
    if spans := [found.span() for found in pattern.finditer(content.translate(str.maketrans(forms)))]:
        sizes = {character: len(character.encode("utf-8", "surrogateescape")) for character in forms}
        ends = array("q", accumulate(len(forms[character]) for character in content))
        offsets = array("q", accumulate(map(sizes.__getitem__, content), initial=0))
        yield from ((offsets[bisect_right(ends, a)], offsets[bisect_left(ends, b) + 1]) for a, b in spans)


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
