"""The messages that are worth restoring, without acknowledgements, finished chores, pasted output and secrets."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from outlast.audit.detect.pins import without_pin_lines
from outlast.base.redact import redact
from outlast.base.wording import one_line
from outlast.carry.digest.requests import is_chore
from outlast.carry.restore.history import History
from outlast.carry.restore.limits import may_set_a_limit
from outlast.carry.restore.text import HEADINGS, inert, label, without_restored
from outlast.language.prose import GAP, ends, is_acknowledgement, own_prose
from outlast.language.words import language_tables, likely_languages
from outlast.transcripts.events import Message

# A hook has to be quick, and only a cap's worth can go back, so a session that is far longer is read in part.
MAX_PROSE_CHARACTERS = 40_000
MAX_LONG_CHARACTERS = 100_000

_LONG_MESSAGE = 4_000
_DOCUMENT = 2_500  # Few people type more, so it was probably pasted.
_SHORT_PASTE = 240
_SHORT_PASTE_LINES = 2
_BARE_COMMAND = re.compile(r"/[\w:-]+(?: \S+)?")
_SEARCHED_FOR_BANS = 200
_QUESTION_WIDTH = 200
_AT_THE_ENDS = 20
_SKIMMED_CHARACTERS = 2_000_000


class Said(NamedTuple):
    """A message as it would be restored."""

    speaker: str
    label: str
    text: str
    is_current: bool = True
    """False for a long plan, and for a long message that the work has moved past. Of those, the limits go back."""


def spoken(history: History) -> list[Said]:
    """The messages worth restoring, in order. Of a repeated one the last counts, since order settles conflicts."""
    said = []
    for speaker in HEADINGS:
        newest_first: dict[tuple[str, str], Message] = {}
        for message in reversed(history.prompts):
            if message.speaker == speaker:
                newest_first.setdefault((message.text, message.asked), message)
        said += _of_one_speaker(list(newest_first.values())[::-1], history)
    return said


def _of_one_speaker(messages: list[Message], history: History) -> list[Said]:
    present = set(history.kept)
    first, last = messages[:1], messages[-1:]
    # A later plan takes the place of an earlier one, and a long plan is mostly steps.
    sets_the_task = [m for m in first + last if m.speaker != "plan" or (m in last and len(m.text) <= _DOCUMENT)]
    messages = [message for message in messages if message.text not in present]
    limited = functools.cache(lambda: _limited_subjects(messages))
    found: dict[int, Said] = {}
    prose_left, long_left = MAX_PROSE_CHARACTERS, MAX_LONG_CHARACTERS
    for index in most_likely_rules_first([message.text for message in messages]):
        message = messages[index]
        read = ends(own_text(message), max(long_left, _LONG_MESSAGE))
        answered = message.users_own and message.turn < history.answered_before
        is_spent = not message.asked and (is_acknowledgement(read) or (answered and _is_spent_chore(read, limited)))
        text = "" if is_spent else _without_pastes(read)
        if text and text not in present:
            above = label(message.speaker, inert(one_line(message.asked, _QUESTION_WIDTH)), answered=answered)
            is_current = message in sets_the_task or (message.users_own and not (answered and len(text) > _DOCUMENT))
            found[index] = Said(message.speaker, above, text, is_current)
        long_left -= len(read) if len(read) > _LONG_MESSAGE else 0
        prose_left -= min(max(len(text), len(read) // 10), _LONG_MESSAGE // 2)
        if prose_left < 0:
            break
    return [found[index] for index in sorted(found)]


def _is_spent_chore(text: str, limited: Callable[[], set[str]]) -> bool:
    """Not one that may lift a ban, as "ok, push" does after "don't push yet"."""
    if not is_chore(text):
        return bool(_BARE_COMMAND.fullmatch(text))
    return all(language.terms(text).isdisjoint(limited()) for language in likely_languages(text))


def _limited_subjects(messages: list[Message]) -> set[str]:
    """The terms of every line that may set a limit, in as many messages as a hook has time for."""
    texts = (messages[index].text[:_DOCUMENT] for index in islice(from_both_ends(len(messages)), _SEARCHED_FOR_BANS))
    lines = (line for text in texts for line in text.splitlines() if not is_chore(line) and may_set_a_limit(line))
    return {term for line in lines for term in likely_languages(line)[0].terms(line)}


def own_text(message: Message) -> str:
    """A message without earlier restored text, and without the pinned rules, which are restored apart."""
    text = without_restored(message.text).strip()
    return without_pin_lines(text) if message.users_own else text


def most_likely_rules_first(texts: Sequence[str]) -> Iterator[int]:
    """Positions from both ends inwards, those with a firm word early.

    The start of a session sets the terms of the work, and its end is the work at hand.
    """
    inwards = from_both_ends(len(texts))
    yield from islice(inwards, _AT_THE_ENDS)
    # These decide only what is looked at first; the detectors decide what is a rule.
    firm_words = [word for table in language_tables("restore").values() for word in table["firm_words"]]
    passed_over, skimmed = [], 0
    for position in inwards:
        text = texts[position][:_LONG_MESSAGE].lower()
        if any(map(text.__contains__, firm_words)):
            yield position
        else:
            passed_over.append(position)
        if (skimmed := skimmed + len(text)) > _SKIMMED_CHARACTERS:
            break
    yield from chain(passed_over, inwards)


def from_both_ends(count: int) -> Iterator[int]:
    return islice(chain.from_iterable(zip(range(count), reversed(range(count)), strict=True)), count)


def _without_pastes(text: str) -> str:
    prose = own_prose(text)
    # A short command or quotation is often the point of the message, and a rule can look like a line of a log.
    if len(text) - len(prose) > _SHORT_PASTE or _filled_lines(text) - _filled_lines(prose) > _SHORT_PASTE_LINES:
        text = "" if prose in ("", GAP) else f"{prose}\n{GAP}"
    return inert(redact(text))


def _filled_lines(text: str) -> int:
    return sum(bool(line.strip()) and not line.startswith("```") for line in text.splitlines())
