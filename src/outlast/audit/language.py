"""Turns text into comparable words, by the data in languages/. Case, accents and quote style are folded away."""

import functools
import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from outlast.audit.phrases import BREAK, Hit, Phrases

T = TypeVar("T")

OPPOSITE = "="
"""Joins a scale and a side of it, in the name of a cue from the `opposites` table."""

_FOLDER = os.path.join(os.path.dirname(__file__), "languages")
_DEFAULT = "en"
_STEM_LETTERS = 6
_LONGEST_WORD = 14
_SAMPLE_WORDS, _LONG_SAMPLE_WORDS = 24, 400
_FAIR_SHARE = 0.1
_MEMO_SIZE = 40_000
_QUOTES = str.maketrans("’‘ʼ´“”«»„", '\'\'\'\'"""""')
_PUNCTUATION = ".,;:!?()*\"'"
_NON_ASCII = re.compile(r"[^\x00-\x7f]{1,20}")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PIECE = re.compile(r"\w+(?:(?:[./'-]|(?<=\d),(?=\d))\w+)*|[,;:()!?.|—–→]|^-+$")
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


def fold(text: str) -> str:
    """Lower case, straight quotes, no accents."""
    return text.lower() if text.isascii() else _NON_ASCII.sub(lambda run: _folded(run[0]), text).lower()


_folded = Memo(
    lambda run: _ACCENTS.sub("", unicodedata.normalize("NFKD", run.translate(_QUOTES))).casefold()
).__getitem__


def _pieces(token: str) -> tuple[str, ...]:
    folded = fold(token)
    if folded.isalnum():
        return (folded,)
    return tuple(piece if piece[0].isalnum() or piece[0] == "_" else BREAK for piece in _PIECE.findall(folded))


_pieces_of = Memo(_pieces).__getitem__


def pieces(text: str) -> list[str]:
    """The folded words of a text in any language, with BREAK for the punctuation that ends a clause."""
    return list(chain.from_iterable(map(_pieces_of, text.split())))


def numbers(terms: Iterable[str]) -> set[str]:
    return {term for term in terms if term < ":"}


class Clause(NamedTuple):
    words: list[str]
    hits: list[Hit]
    cues: set[str]

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)


class Language:
    def __init__(self, code: str, data: Mapping[str, Any]) -> None:
        self.code = code
        self.markers = frozenset(data["markers"].split())
        self.letters = frozenset(data["letters"])
        self.acknowledgements = frozenset(data["acknowledgements"].split())
        self.cue_names = frozenset(data["cues"])
        self.ideas = frozenset(data["synonyms"])
        self.units = {word: unit for unit, words in data["units"].items() for word in words.split()}
        self._data = data
        self._phrases: dict[frozenset[str] | None, Phrases] = {}
        self._spellings: dict[str, str] = data["spellings"]
        self._numbers: dict[str, str] = data["numbers"]
        self._function_words = frozenset(data["function_words"].split())
        self._root = re.compile(rf"(.{{3,}}?)(?:{'|'.join(data['suffixes'].split())})?").fullmatch
        self._words_of = Memo(self._token_words).__getitem__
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

    def cues(self, sentence: str, among: frozenset[str] | None = None) -> set[str]:
        """Looking only `among` some cues is quicker."""
        words = [BREAK, *chain.from_iterable(map(self._words_of, sentence.split())), BREAK]
        return (self._phrases.get(among) or self._compile(among)).cues(words)

    def clauses(self, sentence: str) -> list[Clause]:
        find = (self._phrases.get(None) or self._compile(None)).find
        runs = map(str.split, " ".join(self.words(sentence)).split(BREAK))
        return [Clause(words, hits := find(words), {hit[0] for hit in hits}) for words in runs if words]

    def tells_the_past(self, words: list[str]) -> bool:
        """Whether one of these is a verb in the past, and not a present passive such as "are reviewed"."""
        return re.search(self._data["past"], " ".join(words)) is not None

    @functools.cached_property
    def light(self) -> set[str]:
        return self.terms(self._data["light"])

    @functools.cached_property
    def task_words(self) -> set[str]:
        return self.terms(self._data["task_words"])

    def _compile(self, among: frozenset[str] | None) -> Phrases:
        cues = {cue: phrases for cue, phrases in self._data["cues"].items() if among is None or cue in among}
        for scale, sides in self._data["opposites"].items() if among is None else ():
            cues |= {f"{scale}{OPPOSITE}{side}": phrases for side, phrases in enumerate(sides)}
        self._phrases[among] = Phrases(cues, self._data["classes"], frozenset(self._data["lead_ins"].split()))
        return self._phrases[among]

    @functools.cached_property
    def _synonyms(self) -> dict[str, str]:
        return {self._stem(word): idea for idea, words in self._data["synonyms"].items() for word in words.split()}

    def _token_words(self, token: str) -> tuple[str, ...]:
        spellings = self._spellings
        word = token.rstrip(",.:").lower()
        if word.isalpha() and token.isascii():
            return (*spellings.get(word, word).split(), *BREAK * (len(token) - len(word)))
        words: list[str] = []
        for piece in _pieces(token):
            spelt = spellings.get(piece) or spellings.get(piece.replace("'", ""))
            if spelt:
                words += spelt.split()
            elif piece.isalnum():
                words.append(piece)
            else:
                parts = piece.split("'")
                if piece.replace("-", "").replace("'", "").isalpha():
                    parts = piece.replace("-", "'").split("'")
                words += " ".join(spellings.get(part, part) for part in parts).split()
        return tuple(words)

    def _token_terms(self, token: str) -> tuple[str, ...]:
        terms = []
        is_plain = token.isalpha() and token.isascii() and token.lower() not in self._spellings
        for part in (token.lower(),) if is_plain else _PART.findall(" ".join(self._words_of(token))):
            if part[0].isdigit():
                terms.append(_THOUSANDS.sub("", part).replace(",", ".").replace("k", "000"))
            elif part in self._numbers:
                terms.append(self._numbers[part])
            elif part not in self._function_words:
                stem = self._stem(part)
                terms.append(self._synonyms.get(stem, stem))
        return tuple(terms)

    def _stem(self, word: str) -> str:
        """Cut short enough that a word meets its relatives, and often its cognate in another language."""
        if len(word) > _LONGEST_WORD or not word.isalpha():
            return word
        if root := self._root(word):
            word = root[1]
        if len(word) > 3 and word[-1] == word[-2]:
            word = word[:-1]
        return word[:_STEM_LETTERS]


@functools.cache
def languages() -> tuple[Language, ...]:
    """Every language that has a file, the default first."""
    codes = [name.removesuffix(".toml") for name in os.listdir(_FOLDER) if name.endswith(".toml")]
    found = []
    for code in sorted(codes, key=lambda code: (code != _DEFAULT, code)):
        with open(os.path.join(_FOLDER, f"{code}.toml"), "rb") as file:
            found.append(Language(code, tomllib.load(file)))
    return tuple(found)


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
    return list(chain.from_iterable(map(_marked_by, text.split(None, size)[:size])))


def _marks(token: str) -> tuple[Language, ...]:
    if len(token) > _LONGEST_WORD:
        return ()
    if token.isalpha() and token.isascii():
        return _by_marker().get(token.lower(), ())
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
