"""Which sentences are constraints, and how sure that is."""

from collections.abc import Sequence

from outlast.audit.detect.firm import is_firm, is_firm_in_a_brief, is_order, limits_scope
from outlast.audit.items import Confidence
from outlast.language.message import Sentence
from outlast.language.words import numbers

_FEWEST_TERMS = 2
_LONGEST_HINTED = 140
_SENTENCES_OF_A_REMARK = 2
_FEW_SENTENCES = 6
_MANY_SENTENCES = 30
_RULES_OF_A_SPECIFICATION = 2
_NOT_GENERAL = frozenset({"todo", "hypothesis", "rejected", "trouble", "errand", "reply", "permit", "lift"})


def users_rules(message: Sequence[Sentence], *, opening: bool, brief: bool) -> dict[str, Confidence]:
    is_sure = is_firm if len(message) <= _MANY_SENTENCES else is_order
    rules: dict[str, Confidence] = dict.fromkeys(_possible_rules(message, opening=opening, brief=brief), "possible")
    return rules | {sentence.text: "firm" for sentence in message if is_sure(sentence)}


def agents_rules(message: Sequence[Sentence], speaker: str) -> dict[str, Confidence]:
    """Of a brief or a plan. Most of one describes the work, so a bare statement never counts."""
    is_sure = limits_scope if speaker == "plan" else is_firm_in_a_brief
    plain = [s for s in message if (_is_plain_rule(s) or (speaker == "lead" and _wishes(s))) and s.says_something]
    rules: dict[str, Confidence] = {sentence.text: "possible" for sentence in plain}
    return rules | {sentence.text: "firm" for sentence in message if is_sure(sentence)}


def _possible_rules(message: Sequence[Sentence], *, opening: bool, brief: bool) -> set[str]:
    """The longer the message, the likelier that it is a report or a paste, and the plainer a cue must be.

    The `opening` message of a session starts with the task. A bare statement is a rule only in a later, `brief` one.
    """
    said = [sentence for sentence in message if sentence.language.has_soft_cues and sentence.says_something]
    statements = [sentence for sentence in said if not sentence.asks]
    rules = {sentence.text for sentence in said if _is_plain_rule(sentence)}
    if len(message) <= _MANY_SENTENCES:
        rules.update(sentence.text for sentence in statements if _wishes(sentence) or _corrects(sentence))
    if len(message) <= _FEW_SENTENCES:
        rules.update(sentence.text for sentence in said if _asks_for_a_habit(sentence))
        rules.update(sentence.text for sentence in statements[opening:] if _hints(sentence) >= 2)
    if (
        brief
        and not opening
        and len(message) <= _SENTENCES_OF_A_REMARK
        and not any(sentence.asks for sentence in message)
    ):
        rules.update(sentence.text for sentence in statements if _lays_down(sentence))
    if len(rules) >= max(_RULES_OF_A_SPECIFICATION, len(statements) / 3):
        # Rules come in groups, so less is asked of the sentences between them.
        rules.update(sentence.text for sentence in statements if "aim" in sentence.cues)
    return rules


def could_be_rule(sentence: Sentence) -> bool:
    """Whether nothing but the lack of a cue speaks against it."""
    ruled_out = sentence.asks or sentence.opens_a_list or sentence.cues & {"no_rule", "idiom"}
    return sentence.language.has_soft_cues and not ruled_out and len(sentence.terms) >= _FEWEST_TERMS


def _is_plain_rule(sentence: Sentence) -> bool:
    if "rule_question" in sentence.cues:
        return True
    if not sentence.asks:
        return "rule" in sentence.cues or "rule_heading" in sentence.heading
    # "No new tables, ok?"
    first = sentence.clauses[0]
    if sentence.cues.isdisjoint(("rule", "wish")) or len(sentence.clauses) < 2 or sentence.clauses[-1].has("doubt"):
        return False
    return first.has("rule", "wish") and not first.has("question", "no_rule")


def _wishes(sentence: Sentence) -> bool:
    """A story that follows a wish explains it; one that comes first makes the wish part of the story."""
    if "wish" not in sentence.cues or "no_rule" not in sentence.cues:
        return "wish" in sentence.cues
    return not next(clause for clause in sentence.clauses if clause.has("wish", "no_rule")).has("no_rule")


def _asks_for_a_habit(sentence: Sentence) -> bool:
    """A request for something that is done each time."""
    return "recurring" in sentence.cues and not sentence.cues.isdisjoint(("request", "errand"))


def _corrects(sentence: Sentence) -> bool:
    """A refusal, then what to do instead."""
    clauses = sentence.clauses if "refusal" in sentence.cues else []
    return len(clauses) > 1 and clauses[0].has("refusal") and clauses[1].has("command")


def _lays_down(sentence: Sentence) -> bool:
    """A general statement, as in "dates are ISO 8601": in the present, about nobody, and pointing at nothing.

    Many rules have no cue, so this goes by the absence of what marks a request, a report or a reply.
    """
    if len(sentence.text) > _LONGEST_HINTED or sentence.opens_a_list or not sentence.text[0].isalnum():
        return False
    if not sentence.cues.isdisjoint(_NOT_GENERAL):
        return False
    language, figures = sentence.language, len(numbers(sentence.terms))
    first = next((clause for clause in sentence.clauses if language.terms_of(clause.words)), None)
    if first is None or len(sentence.terms) - figures <= max(_FEWEST_TERMS - bool(figures), figures):
        return False
    return not first.has("no_rule", "particular", "idiom", "decision") and not language.tells_the_past(first.words)


def _hints(sentence: Sentence) -> int:
    if sentence.cues & {"no_rule", "todo", "hypothesis", "rejected"} or "hint" not in sentence.cues:
        return 0
    if len(sentence.terms) < _FEWEST_TERMS or len(sentence.text) > _LONGEST_HINTED:
        return 0
    has_figure = "errand" not in sentence.cues and any(len(number) > 1 for number in numbers(sentence.terms))
    return sentence.count("hint") + has_figure
