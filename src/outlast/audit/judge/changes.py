"""How a passage that is about an item differs from it."""

import re
from itertools import chain

from outlast.audit.items import Kind
from outlast.audit.judge.passages import ClosePassage, Part
from outlast.base.wording import fold
from outlast.language.message import Sentence
from outlast.language.opposites import has_other_unit, takes_other_side
from outlast.language.phrases import BREAK
from outlast.language.stance import only_negation_differs, reverses_rule, softens_rule
from outlast.language.words import numbers

NEGATION = "negation inverted"
SOFTENED = "made optional"
NUMBER_CHANGED = "number changed"
NUMBER_GONE = "number gone"
PATH_CHANGED = "path changed"
REASON_GONE = "reason gone"
NOW_A_FACT = "hypothesis turned into fact"
REJECTION_GONE = "rejection gone"
WORD_CHANGED = "word changed"
PART_GONE = "part gone"
INEXACT = "exact text gone"

_CLOSE = 0.6
_FRAME_WORDS = 3
_MISSPELT_LENGTHS = range(6, 30)
_PATH = re.compile(r"(?<![\w.@~/-])(?:[\w.@~-]*+(?:/[\w.@-]++)+|[\w-]{2,}+\.[a-z]{1,5}\b)")
_COUNTING_WORDS = {"0", "1", "2"}


def change(kind: Kind, said: Sentence, passage: ClosePassage) -> str:
    """The gravest way in which the passage fails the item, or nothing."""
    if kind == "constraint" and (how := _rule_change(said, passage.main.sentence)):
        return how
    if len(said.terms - passage.main.terms) <= 1 and only_negation_differs(said, passage.main.sentence):
        return NEGATION
    if how := _number_change(kind, said, passage) or _path_change(kind, said, passage):
        return how
    if _has_other_word(said, passage.main):
        return WORD_CHANGED
    if kind == "hypothesis" and not _has_cue(passage, "hypothesis", "hedge", "rejected") and passage.text[-1] != "?":
        return NOW_A_FACT
    if (
        kind == "rejected"
        and passage.coverage < _CLOSE
        and not _has_cue(passage, "rejected", "negation", "ban", "contrast")
    ):
        return REJECTION_GONE
    if kind in ("decision", "rejected", "reason") and "because" in said.cues and _lost_reason(said, passage.terms):
        return REASON_GONE
    return PART_GONE if kind == "constraint" and _lost_second_ban(said, passage.terms) else ""


def _rule_change(rule: Sentence, other: Sentence) -> str:
    if reverses_rule(rule, other):
        return NEGATION
    if softens_rule(rule, other):
        return SOFTENED
    if numbers(rule.terms & other.terms) and has_other_unit(rule, other):
        return NUMBER_CHANGED
    return WORD_CHANGED if takes_other_side(rule, other) else ""


def _number_change(kind: Kind, said: Sentence, passage: ClosePassage) -> str:
    terms, main = said.terms, passage.main.terms
    unmatched = terms - main
    if not (missing := numbers(unmatched)):
        return ""
    if kind == "constraint" and numbers(terms & main) and missing <= _ruled_out_in_passing(said):
        return ""
    is_exacting = kind in ("constraint", "value")
    gone = missing - passage.terms
    if numbers(main) - terms and (is_exacting or len(unmatched - missing) <= len(terms) // 4):
        return NUMBER_CHANGED if gone or unmatched == missing else ""
    return NUMBER_GONE if is_exacting and gone - _COUNTING_WORDS else ""


def _ruled_out_in_passing(rule: Sentence) -> set[str]:
    """The terms of a later clause that only explains, as in "MySQL 5.7, 8 isn't certified"."""
    asides = (clause for clause in rule.all_clauses[1:] if clause.has("negation") and not clause.has("rule", "wish"))
    return rule.language.terms_of(word for clause in asides for word in clause.words)


def _path_change(kind: Kind, said: Sentence, passage: ClosePassage) -> str:
    if "/" not in said.text and "." not in said.text[:-1]:
        return ""
    own, text = fold(said.text), fold(passage.text)
    mine = {path.strip("@./~") for path in _PATH.findall(own)}
    missing = {path for path in mine if path not in text}
    if not missing:
        return ""
    others = {path.strip("@./~") for path in _PATH.findall(text)} - mine
    if not others or any(other in path for path in missing for other in others):
        return ""
    rest = said.language.terms(_PATH.sub(" ", own))
    return PATH_CHANGED if len(rest - passage.terms) <= len(rest) // (2 if kind == "constraint" else 4) else ""


def _has_other_word(said: Sentence, part: Part) -> bool:
    """The same sentence about something else: "never log card numbers" is not "never log phone numbers"."""
    terms_of = said.language.terms_of
    missing = said.terms - part.terms
    if len(missing) == 2 and "negation" in said.cues:
        # "Avoid" may rightly become "no".
        negations = (c.words[hit.start : hit.end] for c in said.all_clauses for hit in c.hits if hit.cue == "negation")
        missing -= terms_of(chain.from_iterable(negations))
    if len(missing) != 1 or missing <= said.language.light or len(said.terms) < 2:
        return False
    words = [word for word in said.language.words(said.text) if word != BREAK]
    at = next((at for at, word in enumerate(words) if missing <= terms_of([word])), 0)
    before, after = words[max(0, at - _FRAME_WORDS) : at], words[at + 1 : at + 1 + _FRAME_WORDS]
    others = [word for word in said.language.words(part.text) if word != BREAK]
    return len(before + after) >= _FRAME_WORDS and any(
        others[n + 1 : n + 1 + len(after)] == after
        and others[n - len(before) : n] == before
        and terms_of([others[n]]) - said.terms
        and not _is_misspelling(words[at], others[n])
        for n in range(len(before), len(others))
    )


def _is_misspelling(word: str, other: str) -> bool:
    """Whether two long words differ by a letter, or by the order of two."""
    if not (word + other).isalpha() or not all(len(each) in _MISSPELT_LENGTHS for each in (word, other)):
        return False
    first, second = ({each[:at] + each[at + 1 :] for at in range(1, len(each) + 1)} for each in (word, other))
    return not first.isdisjoint(second)


def _has_cue(passage: ClosePassage, *cues: str) -> bool:
    return any(not part.sentence.cues.isdisjoint(cues) for part in passage.parts)


def _lost_reason(said: Sentence, held: set[str]) -> bool:
    """Whether nearly all that only the part from "because" onwards says is gone."""
    words: list[str] = []
    start = 0
    for clause in said.all_clauses:
        start = start or next((len(words) + hit.start for hit in clause.hits if hit.cue == "because"), 0)
        words += clause.words
    reason = said.language.terms_of(words[start:]) - said.language.terms_of(words[:start])
    return start > 0 and len(reason) > 1 and len(reason & held) * 5 < len(reason)


def _lost_second_ban(rule: Sentence, held: set[str]) -> bool:
    """One word, as in "X, not Y", only restates the first clause."""
    if "negation" not in rule.cues:
        return False
    bans = (clause for clause in rule.all_clauses[1:] if clause.has("rule", "wish") and clause.has("negation"))
    return any(len(terms := rule.language.terms_of(ban.words)) > 1 and terms.isdisjoint(held) for ban in bans)
