"""The user's own words, without acknowledgements, pasted output and secrets."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from outlast.base.redact import redact
from outlast.base.wording import one_line
from outlast.carry.restore.text import inert, label, without_restored
from outlast.language.prose import GAP, ends, is_acknowledgement, own_prose
from outlast.language.words import language_tables
from outlast.transcripts.events import Message

# A hook has to be quick, and only a cap's worth can go back, so a session that is far longer is read in part.
MAX_PROSE_CHARACTERS = 40_000
MAX_LONG_CHARACTERS = 100_000

_LONG_MESSAGE = 4_000
_SHORT_PASTE = 240
_SHORT_PASTE_LINES = 2
_QUESTION_WIDTH = 200
_AT_THE_ENDS = 20
_SKIMMED_CHARACTERS = 2_000_000


class Said(NamedTuple):
    """A message as it would be restored."""

    label: str
    text: str


def spoken(messages: Sequence[Message], kept: Sequence[str]) -> list[Said]:
    """The messages worth restoring, in order. Of a repeated one the last counts, since order settles conflicts."""
    present = set(kept)
    newest_first = {(m.text, m.asked): None for m in reversed(messages) if m.text not in present}
    distinct = list(newest_first)[::-1]
    found: dict[int, Said] = {}
    prose_left, long_left = MAX_PROSE_CHARACTERS, MAX_LONG_CHARACTERS
    for index in most_likely_rules_first([text for text, _ in distinct]):
        whole, asked = distinct[index]
        read = ends(without_restored(whole).strip(), max(long_left, _LONG_MESSAGE))
        text = _own_words(read) if asked or not is_acknowledgement(read) else ""
        if text and text not in present:
            found[index] = Said(label(inert(one_line(asked, _QUESTION_WIDTH))), text)
        long_left -= len(read) if len(read) > _LONG_MESSAGE else 0
        prose_left -= min(max(len(text), len(read) // 10), _LONG_MESSAGE // 2)
        if prose_left < 0:
            break
    return [found[index] for index in sorted(found)]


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


def _own_words(text: str) -> str:
    prose = own_prose(text)
    # A short command or quotation is often the point of the message, and a rule can look like a line of a log.
    if len(text) - len(prose) > _SHORT_PASTE or _filled_lines(text) - _filled_lines(prose) > _SHORT_PASTE_LINES:
        text = "" if prose in ("", GAP) else f"{prose}\n{GAP}"
    return inert(redact(text))


def _filled_lines(text: str) -> int:
    return sum(bool(line.strip()) and not line.startswith("```") for line in text.splitlines())
