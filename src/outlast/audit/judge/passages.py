"""Finds the passages of a text that come closest to a set of terms."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from outlast.language.message import Sentence, read_sentence
from outlast.language.pieces import Memo
from outlast.language.prose import MAX_SENTENCE, sentences, unfenced_lines
from outlast.language.words import Language, languages_in, likely_languages

_CANDIDATES = 3
_MOST_HOLDERS = 500
_NEAR_BEST = 0.7
# A second sentence counts for less: two words may meet there by chance.
_NEIGHBOUR_SHARE = 0.7
_LIGHT_SHARE = 0.4
_COVERAGE = attrgetter("coverage")


class Part:
    """One sentence of an indexed text."""

    def __init__(self, text: str, terms: set[str]) -> None:
        self.text, self.terms = text, terms

    @functools.cached_property
    def sentence(self) -> Sentence:
        return read_sentence(self.text)


class ClosePassage(NamedTuple):
    """A sentence, with a neighbour if that adds anything. `coverage` is the share of the terms' weight in them."""

    coverage: float
    main: Part
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts)

    @property
    def terms(self) -> set[str]:
        return self.main.terms if len(self.parts) == 1 else self.parts[0].terms | self.parts[1].terms


class Passages:
    """The sentences of some texts, indexed by their terms."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._parts: list[Part] = []
        holders: dict[str, list[int]] = defaultdict(list)
        for piece, language in chain.from_iterable(map(_pieces, texts)):
            if terms := language.terms(piece):
                number = len(self._parts)
                self._parts.append(Part(piece, terms))
                for term in terms:
                    holders[term].append(number)
        self._holders = holders
        # Such a term only adds to the passages that rarer ones have found, or a long text would cost its square.
        self._ubiquitous = {term for term, numbers in holders.items() if len(numbers) > _MOST_HOLDERS}
        self.terms = holders.keys()
        size = len(self._parts) + 2
        self._rarest = math.log(1 + size)
        self._rarity = Memo(lambda term: math.log(1 + size / len(holders[term])))

    def __len__(self) -> int:
        return len(self._parts)

    def nearest(self, terms: Set[str], light: Set[str], least: float) -> list[ClosePassage]:
        """The few best passages with a coverage of `least` or more, best first. A rarer term weighs more."""
        weights = {term: self._rarity[term] for term in sorted(self.terms & terms)}
        absent = float(len(terms) - len(weights))
        for term in terms & light:
            if term in weights:
                weights[term] *= _LIGHT_SHARE
            else:
                absent -= 1 - _LIGHT_SHARE
        present = sum(weights.values())
        total = present + absent * self._rarest
        if not weights or present < least * total:
            return []
        scores = self._scores(weights)
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
        floor = _NEAR_BEST * scores[best[0]]
        found = [self._widened(number, scores, weights, total) for number in best if scores[number] >= floor]
        return sorted([passage for passage in found if passage.coverage >= least], key=_COVERAGE, reverse=True)

    def _scores(self, weights: dict[str, float]) -> dict[int, float]:
        scores: dict[int, float] = {}
        for term in sorted(weights, key=self._ubiquitous.__contains__) if self._ubiquitous else weights:
            holders, weight = self._holders[term], weights[term]
            if term in self._ubiquitous:
                among = [number for number in scores if term in self._parts[number].terms] if scores else holders
                holders = among[:_MOST_HOLDERS]
            for number in holders:
                scores[number] = scores[number] + weight if number in scores else weight
        return scores

    def _widened(self, number: int, scores: dict[int, float], weights: dict[str, float], total: float) -> ClosePassage:
        main = self._parts[number]
        parts: tuple[Part, ...] = (main,)
        most = 0.0
        for other in (number + 1, number - 1):
            if other in scores:
                neighbour = self._parts[other]
                added = math.fsum(map(weights.__getitem__, (weights.keys() & neighbour.terms) - main.terms))
                if added > most:
                    most, parts = added, (main, neighbour) if other > number else (neighbour, main)
        return ClosePassage((scores[number] + _NEIGHBOUR_SHARE * most) / total, main, parts)


def _pieces(text: str) -> Iterator[tuple[str, Language]]:
    """The sentences outside code blocks, each with its language. One that is too long is cut up."""
    present = languages_in(text)
    for sentence in sentences("\n".join(unfenced_lines(text))):
        likely = likely_languages(sentence) if len(present) > 1 else present
        for start in range(0, len(sentence), MAX_SENTENCE):
            yield sentence[start : start + MAX_SENTENCE], likely[0] if len(likely) == 1 else present[0]
