"""Finds the items in one message."""

import functools
from collections.abc import Container, Iterator, Sequence, Set
from enum import IntEnum
from itertools import chain

from outlast.audit.detect.firm import is_firm
from outlast.audit.detect.pins import pinned_rules, without_pin_lines
from outlast.audit.detect.rules import agents_rules, could_be_rule, users_rules
from outlast.audit.detect.values import error_values, values_in
from outlast.audit.items import Item, Kind
from outlast.base.redact import MASK, redact
from outlast.language.message import Sentence, read_message, read_sentence
from outlast.language.prose import MAX_SENTENCE
from outlast.transcripts.events import Message

_CONSTRAINT: Kind = "constraint"
_NOTE_KINDS: tuple[Kind, ...] = ("rejected", "hypothesis", "todo", "decision", "reason")
_HEADINGS: dict[str, Kind] = {
    "rejected_heading": "rejected",
    "hypothesis_heading": "hypothesis",
    "todo_heading": "todo",
}
_NOTE_CUES = frozenset({*_NOTE_KINDS, "intent", "contrast"})
_FEWEST_TERMS = 2
_TERMS_OF_A_STATEMENT = 3
_TERMS_OF_A_LEAD_IN = 6
_FEW_SENTENCES = 6
_SHORT_MESSAGE = 450
_LONG_SENTENCE = 200
_MANY_VALUES = 50
_REMEMBERED_CUES = 4000


class Rank(IntEnum):
    """The order in which items are kept when there are too many to follow."""

    PLAIN = 0
    VALUE = 1
    LIKELY = 2
    FAINT = 3


Found = tuple[Kind, str, Rank]


def message_items(text: str, speaker: str, turn: int = 0) -> list[Item]:
    """The items of one message, in order, after any pinned rules. The assistant's words yield no constraint."""
    pinned = pinned_rules([Message("user", text, turn)]) if speaker == "user" else []
    text = without_pin_lines(text) if speaker == "user" else text
    ranked = ranked_items(text, read_message(text, speaker), speaker, turn)
    return [*pinned, *(item for item, rank in ranked.items() if rank < Rank.FAINT)]


def ranked_items(text: str, message: Sequence[Sentence], speaker: str, turn: int) -> dict[Item, Rank]:
    if speaker == "user":
        rules = users_rules(text, message, opening=turn == 1)
        found = _users(text, message, rules)
    else:
        rules = {} if speaker == "assistant" else agents_rules(message, speaker)
        notes = _assistants(message, len(text) <= _SHORT_MESSAGE)
        found = chain(((_CONSTRAINT, rule, Rank.PLAIN) for rule in rules), (n for n in notes if n[1] not in rules))
    ranked = {Item(kind, said, speaker, turn, rules.get(said, "possible")): rank for kind, said, rank in found}
    values = [item.text for item in ranked if item.kind == "value"]
    if values and _may_hide_a_secret(text, values) and (safe := redact(text)) != text:
        # Cut from the words around it, a secret could no longer be recognised.
        return {item: rank for item, rank in ranked.items() if redact(item.text) in safe and redact(item.text) != MASK}
    return ranked


def _may_hide_a_secret(text: str, values: Sequence[str]) -> bool:
    """Redacting is slow, and only a private key goes on past its line, so a value's own lines are tried first."""
    if "PRIVATE KEY" in text or len(values) > _MANY_VALUES:
        return True
    lines = "\n".join([line for line in text.split("\n") if any(map(line.__contains__, values))])
    return redact(lines) != lines


def answer_item(answer: Message, message: Sequence[Sentence]) -> Item:
    """An answer means little without its question. It is a rule if either says that it holds from then on."""
    item = Item("decision", answer.text, "user", answer.turn, asked=answer.asked)
    question = read_sentence(answer.asked[:MAX_SENTENCE])
    if any(map(is_firm, message)):
        return item._replace(kind="constraint", confidence="firm")
    has_cue = any(
        not sentence.cues.isdisjoint(("rule", "wish")) and sentence.has_terms(_FEWEST_TERMS) for sentence in message
    )
    return item._replace(kind="constraint") if has_cue or "recurring" in question.cues else item


