"""Tells the requests that set the work from those that only keep it moving."""

import functools
import re
from collections.abc import Container

from outlast.base.wording import folded_words
from outlast.language.prose import sentences
from outlast.language.words import language_tables, likely_languages
from outlast.transcripts.events import Message

_LONGEST_CHORE = 80
_FEWEST_WORDS = 3
_FEWEST_TERMS = 2
_UNSPACED_CHARACTERS = 12


def is_chore(text: str) -> bool:
    """Whether a message holds nothing but the words of routine requests, as "commit and push" does."""
    return len(text) <= _LONGEST_CHORE and _chore_words().issuperset(folded_words(text) or [""])


@functools.cache
def _chore_words() -> frozenset[str]:
    return frozenset(word for table in language_tables("restore").values() for word in table["chore_words"].split())


def sets_a_task(prompt: Message, rules: Container[str]) -> bool:
    """Whether a prompt asks for work: it is more than an answer, a chore, a question or one of the `rules`."""
    if prompt.via in ("answer", "refusal") or is_chore(prompt.text):
        return False
    asked = " ".join(text for text in sentences(prompt.text) if text not in rules and not text.endswith(("?", "？")))
    if len(asked.split()) < _FEWEST_WORDS:
        return not asked.isascii() and len(asked) >= _UNSPACED_CHARACTERS
    return len(likely_languages(asked)[0].terms(asked)) >= _FEWEST_TERMS


def announces_work(sentence: str) -> bool:
    """Whether the agent says that it is about to act, as opposed to offering to or waiting."""
    words = " ".join(folded_words(sentence))
    tables = language_tables("open_turn").values()
    return any(re.search(table["announces"], words) and not re.search(table["offers"], words) for table in tables)
