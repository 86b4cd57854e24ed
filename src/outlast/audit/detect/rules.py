"""Which sentences are constraints, and how sure that is."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from outlast.audit.detect.firm import is_firm, is_firm_in_a_brief, is_firm_in_a_plan, is_order, is_shouted
from outlast.audit.detect.habits import directs, says_how_to_work
from outlast.audit.items import Confidence
from outlast.language.message import Sentence, read_message
from outlast.language.words import numbers

_FEWEST_TERMS = 2
_LONGEST_HINTED = 140
_SENTENCES_OF_A_REMARK = 2
_FEW_SENTENCES = 6
_MANY_SENTENCES = 30
_SENTENCES_PER_ORDER = 50
_AROUND_A_PASTE = 5
_RULES_OF_A_SPECIFICATION = 2
_LONGEST_REMARK = 200
# A title, front matter or a line that only closes a tag.
_DOCUMENT = re.compile(r"\A(?:# |---\n)|^</[\w-]+>$", re.MULTILINE)
# People seldom type headings or bold labels in the middle of a conversation. Models do.
_MARKDOWN = re.compile(r"^ {0,4}(?:#{1,6} |(?:[-*] |\d\. )?\*\*)", re.MULTILINE)
_NOT_GENERAL = frozenset({"todo", "hypothesis", "rejected", "trouble", "errand", "reply", "permit", "lift"})


def users_rules(text: str, message: Sequence[Sentence], *, opening: bool) -> dict[str, Confidence]:
    """Only what the user plainly typed is firm. The `opening` message of a session sets the task, at any length."""
    own = message
    if len(message) <= _MANY_SENTENCES:
        worded = list(filter(is_firm, message))
    elif sum(map(is_order, message)) * _SENTENCES_PER_ORDER >= len(message):
        worded = list(filter(is_firm_in_a_brief, message))
    else:
        # A long text with hardly an order in it is a paste, and the user's own words stand around it.
        own = [*message[:_AROUND_A_PASTE], *message[-_AROUND_A_PASTE:]]
        worded = list(filter(is_order, (message[0], message[-1])))
    is_brief = len(text) <= _LONGEST_REMARK and "\n" not in text.strip()
    possible = _possible_rules(message, own, opening=opening, brief=is_brief) | {rule.text for rule in worded}
    pasted = _maybe_pasted(text, message, opening=opening) if worded else ()
    return _by_confidence(message, possible, [rule for rule in worded if rule not in pasted])


def _maybe_pasted(text: str, message: Sequence[Sentence], *, opening: bool) -> Container[Sentence]:
    """A pasted guide or review is full of orders that nobody gave. Its ends are often the user's own words."""
    if len(message) <= _FEW_SENTENCES:
        return ()
    for at, sentence in enumerate(message[:-_FEW_SENTENCES]):
        if sentence.opens_a_list and "handing_over" in sentence.cues and "rule_heading" not in sentence.cues:
            return set(message[at + 1 : -1])
    is_long = len(message) > _MANY_SENTENCES
    if _DOCUMENT.search(text) or (not opening and (is_long or _MARKDOWN.search(text))):
        return {sentence for sentence in message[1:-1] if is_long or "firm_heading" not in sentence.heading}
    return ()


def agents_rules(message: Sequence[Sentence], speaker: str) -> dict[str, Confidence]:
    """Of a brief or a plan. Most of one describes the work, so a bare statement never counts."""
    is_sure = is_firm_in_a_plan if speaker == "plan" else is_firm_in_a_brief
    is_soft = _leaves_alone if speaker == "plan" else _wishes
    said = [sentence for sentence in message if sentence.says_something and not sentence.text.startswith("|")]
    possible = {s.text for s in said if _is_plain_rule(s) or says_how_to_work(s) or is_soft(s)}
    return _by_confidence(message, possible, list(filter(is_sure, said)))


def teammates_rules(report: str) -> list[str]:
    """A report is about the work, so only a plain order in it can be a rule, and only a possible one."""
    return [
        sentence.text
        for sentence in read_message(report, "lead")
        if not sentence.cues.isdisjoint(("order", "scope_ban", "firm", "standing")) or is_shouted(sentence)
    ]


def _by_confidence(message: Sequence[Sentence], possible: set[str], firm: list[Sentence]) -> dict[str, Confidence]:
    """Rules come in groups, so whatever directs the agent right beside a firm rule may be one too."""
    rules: dict[str, Confidence] = dict.fromkeys(possible, "possible")
    sure = {sentence.text for sentence in firm}
    for first, second in pairwise(message) if sure else ():
        for rule, other in ((first, second), (second, first)):
            is_the_task = other is message[0] or ("errand" in other.cues and other.word_groups <= {"auxiliary"})
            if rule.text in sure and not is_the_task and could_be_rule(other) and directs(other):
                rules[other.text] = "possible"
    return rules | dict.fromkeys(sure, "firm")


def _possible_rules(message: Sequence[Sentence], own: Sequence[Sentence], *, opening: bool, brief: bool) -> set[str]:
    """The longer the message, the likelier that it is a report or a paste, and the plainer a cue must be.

    The `opening` message of a session starts with the task. A bare statement is a rule only in a later, `brief` one.
    """
    rules = {sentence.text for sentence in message if _is_plain_rule(sentence) and sentence.says_something}
    said = [sentence for sentence in message if sentence.language.has_soft_cues and sentence.says_something]
    statements = [sentence for sentence in said if not sentence.asks]
    for sentence in said if own is message else (sentence for sentence in own if sentence in said):
        if says_how_to_work(sentence) or (not sentence.asks and (_wishes(sentence) or _corrects(sentence))):
            rules.add(sentence.text)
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
        is_ordered = "firm" in sentence.cues and "no_rule" not in sentence.cues and not sentence.language.has_soft_cues
        return is_ordered or "rule" in sentence.cues or "rule_heading" in sentence.heading
    # "No new tables, ok?"
    if sentence.cues.isdisjoint(("rule", "wish")) or len(sentence.clauses) < 2 or sentence.clauses[-1].has("doubt"):
        return False
    first = sentence.clauses[0]
    return first.has("rule", "wish") and not first.has("question", "no_rule")


def _wishes(sentence: Sentence) -> bool:
    """A story that follows a wish explains it. After a story, a wish counts only if it is worded as an order."""
    if "wish" not in sentence.cues or "no_rule" not in sentence.cues:
        return "wish" in sentence.cues
    first, *rest = (clause for clause in sentence.clauses if clause.has("wish", "no_rule"))
    return not first.has("no_rule") or any(clause.has("wish") and clause.has("errand", "command") for clause in rest)


def _leaves_alone(sentence: Sentence) -> bool:
    """ "No schema changes", or "the API stays unchanged"."""
    return "exclusion" in sentence.cues or ("denial" in sentence.cues and sentence.clauses[0].has("denial"))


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
