"""Finds the items in one message."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from outlast.audit.items import Item, Kind
from outlast.audit.language import likely_languages
from outlast.audit.prose import MAX_SENTENCE, is_list_entry, prose_lines, sentences
from outlast.audit.sentence import Sentence, read_sentence
from outlast.audit.values import error_values, exactness, values_in

_NOTE_KINDS: tuple[Kind, ...] = ("rejected", "hypothesis", "todo", "decision", "reason")
_FEWEST_TERMS = 2
_TERMS_OF_A_LEAD_IN = 6
_LONGEST_FACT = 160
_SHORT_MESSAGE = 450
_SHORT_SENTENCE = 80
_NOTE_SHARE = 0.07
_VALUE_SHARE = 0.05


class Placed(NamedTuple):
    """A sentence, with the cues of the heading whose list it is in."""

    sentence: Sentence
    heading: set[str]
    starts_line: bool


def message_items(text: str, role: str, turn: int = 0) -> list[Item]:
    """The items of one user or assistant message, in order. Only a user's own prose yields constraints."""
    return items_of(text, read_message(text, role), role, turn)


def read_message(text: str, role: str) -> list[Placed]:
    """The sentences of a message's prose."""
    lines = [line for line in prose_lines(text) if line and not line.isspace()]
    candidates = likely_languages("\n".join(lines))
    placed: list[Placed] = []
    heading: set[str] = set()
    for line in lines:
        entry = is_list_entry(line)
        if role == "user" and len(lines) > 1:
            # People switch language between lines.
            own = likely_languages(line)
            candidates = own if len(own) == 1 else candidates
        read = [read_sentence(part, candidates) for part in sentences(line) if len(part) <= MAX_SENTENCE]
        placed += [Placed(sentence, heading if entry else set(), not n) for n, sentence in enumerate(read)]
        if read and not entry:
            is_heading = len(read[-1].text) < 60 and (read[-1].opens_a_list or line.startswith(("#", "**")))
            heading = read[-1].cues if is_heading else set()
    return placed


def items_of(text: str, message: list[Placed], role: str, turn: int) -> list[Item]:
    found = _users_items(text, message) if role == "user" else _assistants_items(text, message)
    return [Item(kind, passage, role, turn) for kind, passage in dict.fromkeys(found)]


def could_be_rule(sentence: Sentence) -> bool:
    """Whether nothing but the lack of a cue speaks against it."""
    ruled_out = sentence.is_question or sentence.opens_a_list or sentence.cues & {"no_rule", "question", "idiom"}
    return not ruled_out and len(sentence.terms()) >= _FEWEST_TERMS


def _users_items(text: str, message: Iterable[Placed]) -> Iterator[tuple[Kind, str]]:
    for sentence, heading, _ in message:
        kind = "constraint" if _is_rule(sentence, heading) else _users_note_kind(sentence, heading)
        if kind:
            yield kind, sentence.text
        values = values_in(sentence.text)
        if not kind and not values and _states_a_figure(sentence):
            values = [sentence.text]
        yield from (("value", value) for value in values)
    if "\n" in text:
        yield from (("value", value) for value in error_values(text))


def _is_rule(sentence: Sentence, heading: set[str]) -> bool:
    cues = sentence.cues
    if not sentence.terms() or "take_back" in cues:
        return False
    if sentence.is_question or sentence.clauses[0].has("question"):
        return "rule_question" in cues or (len(sentence.clauses) > 1 and _opens_with_a_ban(sentence))
    if sentence.opens_a_list and len(sentence.terms()) < 3:
        return False
    if "rule" in cues or "rule_question" in cues or "rule_heading" in heading:
        return True
    if cues & {"no_rule", "todo", "hypothesis", "rejected"}:
        return False
    has_figure = any(term[0].isdigit() for term in sentence.terms())
    return sentence.count("hint") + has_figure >= 2 and len(sentence.terms()) >= _FEWEST_TERMS


def _opens_with_a_ban(sentence: Sentence) -> bool:
    """As in "no new tables, ok?"."""
    first = sentence.clauses[0]
    return first.has("rule") and first.has("negation") and not first.has("question")


def _users_note_kind(sentence: Sentence, heading: set[str]) -> Kind | None:
    return None if sentence.is_question else _note_kind(sentence, heading, len(sentence.text) <= _LONGEST_FACT)


def _states_a_figure(sentence: Sentence) -> bool:
    figures = [term for term in sentence.terms() if term[0].isdigit() and len(term) > 1]
    return (
        bool(figures) and len(sentence.text) <= _LONGEST_FACT and len(sentence.terms()) > 2 and could_be_rule(sentence)
    )


def _assistants_items(text: str, message: Iterable[Placed]) -> list[tuple[Kind, str]]:
    notes: list[tuple[Kind, str]] = []
    values: list[tuple[Kind, str]] = []
    previous: Kind | None = None
    is_short = len(text) <= _SHORT_MESSAGE
    for sentence, heading, starts_line in message:
        kind = None if sentence.text.startswith("|") else _note_kind(sentence, heading, is_short)
        if previous == "decision" and is_short and not starts_line and kind is None and _could_explain(sentence):
            # People give the reason in the next sentence far more often than they write "because".
            kind = "reason"
        if kind:
            notes.append((kind, sentence.text))
        previous = kind
        if "narration" not in sentence.cues:
            values += [("value", value) for value in values_in(sentence.text)]
    if is_short:
        return notes + values
    notes = _foremost(notes, lambda kind, passage: _NOTE_KINDS.index(kind) * 40 + len(passage), len(text) * _NOTE_SHARE)
    return notes + _foremost(values, lambda _, value: -exactness(value), len(text) * _VALUE_SHARE)


def _foremost(found: list[tuple[Kind, str]], rank: Callable[[Kind, str], int], room: float) -> list[tuple[Kind, str]]:
    """A long answer is mostly explanation, so it yields its best few, up to the first that overflows `room`."""
    chosen = set()
    for entry in sorted(dict.fromkeys(found), key=lambda entry: rank(*entry)):
        if room <= 0:
            break
        chosen.add(entry)
        room -= len(entry[1])
    return [entry for entry in found if entry in chosen]


def _note_kind(sentence: Sentence, heading: set[str], is_short: bool) -> Kind | None:
    cues = sentence.cues
    kind = next((kind for kind in _NOTE_KINDS if kind in cues or f"{kind}_heading" in heading), None)
    if kind is None and "intent" in cues and (is_short or len(sentence.text) <= _SHORT_SENTENCE):
        kind = "decision"
    if kind is None or len(sentence.terms()) < (_TERMS_OF_A_LEAD_IN if sentence.opens_a_list else _FEWEST_TERMS):
        return None
    if kind in ("decision", "reason") and ("narration" in cues or sentence.is_question):
        return None
    return kind


def _could_explain(sentence: Sentence) -> bool:
    return (
        not ("narration" in sentence.cues or sentence.is_question or sentence.opens_a_list)
        and len(sentence.terms()) > 2
    )
