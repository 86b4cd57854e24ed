"""Decides whether a text still says what an item said."""

import functools
import re
from collections.abc import Sequence

from outlast.audit import changes
from outlast.audit.items import Item, Judgement
from outlast.audit.language import BREAK, Language, fold, likely_languages, pieces
from outlast.audit.passages import Passage, Passages
from outlast.audit.message import Sentence, read_sentence

OTHER_LANGUAGE = "summary in another language"

_KEPT = Judgement("kept")
# The share of an item's weight that a passage must hold. Words meet by chance more often in a long text.
_SHORT_TEXT, _LONG_TEXT = 15, 120
_ENOUGH_IN_SHORT, _ENOUGH_IN_LONG = 0.25, 0.45
_WORTH_SHOWING = 0.2
_NEAR_BEST = 0.9
_MOST_PLACES = 50
_LINE_NUMBERS = re.compile(r":\d+(?:-\d+)?$")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


class Context:
    """Texts indexed once, to judge many items against. The first, the summary, sets the language.

    `exact` holds tool output and source files, which count only where they have an item word for word.
    """

    def __init__(self, *texts: str, exact: Sequence[str] = ()) -> None:
        self._texts = texts
        self._exact = exact

    def judge(self, item: Item) -> Judgement:
        if item.kind == "value" and self._has_literal(item.text):
            return _KEPT
        if item.kind == "value" and not (item.role == "user" and _is_prose(item.text)):
            return self._judge_lost_value(item.text)
        said = read_sentence(item.text)
        if self._has_verbatim(said):
            return _KEPT
        judgement = self._judge_meaning(item, said)
        if judgement.is_loss and self._exact and _flat(item.text).rstrip(".") in self._flat_exact:
            return _KEPT
        if judgement.is_loss and self._language and self._language not in likely_languages(item.text):
            return Judgement("unknown", OTHER_LANGUAGE, judgement.nearest)
        return judgement

    def quotes(self, item: Item) -> bool:
        """Whether the item is there word for word."""
        return self._has_literal(item.text)

    @functools.cached_property
    def _passages(self) -> Passages:
        return Passages(self._texts)

    @functools.cached_property
    def _language(self) -> Language | None:
        candidates = likely_languages(self._texts[0] if self._texts else "")
        return candidates[0] if len(candidates) == 1 else None

    @functools.cached_property
    def _flat_texts(self) -> str:
        return _flat("\n".join(self._texts))

    @functools.cached_property
    def _flat_exact(self) -> str:
        return _flat("\n".join(self._exact))

    @functools.cached_property
    def _pieces(self) -> str:
        return f" {BREAK} " + " ".join(pieces("\n".join(self._texts).replace("\n", f" {BREAK} "))) + f" {BREAK} "

    def _has_verbatim(self, said: Sentence) -> bool:
        """Word for word, and not inside a longer clause that negates it."""
        wanted = " ".join(pieces(said.text.replace("\n", f" {BREAK} "))).strip(f" {BREAK}")
        if not wanted:
            return _flat(said.text) in self._flat_texts
        text, wanted, at = self._pieces, f" {wanted} ", 0
        for _ in range(_MOST_PLACES):
            if (at := text.find(wanted, at + 1)) < 0:
                break
            before = text[max(0, at - 200) : at].rpartition(BREAK)[2].split()[-4:]
            after = text[at + len(wanted) : at + len(wanted) + 200].partition(BREAK)[0].split()[:3]
            if not any(c.has("negation", "ban") for c in said.language.clauses(" ".join(before))) and not any(
                c.has("ban") for c in said.language.clauses(" ".join(after))
            ):
                return True
        return False

    def _has_literal(self, value: str) -> bool:
        wanted = _flat(value).removesuffix("()").removeprefix("./").rstrip("/") or _flat(value)
        if wanted.startswith(("/", "~/")) and wanted.count("/") > 3:
            # A summary names a file from the project's root.
            wanted = "/".join(wanted.split("/")[-2:])
        return _holds(self._flat_texts, wanted) or (bool(self._exact) and _holds(self._flat_exact, wanted))

    def _judge_lost_value(self, value: str) -> Judgement:
        passages = self._passages.nearest(self._passages.weights(likely_languages(value)[0].terms(value), set()))
        if not passages or passages[0].coverage < 0.5:
            return Judgement("dropped")
        best = passages[0]
        shorter = _LINE_NUMBERS.sub("", value).rpartition("/")[2]
        if best.coverage < 0.65 and not (shorter != value and shorter and self._has_literal(shorter)):
            return Judgement("dropped", "", best.text)
        return Judgement("weakened", changes.INEXACT, best.text)

    def _judge_meaning(self, item: Item, said: Sentence) -> Judgement:
        passages = self._passages.nearest(self._passages.weights(said.terms, said.language.light))
        if item.kind == "constraint" and (core := _demanded(said)):
            passages += self._passages.nearest(self._passages.weights(core, said.language.light))
            passages.sort(key=lambda passage: -passage.coverage)
        if not passages:
            return Judgement("dropped")
        best = passages[0]
        if not self._is_about(best, said):
            return Judgement("dropped", "", best.text if best.coverage >= _WORTH_SHOWING else "")
        how = changes.change(item.kind, said, best)
        others = (passage for passage in passages[1:] if passage.coverage >= _NEAR_BEST * best.coverage)
        if not how or any(not changes.change(item.kind, said, passage) for passage in others):
            return _KEPT
        return Judgement("weakened", how, best.text)

    def _is_about(self, passage: Passage, said: Sentence) -> bool:
        length = min(1.0, max(0.0, (len(self._passages) - _SHORT_TEXT) / (_LONG_TEXT - _SHORT_TEXT)))
        return passage.coverage >= _ENOUGH_IN_SHORT + length * (_ENOUGH_IN_LONG - _ENOUGH_IN_SHORT)


def judge(item: Item, text: str) -> Judgement:
    """One item against one text. For many items, make a Context."""
    return Context(text).judge(item)


def _demanded(rule: Sentence) -> set[str]:
    """The terms of the clauses that make the rule, where others only comment on it."""
    clauses = rule.all_clauses()
    core = [word for clause in clauses if clause.has("rule", "wish") for word in clause.words]
    terms = rule.language.terms(" ".join(core))
    return terms if len(terms) > 1 and terms != rule.terms else set()


def _flat(text: str) -> str:
    flat = " ".join(fold(text).replace("`", "").replace("**", "").replace('"', "'").split())
    return _THOUSANDS.sub("", flat)


def _holds(text: str, value: str) -> bool:
    """Whole: 50 is not in 5000, nor `db.large` in `db.larger`."""
    at = -1
    for _ in range(_MOST_PLACES):
        if (at := text.find(value, at + 1)) < 0:
            return False
        before, after = text[max(0, at - 2) : at].rjust(2), text[at + len(value) : at + len(value) + 2].ljust(2)
        if not _runs_on(value[:1], before[::-1]) and not _runs_on(value[-1:], after):
            return True
    return False


def _runs_on(edge: str, beyond: str) -> bool:
    if edge.isdigit() and beyond[0] == "." and beyond[1].isdigit():
        return True
    return edge.isalnum() and (beyond[0].isalnum() or beyond[0] == "_")


def _is_prose(text: str) -> bool:
    return sum(word.isalpha() for word in text.split()) > 2 and ":" not in text
