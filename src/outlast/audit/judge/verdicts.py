"""Decides whether a text still says what an item said."""

import functools
import re
from collections.abc import Sequence

from outlast.audit.items import Item, Judgement
from outlast.audit.judge import changes
from outlast.audit.judge.literal import LiteralText
from outlast.audit.judge.passages import ClosePassage, Passages
from outlast.base.redact import redact
from outlast.base.wording import folded_words
from outlast.language.message import Sentence, read_sentence
from outlast.language.prose import MAX_SENTENCE
from outlast.language.stance import stance
from outlast.language.words import Language, languages_in, likely_languages

OTHER_LANGUAGE = "summary in another language"

_KEPT = Judgement("kept")
_DROPPED = Judgement("dropped")
# The share of an item's weight that a passage must hold. Words meet by chance more often in a long summary.
_SHORT_SUMMARY, _LONG_SUMMARY = 15, 120
_ENOUGH_IN_SHORT, _ENOUGH_IN_LONG = 0.25, 0.45
# Other texts were not written about the item, so only a close match counts.
_ENOUGH_ELSEWHERE = 0.7
# A passage that barely matches is seldom about the same thing, so it says nothing against the item.
_ENOUGH_TO_CONTRADICT = 1.4
_ENOUGH_OF_A_VALUE = 0.65
_WORTH_SHOWING = 0.2
_NEAR_BEST = 0.9
_BRIEF = 3
_RULE_CUES = frozenset({"rule", "wish", "negation", "ban", "restriction", "aversion", "about_rules", "rule_heading"})
_LINE_NUMBERS = re.compile(r":\d+(?:-\d+)?$")


class Context:
    """Texts indexed once, to judge many items against. The first is the summary, which may paraphrase freely.

    `exact` holds tool output and source files, which count only where they have an item word for word.
    """

    def __init__(self, summary: str = "", *others: str, exact: Sequence[str] = ()) -> None:
        self._texts = (summary, *others)
        self._prose = LiteralText(self._texts)
        self._exact = LiteralText(exact)

    def quotes(self, item: Item) -> bool:
        return self._prose.has(item.text) or self._exact.has(item.text)

    def judge(self, item: Item, said: Sentence | None = None) -> Judgement:
        """`said` spares reading the item's text again."""
        if item.kind == "value":
            if self.quotes(item):
                return _KEPT
            if item.role != "user" or not _is_prose(item.text):
                return self._without_secret(self._judge_lost_value(item.text))
        said = _with_question(item) if item.asked else said or read_sentence(item.text)
        if item.confidence == "pinned":
            return self._without_secret(self._judge_pinned(item, said))
        judgement = _judge_meaning(item, said, self._summary, self._enough)
        if not judgement.is_loss:
            return judgement
        if self._prose.says(said) or self._exact.has(item.wording):
            return _KEPT
        if len(self._texts) > 1:
            elsewhere = _judge_meaning(item, said, self._others, _ENOUGH_ELSEWHERE, least=_ENOUGH_ELSEWHERE)
            if not elsewhere.is_loss:
                return elsewhere
        if self._may_be_translated(item, said, judgement):
            return Judgement("unknown", OTHER_LANGUAGE)
        return self._without_secret(judgement)

    def _without_secret(self, judgement: Judgement) -> Judgement:
        """A whole sentence can be redacted by itself, but not a line of a key or a piece of an overlong line."""
        is_safe = self._redacted is None or all(word in self._redacted for word in redact(judgement.nearest).split())
        return judgement if is_safe else judgement._replace(nearest="")

    @functools.cached_property
    def _redacted(self) -> str | None:
        """The summary, if it may hold a secret that its passages cut apart."""
        summary = self._texts[0]
        may_be_cut = "PRIVATE KEY" in summary or any(len(line) > MAX_SENTENCE for line in summary.split("\n"))
        return redact(summary) if may_be_cut else None

    def misquotation(self, rule: Item, said: Sentence) -> Judgement | None:
        """How the summary changes a word or number of a rule, if it does. Other differences are mostly chance."""
        if len(said.terms & self._summary.terms) * 2 < len(said.terms):
            return None
        judgement = _judge_meaning(rule, said, self._summary, self._enough)
        shared = len(said.terms & said.language.terms(judgement.nearest))
        is_changed = judgement.how in (changes.NUMBER_CHANGED, changes.WORD_CHANGED)
        return self._without_secret(judgement) if is_changed and shared >= max(2, len(said.terms) / 2) else None

    def _judge_pinned(self, rule: Item, said: Sentence) -> Judgement:
        """Its words must be there, or nearly all of them: in any language, less than that is a loss."""
        if self._prose.says(said) or self._exact.has(rule.text):
            return _KEPT
        judgement = _judge_meaning(rule, said, self._summary, self._enough)
        if judgement.is_loss or (said.language.has_soft_cues and said.terms - said.language.light <= judgement.basis):
            return judgement
        nearest = self._summary.nearest(judgement.basis, said.language.light, _WORTH_SHOWING)
        return Judgement("weakened", changes.INEXACT, nearest[0].text if nearest else "")

    def _may_be_translated(self, item: Item, said: Sentence, judgement: Judgement) -> bool:
        """Only the fullest tables share words. A summary that states no rule holds none in any language."""
        language = self._language
        if language in (None, said.language) or language in likely_languages(said.text):
            return False
        assert language
        if judgement.verdict == "weakened" and language.has_soft_cues and said.language.has_soft_cues:
            return False
        return not (item.is_rule and language.has_soft_cues and language.cues(self._texts[0]).isdisjoint(_RULE_CUES))

    @functools.cached_property
    def _summary(self) -> Passages:
        return Passages(self._texts[:1])

    @functools.cached_property
    def _others(self) -> Passages:
        return Passages(self._texts[1:])

    @functools.cached_property
    def _enough(self) -> float:
        length = (len(self._summary) - _SHORT_SUMMARY) / (_LONG_SUMMARY - _SHORT_SUMMARY)
        return _ENOUGH_IN_SHORT + min(1.0, max(0.0, length)) * (_ENOUGH_IN_LONG - _ENOUGH_IN_SHORT)

    @functools.cached_property
    def _language(self) -> Language | None:
        candidates = languages_in(self._texts[0])
        return candidates[0] if len(candidates) == 1 else None

    def _judge_lost_value(self, value: str) -> Judgement:
        language = self._language or likely_languages(value)[0]
        passages = self._summary.nearest(language.terms(value), frozenset(), least=0.5)
        if not passages:
            return _DROPPED
        name = _LINE_NUMBERS.sub("", value).rpartition("/")[2]
        if passages[0].coverage >= _ENOUGH_OF_A_VALUE or (name and name != value and self._prose.has(name)):
            return Judgement("weakened", changes.INEXACT, passages[0].text)
        return Judgement("dropped", "", passages[0].text)


