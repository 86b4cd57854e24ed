"""Which sentences are worded as a standing rule. People also say "don't" and "must" of one step, or of the product."""

import re
from collections.abc import Sequence

from outlast.audit.detect.habits import directs, says_how_to_work
from outlast.language.message import Sentence
from outlast.language.words import OPPOSITE, Clause

_LONGEST_STATEMENT = 200
_LONGEST_CONVENTION = 70
_LIMITS = frozenset({"negation", "ban", f"bound{OPPOSITE}0"})
_STRESSED = re.compile(r"\b(?:NOT|NEVER|ALWAYS|DON.?T)\b")
_CUES = frozenset({"order", "scope_ban", "firm", "demand", "limited_order"})


def is_firm(sentence: Sentence, cues: Sequence[str] = ("firm", "scope_ban", "demand")) -> bool:
    if is_order(sentence) or _is_listed_habit(sentence):
        return True
    return (_is_stated(sentence, cues) or is_shouted(sentence)) and _stands(sentence)


def is_firm_in_a_brief(sentence: Sentence) -> bool:
    """A lead agent says "must" of the product too."""
    return is_firm(sentence, ("firm", "scope_ban"))


def is_order(sentence: Sentence) -> bool:
    """Whether it opens with "never", "always" or "do not", or is listed under "Rules". Only this is firm in a paste."""
    if "firm_heading" in sentence.heading:
        return _stands(sentence)
    if not sentence.language.has_soft_cues:
        return "firm" in sentence.cues and len(sentence.text) <= _LONGEST_STATEMENT and _stands(sentence)
    if "order" not in sentence.cues:
        return False
    opening = _opening(sentence)
    return (opening.has("scope_ban") or _orders(opening, sentence)) and _stands(sentence)


def is_shouted(sentence: Sentence) -> bool:
    """ "Use the real dialog, do NOT mock it": a ban with its verb, stressed by capitals."""
    return "stressable" in sentence.cues and _STRESSED.search(sentence.text) is not None


def is_firm_in_a_plan(sentence: Sentence) -> bool:
    """A plan describes the product, so only what to leave alone is firm in it, and a listed way to work."""
    if not sentence.language.has_soft_cues:
        return is_order(sentence) and not sentence.cues.isdisjoint(_LIMITS)
    leaves_alone = "order" in sentence.cues and _opening(sentence).has("scope_ban") and is_order(sentence)
    return leaves_alone or _is_listed_habit(sentence)


def _is_listed_habit(sentence: Sentence) -> bool:
    """An order about how to work, under a heading such as "Important"."""
    if sentence.heading.isdisjoint(("firm_heading", "stressed_heading")) or len(sentence.text) > _LONGEST_STATEMENT:
        return False
    return (is_shouted(sentence) or (says_how_to_work(sentence) and directs(sentence))) and _stands(sentence)


def _is_stated(sentence: Sentence, stating: Sequence[str]) -> bool:
    """Anywhere in a short sentence that does not start with a condition or a story."""
    cues = sentence.cues
    if cues.isdisjoint(_CUES):
        return False
    first = sentence.clauses[0]
    if len(sentence.text) > _LONGEST_STATEMENT or first.has("condition"):
        return False
    if not cues.isdisjoint(stating):
        return first.has(*stating) or not first.has("no_rule")
    # "Use pnpm, not npm."
    return first.has("limited_order") and not cues.isdisjoint(_LIMITS) and len(sentence.text) <= _LONGEST_CONVENTION


def _opening(sentence: Sentence) -> Clause:
    """The first clause, or the one after a label such as "Important:"."""
    first, *rest = sentence.clauses
    return rest[0] if rest and first.has("label") and not first.has("order") else first


def _orders(clause: Clause, sentence: Sentence) -> bool:
    """ "Never push" is an order. "Never pushes" describes, and "don't check this in" is about the thing at hand."""
    language = sentence.language
    for hit in clause.hits:
        verb, *rest = clause.words[hit.end : hit.end + 2] or [""]
        if hit.cue == "order" and not language.is_inflected(verb) and language.pointing_words.isdisjoint(rest):
            return True
    return False


def _stands(sentence: Sentence) -> bool:
    return "not_standing" not in sentence.cues and not sentence.asks and sentence.says_something
