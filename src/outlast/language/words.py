"""Turns text into comparable words, by the data in languages/. Case, accents and quote style are folded away."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from outlast.base.cache import plain_table
from outlast.base.wording import fold
from outlast.catalogue.source import read_table
from outlast.language.phrases import BREAK, Hit, Phrases

T = TypeVar("T")

OPPOSITE = "="
"""Joins a scale and a side of it, in the name of a cue from the `opposites` table."""

_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
_DEFAULT = "en"
_STEM_LETTERS = 6
_SHORTEST_ROOT = 3
_LONGEST_WORD = 14
_SAMPLE_WORDS, _LONG_SAMPLE_WORDS = 24, 400
_FAIR_SHARE = 0.1
_MEMO_SIZE = 40_000
_PUNCTUATION = ".,;:!?()*\"'"
_PIECE = re.compile(r"\w++(?:[./'-]\w++|,(?<=\d,)\d\w*+)*|[,;:()!?.|—–→]|^-+$")
# The digits of a name such as `i2c` are no number, but those of `v2` are.
_PART = re.compile(r"0x\w+|\d+k\b|\d+(?:[.,]\d+)*|v(?=\d)|[^\W\d_][^\W_]*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")

_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f](?=000\b)")


class Memo(dict[str, T]):
    """A function's results by argument, with a bound. `map(memo.__getitem__, ...)` runs without a Python call."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, key: str) -> T:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        result = self[key] = self._function(key)
        return result


def _pieces(token: str) -> tuple[str, ...]:
    folded = fold(token)
    if folded.isalnum():
        return (folded,)
    return tuple([piece if piece[0].isalnum() or piece[0] == "_" else BREAK for piece in _PIECE.findall(folded)])


_pieces_of = Memo(_pieces).__getitem__


def pieces(text: str) -> list[str]:
    """The folded words of a text in any language, with BREAK for the punctuation that ends a clause."""
    return list(chain.from_iterable(map(_pieces_of, text.split())))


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
        self.markers = frozenset(data["markers"].split())
        self.letters = frozenset(data["letters"])
        self.acknowledgements = frozenset(data["acknowledgements"].split())
        self.cue_names = frozenset(data["cues"])
        self.ideas = frozenset(data["synonyms"])
        self.units = {word: unit for unit, words in data["units"].items() for word in words.split()}
        self.data = data
        self._written_out = {short: tuple(words.split()) for short, words in data["spellings"].items()}
        self._numbers: dict[str, str] = data["numbers"]
        self._function_words = frozenset(data["function_words"].split())
        longest_first = sorted(data["suffixes"].split(), key=len, reverse=True)
        self._suffix_backwards = re.compile("|".join(suffix[::-1] for suffix in longest_first)).match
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

    def tells_the_past(self, words: list[str]) -> bool:
        """Whether one of these is a verb in the past, and not a present passive such as "are reviewed"."""
        return re.search(self.data["past"], " ".join(words)) is not None

    @functools.cached_property
    def light(self) -> set[str]:
        return self.terms(self.data["light"])

    @functools.cached_property
    def task_words(self) -> set[str]:
        return self.terms(self.data["task_words"])

    @functools.cached_property
    def _phrases(self) -> Phrases:
        cues = dict(self.data["cues"])
        for scale, sides in self.data["opposites"].items():
            cues |= {f"{scale}{OPPOSITE}{side}": phrases for side, phrases in enumerate(sides)}
        return Phrases(cues, self.data["classes"], frozenset(self.data["lead_ins"].split()))

    @functools.cached_property
    def _synonyms(self) -> dict[str, str]:
        return {self._stem(word): idea for idea, words in self.data["synonyms"].items() for word in words.split()}

    def _token_words(self, token: str) -> tuple[str, ...]:
        words: list[str] = []
        for piece in _pieces(token):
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
        return self._phrases.symbol(self._token_words(token))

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


@functools.cache
def languages() -> tuple[Language, ...]:
    """Every language that has a file, the default first."""
    codes = [name.removesuffix(".toml") for name in os.listdir(_FOLDER) if name.endswith(".toml")]
    codes.sort(key=lambda code: (code != _DEFAULT, code))
    return tuple(Language(code, plain_table(os.path.join(_FOLDER, f"{code}.toml"), read_table)) for code in codes)


def language_tables(name: str) -> dict[str, Mapping[str, Any]]:
    """The table `name` of each language that has one, by the language's code."""
    return {language.code: language.data[name] for language in languages() if name in language.data}


def likely_languages(text: str) -> list[Language]:
    """The language with the most marker words at the text's start; several if that does not tell."""
    marked = _marked(text, _SAMPLE_WORDS)
    if marked and marked.count(marked[0]) == len(marked):
        return marked[:1]
    most = max(map(marked.count, languages()))
    return [language for language in languages() if marked.count(language) == most]


def languages_in(text: str) -> list[Language]:
    """Each language that a fair part of a long text is in, the main one first; all, if that does not tell."""
    marked = _marked(text, _LONG_SAMPLE_WORDS)
    present = [language for language in languages() if marked.count(language) >= _FAIR_SHARE * len(marked)]
    return sorted(present, key=marked.count, reverse=True)


def _marked(text: str, size: int) -> list[Language]:
    return list(chain.from_iterable(filter(None, map(_marked_by, text.split(None, size)[:size]))))


def _marks(token: str) -> tuple[Language, ...]:
    if len(token) > _LONGEST_WORD:
        return ()
    if token.isascii() and "'" not in token:
        return _by_marker().get(token.lower().strip(_PUNCTUATION), ())
    words = fold(token).strip(_PUNCTUATION).split("'")
    marked = [language for language in languages() if not language.markers.isdisjoint(words)]
    if marked or token.isascii():
        return tuple(marked)
    return tuple([language for language in languages() if not language.letters.isdisjoint(token.lower())])


@functools.cache
def _by_marker() -> dict[str, tuple[Language, ...]]:
    words = set[str]().union(*(language.markers for language in languages()))
    return {word: tuple(language for language in languages() if word in language.markers) for word in words}


_marked_by = Memo(_marks).__getitem__
