"""Words that exclude one another, such as "at most" and "at least", and the units that numbers are in."""

import re
from collections import defaultdict
from collections.abc import Set

from outlast.base.wording import fold
from outlast.language.message import Sentence
from outlast.language.words import OPPOSITE, numbers

# "Under" and "before" have too many other uses to be compared where no number is.
_OF_NUMBERS = ("bound", "order")
_QUANTITY = re.compile(r"(?<![\w.,])(\d[\d.,]{0,12})[\s-]?([a-z]{1,12})\b")

_Sides = dict[tuple[str, bool], set[str]]


def takes_other_side(said: Sentence, other: Sentence) -> bool:
    """ "At most 80" is not "at least 80"."""
    mine, theirs = _sides(said, other)
    return any(sides.isdisjoint(theirs[key]) for key, sides in mine.items() if key in theirs)


def negates_other_side(said: Sentence, other: Sentence) -> bool:
    """ "Not before 6" is "after 6"."""
    mine, theirs = _sides(said, other)
    return any(sides.isdisjoint(theirs.get((scale, not negated), sides)) for (scale, negated), sides in mine.items())


def has_other_unit(said: Sentence, other: Sentence) -> bool:
    mine, theirs = _units(said), _units(other)
    return any(units.isdisjoint(theirs[number]) for number, units in mine.items() if number in theirs)


def _sides(said: Sentence, other: Sentence) -> tuple[_Sides, _Sides]:
    shared = said.terms & other.terms
    return _sides_about(said, shared), _sides_about(other, shared)


def _sides_about(sentence: Sentence, about: Set[str]) -> _Sides:
    """For each scale, and whether it is negated, the sides taken in the clauses that touch on `about`."""
    found: _Sides = defaultdict(set)
    for clause in sentence.all_clauses:
        taken = [hit for hit in clause.hits if OPPOSITE in hit.cue]
        shared = sentence.language.terms_of(clause.words) & about if taken else set()
        for hit in taken:
            scale, _, side = hit.cue.partition(OPPOSITE)
            if numbers(shared) or (scale not in _OF_NUMBERS and about):
                found[scale, any(h.cue == "negation" and h.start < hit.start for h in clause.hits)].add(side)
    return found


def _units(sentence: Sentence) -> dict[str, set[str]]:
    found = defaultdict(set)
    for number, word in _QUANTITY.findall(fold(sentence.text)):
        if unit := sentence.language.units.get(word):
            found[number].add(unit)
    return found
