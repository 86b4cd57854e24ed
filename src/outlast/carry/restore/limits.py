"""Finds, by their words alone, the sentences of a long document that may set a limit on the work."""

import functools
import re
from collections.abc import Iterable, Iterator

from outlast.base.wording import folded_words
from outlast.language.words import language_tables

_HEADING = re.compile(r"#{1,6} |\*\*[^*]+\*\*:?$|[^-*\d].{0,60}:$")


def possible_limits(text: str, sentences: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Those with a word such as "keep" or "only", and all below a heading such as "Out of scope"."""
    below_such_a_heading = False
    for start, stop in sentences:
        if text.startswith("|", start):
            continue  # A row of a table.
        has_word = may_set_a_limit(text[start:stop])
        line_start = text.rfind("\n", max(0, start - len("###### 10. ")), start) + 1
        if line_start and _HEADING.match(text, line_start, stop):
            below_such_a_heading = has_word
        if has_word or below_such_a_heading:
            yield start, stop


def may_set_a_limit(sentence: str) -> bool:
    return not _limit_words().isdisjoint(folded_words(sentence))


@functools.cache
def _limit_words() -> frozenset[str]:
    return frozenset(word for table in language_tables("restore").values() for word in table["limit_words"].split())
