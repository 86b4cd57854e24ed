"""Turns text into comparable words, by the data in languages/. Case, accents and quote style are folded away."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, product
from typing import Any, NamedTuple

from outlast.base.cache import plain_table
from outlast.base.wording import fold
from outlast.catalogue.source import read_table
from outlast.language.phrases import BREAK, Hit, Phrases
from outlast.language.pieces import Memo, token_pieces

OPPOSITE = "="
"""Joins a scale and a side of it, in the name of a cue from the `opposites` table."""

_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
_DEFAULT, _WITHOUT_TABLE = "en", "other"
_LONGEST_RUN = 40
_STEM_LETTERS = 6
_SHORTEST_ROOT = 3
_LONGEST_WORD = 14
_SAMPLE_WORDS, _LONG_SAMPLE_WORDS = 24, 400
_FAIR_SHARE = 0.1
_SHARED_MARKER = 0.75
_PUNCTUATION = ".,;:!?()*\"'"
# The digits of a name such as `i2c` are no number, but those of `v2` are.
_PART = re.compile(r"0x\w+|\d+k\b|\d+(?:[.,]\d+)*|v(?=\d)|[^\W\d_][^\W_]*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")

_OPTIONAL_KEYS: dict[str, Any] = {
    **dict.fromkeys(
        ("markers", "function_words", "lead_ins", "acknowledgements", "suffixes", "light", "task_words"), ""
    ),
    **{name: {} for name in ("spellings", "numbers", "synonyms", "units", "opposites", "classes", "groups", "cues")},
    "unspaced": False,
}
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f](?=000\b)")


def numbers(terms: Iterable[str]) -> set[str]:
    return {term for term in terms if term < ":"}


class Clause(NamedTuple):
    """The words between two punctuation marks, and the cues among them."""

    words: list[str]
    hits: list[Hit]
    cues: set[str]

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)


class Language:
    """The words and cues of one language, from its file in languages/."""

    def __init__(self, code: str, data: Mapping[str, Any]) -> None:
        self.code = code
        self.data = data = {**_OPTIONAL_KEYS, **data}
        self.has_table = code != _WITHOUT_TABLE
        self.has_soft_cues = "wish" in data["cues"]
        """Its table can also tell a rule that no explicit cue marks."""
        self.markers = frozenset(data["markers"].split())
        self.acknowledgements = frozenset(data["acknowledgements"].split())
        self.lead_ins = frozenset(data["lead_ins"].split())
        self.cue_names = frozenset(data["cues"])
        self.ideas = frozenset(data["synonyms"])
        self.units = {word: unit for unit, words in data["units"].items() for word in words.split()}
        self._written_out = {short: tuple(words.split()) for short, words in data["spellings"].items()}
        self._numbers: dict[str, str] = data["numbers"]
        self._function_words = frozenset(data["function_words"].split())
        self._words_of = Memo(self._token_words).__getitem__
        self._symbol_of = Memo(self._token_symbol).__getitem__
        self._term_of = Memo(self._part_term).__getitem__
        self._terms_of = Memo(self._token_terms).__getitem__

    def words(self, text: str) -> list[str]:
        """`pieces`, with contractions and common misspellings written out."""
        return list(chain.from_iterable(map(self._words_of, text.split())))

    def terms(self, text: str) -> set[str]:
        """What the text is about: stems, with synonyms merged, and numbers."""
        if "000" in text:
            text = _SPACED_THOUSANDS.sub("", text)
        return set(chain.from_iterable(map(self._terms_of, text.split())))

    def terms_of(self, words: Iterable[str]) -> set[str]:
        return set(chain.from_iterable(map(self._terms_of, words)))

    def cues(self, sentence: str) -> frozenset[str]:
        tokens = sentence.split()
        tokens.append(BREAK)
        found = self._phrases.cues(map(self._symbol_of, tokens))
        return frozenset().union(*(clause.cues for clause in self.clauses(sentence))) if found is None else found

    def clauses(self, sentence: str) -> list[Clause]:
        find = self._phrases.find
        runs = map(str.split, " ".join(self.words(sentence)).split(BREAK))
        return [Clause(words, hits := find(words), {hit[0] for hit in hits}) for words in runs if words]

    def word_groups(self, words: Iterable[str]) -> set[str]:
        """The names of the `groups` that have one of these words."""
        said = set(words)
        return {name for name, group in self._groups.items() if not said.isdisjoint(group)}

    def tells_the_past(self, words: list[str]) -> bool:
        """Whether one of these is a verb in the past, and not a present passive such as "are reviewed"."""
        return re.search(self.data["past"], " ".join(words)) is not None

    def is_inflected(self, verb: str) -> bool:
        """Whether it has an ending that an order does not have."""
        return re.search(self.data["inflected"], verb) is not None

    @functools.cached_property
    def pointing_words(self) -> frozenset[str]:
        return frozenset(self.data["pointing_words"].split())

    @functools.cached_property
    def light(self) -> set[str]:
        return self.terms(self.data["light"])

    @functools.cached_property
    def task_words(self) -> set[str]:
        return self.terms(self.data["task_words"])

    @functools.cached_property
    def _groups(self) -> dict[str, frozenset[str]]:
        return {name: frozenset(words.split()) for name, words in self.data["groups"].items()}

    @functools.cached_property
    def _phrases(self) -> Phrases:
        cues = dict(self.data["cues"])
        for scale, sides in self.data["opposites"].items():
            cues |= {f"{scale}{OPPOSITE}{side}": phrases for side, phrases in enumerate(sides)}
        if self.data["unspaced"]:
            cues = {cue: [each for phrase in phrases for each in _spaced_out(phrase)] for cue, phrases in cues.items()}
        return Phrases(cues, self.data["classes"], self.lead_ins)

    @functools.cached_property
    def _suffix_backwards(self) -> Callable[[str], re.Match[str] | None]:
        longest_first = sorted(self.data["suffixes"].split(), key=len, reverse=True)
        return re.compile("|".join(suffix[::-1] for suffix in longest_first) or "(?!)").match

    @functools.cached_property
    def _synonyms(self) -> dict[str, str]:
        return {self._stem(word): idea for idea, words in self.data["synonyms"].items() for word in words.split()}

    def _token_words(self, token: str) -> tuple[str, ...]:
        words: list[str] = []
        for piece in token_pieces(token):
            words += self._written_out.get(piece) or (
                self._compound(piece) if "'" in piece or "-" in piece else (piece,)
            )
        return tuple(words)

    def _compound(self, piece: str) -> tuple[str, ...]:
        """The words of "don't" or "off-limits". A name such as `utf-8` stays whole."""
        bare = piece.replace("'", "")
        if bare in self._written_out:
            return self._written_out[bare]
        parts = (piece.replace("-", "'") if bare.replace("-", "").isalpha() else piece).split("'")
        return tuple([word for part in parts for word in self._written_out.get(part) or (part,)])

    def _token_symbol(self, token: str) -> str:
        word = token.lower()
        is_plain = word.isalpha() and token.isascii() and word not in self._written_out
        return self._phrases.symbol((word,) if is_plain else self._token_words(token))

    def _token_terms(self, token: str) -> tuple[str, ...]:
        word = token.lower()
        if word.isalpha() and token.isascii() and word not in self._written_out:
            return (term,) if (term := self._term_of(word)) else ()
        return tuple(filter(None, map(self._term_of, _PART.findall(" ".join(self._token_words(token))))))

    def _part_term(self, part: str) -> str:
        """Empty for a function word."""
        if part[0].isdigit():
            return _THOUSANDS.sub("", part).replace(",", ".").replace("k", "000")
        if part in self._numbers or part in self._function_words:
            return self._numbers.get(part, "")
        stem = self._stem(part)
        return self._synonyms.get(stem, stem)

    def _stem(self, word: str) -> str:
        """Cut short enough that a word meets its relatives, and often its cognate in another language."""
        if len(word) > _LONGEST_WORD or not word.isalpha():
            return word
        if suffix := self._suffix_backwards(word[: _SHORTEST_ROOT - 1 : -1]):
            word = word[: -suffix.end()]
        if len(word) > 3 and word[-1] == word[-2]:
            word = word[:-1]
        return word[:_STEM_LETTERS]


def _spaced_out(phrase: str) -> list[str]:
    """Each way to read a phrase of a language that has no spaces, with its characters as words."""
    choices = ([" ".join(token_pieces(word)) or word for word in part.split("/")] for part in phrase.split())
    return [" ".join(words) for words in product(*choices)]


@functools.cache
def languages() -> tuple[Language, ...]:
    """Every language that has a file: the default first, then those with the fullest tables."""
    codes = [name.removesuffix(".toml") for name in os.listdir(_FOLDER) if name.endswith(".toml")]
    found = [Language(code, plain_table(os.path.join(_FOLDER, f"{code}.toml"), read_table)) for code in codes]
    return tuple(sorted(found, key=lambda each: (each.code != _DEFAULT, -len(each.cue_names), each.code)))


def language_tables(name: str) -> dict[str, Mapping[str, Any]]:
    """The table `name` of each language that has one, by the language's code."""
    return {language.code: language.data[name] for language in languages() if name in language.data}


