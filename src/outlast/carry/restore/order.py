"""The order in which messages and sentences are looked at, when there is no time or room for all."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from outlast.language.words import language_tables

_AT_THE_ENDS = 20
_SKIMMED_OF_EACH = 4_000
_SKIMMED_CHARACTERS = 2_000_000


def most_likely_rules_first(texts: Sequence[str]) -> Iterator[int]:
    """Positions from both ends inwards, those with a firm word early.

    The start of a session sets the terms of the work, and its end is the work at hand.
    """
    inwards = from_both_ends(len(texts))
    yield from islice(inwards, _AT_THE_ENDS)
    # These decide only what is looked at first; the detectors decide what is a rule.
    firm_words = [word for table in language_tables("restore").values() for word in table["firm_words"]]
    passed_over, skimmed = [], 0
    for position in inwards:
        text = texts[position][:_SKIMMED_OF_EACH].lower()
        if any(map(text.__contains__, firm_words)):
            yield position
        else:
            passed_over.append(position)
        if (skimmed := skimmed + len(text)) > _SKIMMED_CHARACTERS:
            break
    yield from chain(passed_over, inwards)


def from_both_ends(count: int) -> Iterator[int]:
    return islice(chain.from_iterable(zip(range(count), reversed(range(count)), strict=True)), count)
