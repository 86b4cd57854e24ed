"""Tells, mostly by its grammar, whether a sentence says how to work. Such a rule often has no word like "never"."""

from outlast.language.message import Sentence
from outlast.language.words import Clause

_DIRECTING = frozenset({"errand", "command", "request", "wish", "aim", "permit"})
_WORDS_OF_A_SUBJECT = 4
_LONGEST_HABIT = 200


def says_how_to_work(sentence: Sentence) -> bool:
    """It names a manner, or names part of the work and does two of three things: directs, spans time, sets a limit.

    "Run the linter" is a request. "Run the linter before you push" and "lint only your own files" are rules.
    """
    if "manner" in sentence.cues:
        return not sentence.asks or "request" in sentence.cues
    groups = sentence.word_groups | ({"span"} if "condition" in sentence.cues else set())
    if "work" not in groups or len(sentence.text) > _LONGEST_HABIT or groups.isdisjoint(("span", "limit")):
        return False
    if sentence.asks and sentence.cues.isdisjoint(("request", "reminder")):
        return False
    return directs(sentence) or (
        groups >= {"span", "limit"} and sentence.cues.isdisjoint(("trouble", "idiom", "no_rule"))
    )


def directs(sentence: Sentence) -> bool:
    """Whether it orders, asks for or allows something, as opposed to describing it."""
    if not sentence.cues.isdisjoint((*_DIRECTING, "reminder")):
        return True
    return any(is_imperative(clause, sentence) for clause in sentence.clauses[:2])


def is_imperative(clause: Clause, sentence: Sentence) -> bool:
    """No list holds every verb, so any plain word will do that has an object after it and is no subject."""
    language = sentence.language
    words = [word for word in clause.words if word not in language.lead_ins]
    if len(words) < 2 or not words[0].isalpha() or not language.terms_of(words[:1]) or language.is_inflected(words[0]):
        return False
    opening = words[:_WORDS_OF_A_SUBJECT]
    if "span" in language.word_groups(words[:1]) or "auxiliary" in language.word_groups(opening):
        return False
    return not language.tells_the_past(opening)
