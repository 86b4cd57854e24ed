"""A sentence with the cues that it holds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from outlast.audit.language import Clause, Language

# Code, and quotations of four words or more, are someone else's words: their cues do not count.
_QUOTED = re.compile(r"""`[^`]{1,300}`|["“«]\s*(?:[^\s"“”«»]{1,60}\s+){3,60}[^\s"“”«»]{1,60}\s*["”»]""")
_CLOSERS = " *_\"'”’)»"


class Sentence(NamedTuple):
    text: str
    language: Language
    clauses: list[Clause]
    cues: set[str]

    @property
    def is_question(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith("?")

    @property
    def opens_a_list(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith(":")

    def terms(self) -> set[str]:
        return self.language.terms(self.text)

    def subject(self, cue: str) -> set[str]:
        """Its terms, less the words of this cue."""
        words = (clause.words[hit.start : hit.end] for clause in self.clauses for hit in clause.hits if hit.cue == cue)
        return self.terms() - self.language.terms(" ".join(map(" ".join, words)))

    def count(self, cue: str) -> int:
        """How many different phrases of this cue it has, at different places."""
        hits = [(n, hit) for n, clause in enumerate(self.clauses) for hit in clause.hits if hit.cue == cue]
        return min(len({hit.phrase for _, hit in hits}), len({(n, hit.start) for n, hit in hits}))


def read_sentence(text: str, candidates: Sequence[Language]) -> Sentence:
    """In whichever of the languages finds the most cues in it."""
    own = _QUOTED.sub("quoted", text)
    if own.strip(_CLOSERS + ".") == "quoted" and "`" not in text:
        own = text
    if len(candidates) == 1:
        language, clauses = candidates[0], candidates[0].clauses(own)
    else:
        readings = [(language, language.clauses(own)) for language in candidates]
        language, clauses = max(readings, key=lambda reading: sum(len(clause.hits) for clause in reading[1]))
    return Sentence(text, language, clauses, {hit.cue for clause in clauses for hit in clause.hits})
