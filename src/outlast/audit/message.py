"""A message as sentences, each with the cues that it holds."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from outlast.audit.language import Clause, Language, likely_languages
from outlast.audit.prose import MAX_SENTENCE, is_list_entry, prose_lines, sentences

# Code, and quotations of four words or more, are someone else's words: their cues do not count.
_QUOTED = re.compile(r"""`[^`]{1,300}`|["“«]\s*(?:[^\s"“”«»]{1,60}\s+){3,60}[^\s"“”«»]{1,60}\s*["”»]""")
_CLOSERS = " *_\"'”’)»"
_LONGEST_HEADING = 60
_NO_CUES: Set[str] = frozenset()


class Sentence(NamedTuple):
    text: str
    language: Language
    clauses: list[Clause]
    cues: set[str]
    terms: set[str]
    heading: Set[str]
    """The cues of the heading whose list it is in."""

    @property
    def is_question(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith("?")

    @property
    def opens_a_list(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith(":")

    def all_clauses(self) -> list[Clause]:
        """With the code and quotations that `clauses` leaves out."""
        return self.language.clauses(self.text) if _QUOTED.search(self.text) else self.clauses

    def subject(self, cue: str) -> set[str]:
        """Its terms, less the words of this cue."""
        words = (clause.words[hit.start : hit.end] for clause in self.clauses for hit in clause.hits if hit.cue == cue)
        return self.terms - self.language.terms(" ".join(map(" ".join, words)))

    def count(self, cue: str) -> int:
        """How many different phrases of this cue it has, at different places."""
        hits = [(n, hit) for n, clause in enumerate(self.clauses) for hit in clause.hits if hit.cue == cue]
        return min(len({hit.phrase for _, hit in hits}), len({(n, hit.start) for n, hit in hits}))


def read_sentence(text: str, candidates: Sequence[Language] = (), heading: Set[str] = _NO_CUES) -> Sentence:
    """In whichever of the likely languages finds the most cues in it."""
    own = _QUOTED.sub("quoted", text)
    if "`" not in text and own.strip(_CLOSERS + ".") == "quoted":
        own = text
    language, *others = candidates or likely_languages(text)
    clauses = language.clauses(own)
    for other in others:
        reading = other.clauses(own)
        if _hit_count(reading) > _hit_count(clauses):
            language, clauses = other, reading
    cues = {hit.cue for clause in clauses for hit in clause.hits}
    return Sentence(text, language, clauses, cues, language.terms(text), heading)


def read_message(text: str, role: str) -> list[Sentence]:
    """The sentences of a message's own prose."""
    lines = [line for line in prose_lines(text) if line and not line.isspace()]
    usual = likely_languages("\n".join(lines))
    message: list[Sentence] = []
    heading = _NO_CUES
    for line in lines:
        # People change language from one line to the next.
        own = likely_languages(line) if role == "user" and len(lines) > 1 else usual
        in_list = is_list_entry(line)
        read = [
            read_sentence(part, own if len(own) == 1 else usual, heading if in_list else _NO_CUES)
            for part in sentences(line)
            if len(part) <= MAX_SENTENCE
        ]
        message += read
        if read and not in_list:
            is_heading = read[-1].opens_a_list or line.lstrip().startswith(("#", "**"))
            heading = read[-1].cues if is_heading and len(read[-1].text) < _LONGEST_HEADING else _NO_CUES
    return message


def _hit_count(clauses: list[Clause]) -> int:
    return sum(len(clause.hits) for clause in clauses)
