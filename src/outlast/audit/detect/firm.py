"""Which sentences are worded as a standing rule. People also say "don't" and "must" of one step, or of the product."""

from outlast.language.message import Sentence
from outlast.language.words import OPPOSITE, Clause

_LONGEST_STATEMENT = 200
_LONGEST_CONVENTION = 70
_LIMITS = frozenset({"negation", "ban", f"bound{OPPOSITE}0"})
_CUES = frozenset({"order", "scope_ban", "firm", "limited_order"})


def is_firm(sentence: Sentence) -> bool:
    if "firm_heading" in sentence.heading:
        return _stands(sentence)
    if sentence.cues.isdisjoint(_CUES):
        return False
    return is_order(sentence) or (_is_stated(sentence) and _stands(sentence))


def is_order(sentence: Sentence) -> bool:
    """Whether it opens with "never", "always" or "do not". Only this is firm in what may be pasted text."""
    if not sentence.language.has_soft_cues:
        return "firm" in sentence.cues and len(sentence.text) <= _LONGEST_STATEMENT and _stands(sentence)
    if "order" not in sentence.cues:
        return False
    opening = _opening(sentence)
    return (opening.has("scope_ban") or _orders(opening, sentence)) and _stands(sentence)


def limits_scope(sentence: Sentence) -> bool:
    """Whether it opens by saying what to leave alone. Only this is firm in a plan, which describes the product."""
    if not sentence.language.has_soft_cues:
        return is_order(sentence) and not sentence.cues.isdisjoint(_LIMITS)
    return "order" in sentence.cues and _opening(sentence).has("scope_ban") and is_order(sentence)


def _is_stated(sentence: Sentence) -> bool:
    """Anywhere in a short sentence that does not start with a condition or a story."""
    cues, first = sentence.cues, sentence.clauses[0]
    if len(sentence.text) > _LONGEST_STATEMENT or first.has("condition"):
        return False
    if "firm" in cues or "scope_ban" in cues:
        return first.has("firm", "scope_ban") or not first.has("no_rule")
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