def likely_languages(text: str) -> list[Language]:
    """The language with the most marker words at the text's start; several if that does not tell."""
    marked = list(_marked(text, _SAMPLE_WORDS))
    if not marked:
        return _unmarked()
    if len(marked[0]) == 1 and marked.count(marked[0]) == len(marked):
        return list(marked[0])
    # A word that several languages have says less.
    scores = dict.fromkeys(languages(), 0.0)
    for marks in marked:
        for language in marks:
            scores[language] += 1 if marks[0] is marks[-1] else _SHARED_MARKER
    most = max(scores.values())
    return [language for language, score in scores.items() if score == most]


def languages_in(text: str) -> list[Language]:
    """Each language that a fair part of a long text is in, the main one first; several if that does not tell."""
    marked = [each for marks in _marked(text, _LONG_SAMPLE_WORDS) if marks[0] is marks[-1] for each in marks]
    present = [language for language in languages() if marked.count(language) >= _FAIR_SHARE * len(marked)]
    return sorted(present, key=marked.count, reverse=True) if marked else likely_languages(text)


@functools.cache
def _unmarked() -> list[Language]:
    """An explicit cue is also a marker, so only fuller tables can find anything in a text without markers."""
    return [language for language in languages() if language.has_soft_cues]


def _marked(text: str, size: int) -> Iterable[tuple[Language, ...]]:
    return filter(None, map(_marked_by, text.split(None, size)[:size]))


def _marks(token: str) -> tuple[Language, ...]:
    """The languages that a token points to. A run of characters without spaces counts as several words."""
    if token.isascii() and "'" not in token:
        return _by_marker().get(token.lower().strip(_PUNCTUATION), ())
    token = token[:_LONGEST_RUN].lower()
    words = fold(token).strip(_PUNCTUATION).split("'")
    marked = [language for language in languages() if not language.markers.isdisjoint(words)]
    if marked or token.isascii():
        return tuple(marked)
    marked = [each for each in languages() if each.data["letters"] and re.search(each.data["letters"], token)]
    return tuple(marked) * (len(token) // 2 if marked and marked[0].data["unspaced"] else 1)


@functools.cache
def _by_marker() -> dict[str, tuple[Language, ...]]:
    words = set[str]().union(*(language.markers for language in languages()))
    return {word: tuple(language for language in languages() if word in language.markers) for word in words}


_marked_by = Memo(_marks).__getitem__
