"""Looks for text word for word, whatever its case, spacing and quotes."""

import functools
import re
from collections.abc import Iterator, Sequence

from outlast.base.wording import fold
from outlast.language.message import Sentence
from outlast.language.phrases import BREAK
from outlast.language.pieces import Memo, pieces

_MOST_PLACES = 50
_MOST_LINES = 1000
_REACH = 200
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3})")


class LiteralText:
    """Texts to search word for word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._pieces = Memo(lambda line: f"{BREAK} {BREAK} {_joined_pieces(line)} {BREAK} ")

    @functools.cached_property
    def _flat(self) -> str:
        return _flatten(self._folded)

    @functools.cached_property
    def _folded(self) -> str:
        return fold("\n".join(self._texts))

    def _lines_with(self, word: str) -> Iterator[str]:
        """As pieces. Splitting the whole text into those would cost more than judging every item."""
        text, end = self._folded, 0
        for _ in range(_MOST_LINES):
            if (at := text.find(word, end)) < 0:
                return
            end = text.find("\n", at) + 1 or len(text)
            yield self._pieces[text[text.rfind("\n", 0, at) + 1 : end]]

    def has(self, value: str) -> bool:
        """Whole: 50 is not in 5000, nor `db.large` in `db.larger`."""
        if not self._texts:
            return False
        flat = _flatten(fold(value))
        wanted = flat.removesuffix("()").removeprefix("./").rstrip("/.") or flat
        if wanted.startswith(("/", "~/")) and wanted.count("/") > 3 and " " not in wanted:
            # A summary names a file from the project's root.
            wanted = "/".join(wanted.split("/")[-2:])
        text = self._flat
        for at in _places(text, wanted):
            before, after = text[max(0, at - 2) : at], text[at + len(wanted) : at + len(wanted) + 2]
            if not _runs_on(wanted[:1], before[::-1]) and not _runs_on(wanted[-1:], after):
                return True
        return False

    def says(self, sentence: Sentence) -> bool:
        """Word for word, and not inside a longer clause that negates it."""
        longest_first = sorted(filter(str.isalpha, fold(sentence.text).split()), key=len, reverse=True)
        if not all(map(self._flat.__contains__, longest_first)):
            return False
        if not (words := _joined_pieces(sentence.text).strip(f" {BREAK}")):
            return self.has(sentence.text)
        text = "".join(self._lines_with(max(words.split(), key=len)))
        wanted, cues = f" {words} ", sentence.language.cues
        for at in _places(text, wanted):
            before = text[max(0, at - _REACH) : at].rpartition(BREAK)[2].split()[-4:]
            after = text[at + len(wanted) : at + len(wanted) + _REACH].partition(BREAK)[0].split()[:3]
            if not cues(" ".join(before)) & {"negation", "ban"} and not cues(" ".join(after)) & {"negation", "ban"}:
                return True
        return False


def _flatten(folded: str) -> str:
    flat = " ".join(folded.replace("`", "").replace("**", "").replace('"', "'").split())
    return _THOUSANDS.sub("", flat) if "," in flat else flat


def _joined_pieces(text: str) -> str:
    return " ".join(pieces(text.replace("\n", f" {BREAK} ")))


def _places(text: str, wanted: str) -> Iterator[int]:
    at = -1
    for _ in range(_MOST_PLACES):
        if (at := text.find(wanted, at + 1)) < 0:
            return
        yield at


def _runs_on(edge: str, beyond: str) -> bool:
    if edge.isdigit() and beyond[:1] == "." and beyond[1:].isdigit():
        return True
    return edge.isalnum() and (beyond[:1].isalnum() or beyond[:1] == "_")
