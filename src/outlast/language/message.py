"""A message as sentences, each with the cues that it holds."""

import functools
import re
from collections.abc import Sequence, Set

from outlast.language.prose import MAX_MESSAGE, MAX_SENTENCE, ends, prose_lines, split_line, unfenced_lines
from outlast.language.words import Clause, Language, likely_languages

MAX_SENTENCES = 2000

# Code, and quotations of four words or more, are someone else's words: their cues do not count.
_CODE = re.compile(r"`[^`]{1,300}`")
_QUOTATION = re.compile(r"""["“«]\s*(?:[^\s"“”«»]{1,60}\s+){3,60}[^\s"“”«»]{1,60}\s*["”»]""")
_CLOSERS = " *_\"'”’)»"
_LONGEST_HEADING = 60
_WORDS_PER_TERM = 3
_TERMS_OF_A_HEADING = 2
_NO_CUES: Set[str] = frozenset()


class Sentence:
    """One sentence with its cues. Most hold no cue that matters, so clauses and terms are worked out on demand."""

    def __init__(self, text: str, language: Language, heading: Set[str] = _NO_CUES) -> None:
        self.text = text
        self.language = language
        self.heading = heading
        """The cues of the heading whose list it is in."""
        ending = text.rstrip(_CLOSERS)[-1:]
        self.is_question, self.opens_a_list = ending in ("?", "？"), ending in (":", "：") and not text.endswith(":)")
        own = _CODE.sub("quoted", text) if "`" in text else text
        if ('"' in own or "“" in own or "«" in own) and not _QUOTATION.fullmatch(own.rstrip(".")):
            own = _QUOTATION.sub("quoted", own)
        self._own = own
        self.cues = language.cues(own)

    @functools.cached_property
    def terms(self) -> set[str]:
        return self.language.terms(self.text)

    @functools.cached_property
    def clauses(self) -> list[Clause]:
        return self.language.clauses(self._own)

    @functools.cached_property
    def word_groups(self) -> set[str]:
        return self.language.word_groups(self.language.words(self._own))

    @functools.cached_property
    def all_clauses(self) -> list[Clause]:
        """With the code and quotations that `clauses` leaves out."""
        return self.clauses if self._own == self.text else self.language.clauses(self.text)

    @property
    def asks(self) -> bool:
        """Whether it is a question, with or without the mark."""
        if self.is_question or "question" not in self.cues:
            return self.is_question
        return self.clauses[-1 if self.language.data["unspaced"] else 0].has("question")

    @property
    def says_something(self) -> bool:
        """More than "Scratch that", or the few words that open a list."""
        is_heading = "firm_heading" in self.cues or "rule_heading" in self.cues
        idle_terms = _TERMS_OF_A_HEADING if self.opens_a_list else int(is_heading)
        return "take_back" not in self.cues and len(self.terms) > idle_terms

    def has_terms(self, count: int) -> bool:
        """At least that many. A long sentence is taken to, which spares stemming it."""
        enough = _WORDS_PER_TERM * count
        return len(self.text.split(None, enough)) >= enough or len(self.terms) >= count

    def count(self, cue: str) -> int:
        """How many different phrases of this cue it has, at different places."""
        hits = [(n, hit) for n, clause in enumerate(self.clauses) for hit in clause.hits if hit.cue == cue]
        return min(len({hit.phrase for _, hit in hits}), len({(n, hit.start) for n, hit in hits}))


def read_sentence(text: str, candidates: Sequence[Language] = (), heading: Set[str] = _NO_CUES) -> Sentence:
    """In whichever of the likely languages finds the most cues in it."""
    candidates = candidates or likely_languages(text)
    if len(candidates) == 1:
        return Sentence(text, candidates[0], heading)
    return max((Sentence(text, language, heading) for language in candidates), key=_cue_count)


def _cue_count(sentence: Sentence) -> tuple[bool, int]:
    return not sentence.cues.isdisjoint(("firm", "order")), len(sentence.cues & sentence.language.cue_names)


def read_message(text: str, speaker: str) -> list[Sentence]:
    """The sentences of a message's own prose. An agent does not paste, it fences."""
    by_user, text = speaker == "user", ends(text)
    lines = list(filter(None, map(str.strip, prose_lines(text) if by_user else unfenced_lines(text))))
    usual = candidates = likely_languages("\n".join(lines))
    message: list[Sentence] = []
    section = heading = _NO_CUES
    for line, (marker, parts) in _split(lines):
        if by_user and len(lines) > 1:
            # People change language from one line to the next.
            own = likely_languages(line)
            candidates = own if len(own) == 1 else list(dict.fromkeys((*usual, *own)))
        in_list = marker and marker[0] != "#"
        section = _NO_CUES if marker and not in_list else section
        heading = heading if in_list else section
        for part in parts:
            if len(part) <= MAX_SENTENCE:
                message.append(read_sentence(part, candidates, heading))
        if not in_list and parts and len(parts[-1]) < _LONGEST_HEADING:
            if marker or line.startswith("**") or message[-1].opens_a_list or line.isupper():
                heading = message[-1].cues
            # What an agent is told under "## Rules" is a rule, in a list or not.
            section = heading if marker and speaker != "assistant" else section
    return message


def is_shortened(text: str, message: Sequence[Sentence]) -> bool:
    return len(text) > MAX_MESSAGE or len(message) == MAX_SENTENCES


def _split(lines: list[str]) -> list[tuple[str, tuple[str, list[str]]]]:
    """Each line with its marker and sentences, without the middle of a message that has too many."""
    split = [(line, split_line(line)) for line in lines]
    if sum(map(len, lines)) <= MAX_SENTENCES or sum([len(parts) for _, (_, parts) in split]) <= MAX_SENTENCES:
        return split
    each = [(line, (marker, [part])) for line, (marker, parts) in split for part in parts if len(part) <= MAX_SENTENCE]
    return each if len(each) <= MAX_SENTENCES else each[: MAX_SENTENCES // 2] + each[-MAX_SENTENCES // 2 :]