def _users(text: str, message: Sequence[Sentence], rules: Container[str]) -> Iterator[Found]:
    is_short = len(message) <= _FEW_SENTENCES
    for sentence in message:
        values = values_in(sentence.text)
        if sentence.text in rules:
            yield "constraint", sentence.text, Rank.PLAIN
        elif not sentence.is_question and (note := _note(sentence, is_short)):
            yield note
        elif is_short and _is_statement(sentence):
            has_figure = not values and any(len(term) > 1 and term[0].isdigit() for term in sentence.terms)
            yield ("value", sentence.text, Rank.VALUE) if has_figure else ("decision", sentence.text, Rank.FAINT)
        yield from (("value", value, Rank.VALUE) for value in values)
    if "\n" in text:
        yield from (("value", value, Rank.VALUE) for value in error_values(text))


def _is_statement(sentence: Sentence) -> bool:
    is_errand = "errand" in sentence.cues or len(sentence.text) > _LONG_SENTENCE
    return not is_errand and len(sentence.terms) >= _TERMS_OF_A_STATEMENT and could_be_rule(sentence)


def _assistants(message: Sequence[Sentence], is_short: bool) -> Iterator[Found]:
    expected: Kind | None = None
    for sentence in message:
        note = None
        if (sentence.heading or not _NOTE_CUES.isdisjoint(sentence.cues)) and not sentence.text.startswith("|"):
            note = _note(sentence, is_short)
        if expected and (note is None or note[2] == Rank.FAINT) and _explains(sentence):
            note = expected, sentence.text, Rank.LIKELY
        if note:
            yield note
        expected = _expected_after(sentence, note) if is_short and (note or "assent" in sentence.cues) else None
    for value in values_in("\n".join([sentence.text for sentence in message])):
        yield "value", value, Rank.VALUE


def _expected_after(sentence: Sentence, note: Found | None) -> Kind | None:
    """After "Understood" comes how the rule will be met, and after a decision its reason, rarely with "because"."""
    if "assent" in sentence.cues and not sentence.has_terms(_FEWEST_TERMS):
        return "decision"
    return "reason" if note and note[0] == "decision" and note[2] < Rank.FAINT else None


def _note(sentence: Sentence, is_short: bool) -> Found | None:
    cues, text = sentence.cues, sentence.text
    kind = _kind(cues, sentence.heading)
    if not kind and ("narration" in cues or cues.isdisjoint(("intent", "contrast"))):
        return None
    if not sentence.has_terms(_TERMS_OF_A_LEAD_IN if sentence.opens_a_list else _FEWEST_TERMS):
        return None
    in_passing = "narration" in cues or sentence.is_question
    if kind and (in_passing or (kind == "rejected" and "condition" in cues)):
        is_slight = kind in ("decision", "reason") or (kind == "todo" and not sentence.is_question)
        return kind, text, Rank.FAINT if is_slight else Rank.LIKELY
    if kind:
        return kind, text, Rank.PLAIN if kind != "reason" and len(text) <= _LONG_SENTENCE else Rank.LIKELY
    if "intent" in cues and not in_passing:
        return "decision", text, Rank.LIKELY if is_short else Rank.FAINT
    if "contrast" in cues and _explains(sentence):
        return "reason", text, Rank.FAINT
    return None


@functools.lru_cache(maxsize=_REMEMBERED_CUES)
def _kind(cues: Set[str], heading: Set[str]) -> Kind | None:
    kinds = [kind for kind in _NOTE_KINDS if kind in cues] or [k for h, k in _HEADINGS.items() if h in heading]
    return kinds[0] if kinds else None


def _explains(sentence: Sentence) -> bool:
    in_passing = "narration" in sentence.cues or sentence.is_question or sentence.opens_a_list
    return not in_passing and sentence.has_terms(_TERMS_OF_A_STATEMENT)
