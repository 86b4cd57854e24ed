"""Finds the passages of a text that come closest to a set of terms."""

import math
from collections import defaultdict
from collections.abc import Iterable, Set
from typing import NamedTuple

from outlast.audit.language import Language, likely_languages
from outlast.audit.prose import MAX_SENTENCE, sentences

_CANDIDATES = 4
# A second sentence counts for less: two words may meet there by chance.
_NEIGHBOUR_SHARE = 0.7
_LIGHT_SHARE = 0.4


class Part(NamedTuple):
    text: str
    language: Language
    terms: set[str]


class Passage(NamedTuple):
    """A sentence, then its neighbour if that adds anything. `coverage` is the share of the terms' weight in them."""

    coverage: float
    parts: tuple[Part, ...]
    text: str

    @property
    def terms(self) -> set[str]:
        return set().union(*(part.terms for part in self.parts))


class Passages:
    def __init__(self, texts: Iterable[str]) -> None:
        self._parts: list[Part] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for text in texts:
            language = likely_languages(text)[0]
            for sentence in sentences(text):
                for start in range(0, len(sentence), MAX_SENTENCE):
                    self._add(sentence[start : start + MAX_SENTENCE], language)

    def __len__(self) -> int:
        return len(self._parts)

    def _add(self, text: str, language: Language) -> None:
        if terms := language.terms(text):
            number = len(self._parts)
            self._parts.append(Part(text, language, terms))
            for term in terms:
                self._holders[term].append(number)

    def weights(self, terms: Set[str], light: Set[str]) -> dict[str, float]:
        """Each term's share of the whole. The rarer it is here, the more it says."""
        size = len(self._parts) + 2
        rarity = {term: math.log(1 + size / max(1, len(self._holders.get(term, ())))) for term in sorted(terms)}
        for term in terms & light:
            rarity[term] *= _LIGHT_SHARE
        total = sum(rarity.values())
        return {term: weight / total for term, weight in rarity.items()}

    def nearest(self, weights: dict[str, float]) -> list[Passage]:
        """The few best passages, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for number in self._holders.get(term, ()):
                scores[number] += weight
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
        found = [self._widened(number, scores, weights) for number in best]
        return sorted(found, key=lambda passage: -passage.coverage)

    def _widened(self, number: int, scores: dict[int, float], weights: dict[str, float]) -> Passage:
        part = self._parts[number]
        passage = Passage(scores[number], (part,), part.text)
        for other in (number + 1, number - 1):
            if other in scores:
                neighbour = self._parts[other]
                added = sum(w for term, w in weights.items() if term in neighbour.terms and term not in part.terms)
                coverage = scores[number] + _NEIGHBOUR_SHARE * added
                if coverage > passage.coverage:
                    text = f"{part.text} {neighbour.text}" if other > number else f"{neighbour.text} {part.text}"
                    passage = Passage(coverage, (part, neighbour), text)
        return passage
