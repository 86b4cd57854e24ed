"""Which sentences are worded as a standing rule. People also say "don't" and "must" of one step, or of the product."""

import re
from collections.abc import Sequence

from outlast.audit.detect.habits import directs, is_imperative, says_how_to_work
from outlast.language.message import Sentence
from outlast.language.words import OPPOSITE, Clause

_LONGEST_STATEMENT = 200
_LONGEST_CONVENTION = 70
_SHORT_ORDER = 3
_LIMITS = frozenset({"negation", "ban", f"bound{OPPOSITE}0"})
_STRESSED = re.compile(r"\b(?:NOT|NEVER|ALWAYS|DON.?T)\b")
_CUES = frozenset({"order", "scope_ban", "firm", "firm_opening", "standing", "demand", "obligation", "limited_order"})


def is_firm(sentence: Sentence, cues: Sequence[str] = ("firm", "scope_ban", "demand")) -> bool:
    if is_order(sentence) or _is_listed_habit(sentence):
        return True
    return (_is_stated(sentence, cues) or is_shouted(sentence)) and _stands(sentence)


def is_firm_in_a_brief(sentence: Sentence) -> bool:
    """A lead agent says "must" of the product too."""
    return is_firm(sentence, ("firm", "scope_ban"))


def is_order(sentence: Sentence) -> bool:
    """Whether it opens with "never", "always" or "do not", or is listed under "Rules". Only this is firm in a paste."""
    if "firm_heading" in sentence.heading or ("ban_heading" in sentence.heading and "denial" in sentence.cues):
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
        return False
    leaves_alone = "order" in sentence.cues and _opening(sentence).has("scope_ban") and is_order(sentence)
    return leaves_alone or _is_listed_habit(sentence)


def _is_listed_habit(sentence: Sentence) -> bool:
    """An order about how to work, under a heading such as "Important"."""
    if sentence.heading.isdisjoint(("firm_heading", "stressed_heading")) or len(sentence.text) > _LONGEST_STATEMENT:
        return False
    if sentence.opens_a_list:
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
    # "No new tables" is a rule, and "no new tables needed" a remark.
    if first.has("firm_opening") and not sentence.language.tells_the_past(first.words):
        return True
    if first.has(*stating) or ("demand" in stating and first.cues >= {"sweeping", "obligation"}):
        return True
    if first.has("no_rule"):
        return False
    if not cues.isdisjoint(stating):
        return True
    # "Commit after each step", or "after each step, commit".
    orders = sentence.clauses[: 2 if first.has("standing") else 1]
    if "standing" in cues and any(is_imperative(clause, sentence) for clause in orders):
        return True
    # "Use pnpm, not npm."
    is_short = len(sentence.text) <= _LONGEST_CONVENTION
    return is_short and first.has("limited_order") and not cues.isdisjoint(_LIMITS) and len(sentence.terms) > 1


def _opening(sentence: Sentence) -> Clause:
    """The first clause, or the one after a label such as "Important:"."""
    first, *rest = sentence.clauses
    return rest[0] if rest and first.has("label") and not first.has("order") else first


def _orders(clause: Clause, sentence: Sentence) -> bool:
    """ "Never push" is an order. "Never pushes" describes, and "don't check this in" is about the thing at hand."""
    language = sentence.language
    for hit in clause.hits:
        verb, *rest = clause.words[hit.end :] or [""]
        points = not language.pointing_words.isdisjoint(rest if len(rest) <= _SHORT_ORDER else rest[:1])
        if hit.cue == "order" and not language.is_inflected(verb) and not points:
            return True
    return False


def _stands(sentence: Sentence) -> bool:
    cues = sentence.cues
    is_for_one_step = "not_standing" in cues or ("go_ahead" in cues and "recurring" not in cues)
    is_whole = not sentence.text.endswith(",")
    return is_whole and not is_for_one_step and not sentence.asks and sentence.says_something
