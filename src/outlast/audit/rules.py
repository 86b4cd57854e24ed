"""Which of a user's sentences are constraints."""

from collections.abc import Sequence

from outlast.audit.message import Sentence

_FEWEST_TERMS = 2
_LONGEST_HINTED = 140
_FEW_SENTENCES = 6
_MANY_SENTENCES = 30
_RULES_OF_A_SPECIFICATION = 2


def rules_in(message: Sequence[Sentence]) -> set[str]:
    """The longer the message, the likelier that it is a report or a paste, and the plainer a cue must be."""
    statements = [sentence for sentence in message if _says_something(sentence) and not _asks(sentence)]
    rules = {sentence.text for sentence in message if _says_something(sentence) and _is_plain_rule(sentence)}
    if len(message) <= _MANY_SENTENCES:
        rules.update(sentence.text for sentence in statements if _wishes(sentence) or _corrects(sentence))
    if len(message) <= _FEW_SENTENCES:
        rules.update(sentence.text for sentence in statements if _hints(sentence) >= 2)
    if len(rules) >= max(_RULES_OF_A_SPECIFICATION, len(statements) / 3):
        # Rules come in groups, so less is asked of the sentences between them.
        rules.update(sentence.text for sentence in statements if "aim" in sentence.cues)
    return rules


def could_be_rule(sentence: Sentence) -> bool:
    """Whether nothing but the lack of a cue speaks against it."""
    ruled_out = _asks(sentence) or sentence.opens_a_list or sentence.cues & {"no_rule", "idiom"}
    return not ruled_out and len(sentence.terms) >= _FEWEST_TERMS


def _says_something(sentence: Sentence) -> bool:
    return len(sentence.terms) > (_FEWEST_TERMS if sentence.opens_a_list else 0) and "take_back" not in sentence.cues


def _asks(sentence: Sentence) -> bool:
    return sentence.is_question or any(clause.has("question") for clause in sentence.clauses[:1])


def _is_plain_rule(sentence: Sentence) -> bool:
    if "rule_question" in sentence.cues:
        return True
    if not _asks(sentence):
        return "rule" in sentence.cues or "rule_heading" in sentence.heading
    # "No new tables, ok?"
    first = sentence.clauses[0]
    return len(sentence.clauses) > 1 and first.has("rule", "wish") and not first.has("question", "no_rule")


def _wishes(sentence: Sentence) -> bool:
    """A story that follows a wish explains it; one that comes first makes the wish part of the story."""
    first = next((clause for clause in sentence.clauses if clause.has("wish", "no_rule")), None)
    return first is not None and not first.has("no_rule")


def _corrects(sentence: Sentence) -> bool:
    """A refusal, then what to do instead."""
    clauses = sentence.clauses
    return len(clauses) > 1 and clauses[0].has("refusal") and clauses[1].has("command")


def _hints(sentence: Sentence) -> int:
    if sentence.cues & {"no_rule", "todo", "hypothesis", "rejected"} or "hint" not in sentence.cues:
        return 0
    if len(sentence.terms) < _FEWEST_TERMS or len(sentence.text) > _LONGEST_HINTED:
        return 0
    return sentence.count("hint") + any(len(term) > 1 and term[0].isdigit() for term in sentence.terms)