def judge(item: Item, text: str) -> Judgement:
    """One item against one text. For many items, make a Context."""
    return Context(text).judge(item)


def _with_question(answer: Item) -> Sentence:
    """As one clause, so that a "No" negates what was asked."""
    return read_sentence(" ".join(folded_words(f"{answer.text} {answer.asked}"))[:MAX_SENTENCE])


def _judge_meaning(
    item: Item, said: Sentence, text: Passages, enough: float, least: float = _WORTH_SHOWING
) -> Judgement:
    passages = text.nearest(said.terms, said.language.light, least)
    if item.kind == "constraint" and (demand := _demand(said)):
        passages = sorted(passages + text.nearest(demand, said.language.light, least), key=lambda p: -p.coverage)
    about = [passage for passage in passages if passage.coverage >= enough and _is_no_accident(item, said, passage)]
    if not about:
        close = (p for p in passages if len(said.terms & p.main.terms) >= min(2, len(said.terms) - 1))
        return Judgement("dropped", "", next((passage.text for passage in close), ""))
    gravest = ""
    for passage in about:
        if passage.coverage >= _NEAR_BEST * about[0].coverage:
            if not (how := changes.change(item.kind, said, passage)):
                return Judgement("kept", basis=frozenset(said.terms & passage.terms))
            gravest = gravest or how
    if gravest == changes.NEGATION and about[0].coverage < _ENOUGH_TO_CONTRADICT * enough:
        return Judgement("dropped", "", about[0].text)
    return Judgement("weakened", gravest, about[0].text)


def _is_no_accident(item: Item, said: Sentence, passage: ClosePassage) -> bool:
    """One word in common is chance, unless it is all that the item is about: "pnpm" for "Use pnpm, not npm"."""
    shared = said.terms & passage.main.terms
    light = said.language.light
    if shared <= light and not said.terms <= light:
        return False
    if len(shared) > 1 or said.terms - light <= shared:
        return True
    if item.kind != "constraint":
        is_brief = len(said.terms - light) <= _BRIEF or item.kind == "todo"
        return len(said.terms & passage.terms) > 1 or (is_brief and shared.isdisjoint(said.language.ideas))
    first = stance(said.all_clauses[:1], said.language).terms - light
    return bool(first) and first <= shared


def _demand(rule: Sentence) -> set[str]:
    """The terms of the clauses that make the rule, where others only comment on it."""
    words = [word for clause in rule.all_clauses if clause.has("rule", "wish") for word in clause.words]
    terms = rule.language.terms_of(words)
    is_only_an_aside = len(terms) < 2 and not (rule.all_clauses and rule.all_clauses[0].has("rule", "wish"))
    return set() if is_only_an_aside or terms == rule.terms else terms


def _is_prose(text: str) -> bool:
    return sum(word.isalpha() for word in text.split()) > 2 and ":" not in text
