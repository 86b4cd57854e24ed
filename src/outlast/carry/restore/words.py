"""The messages that are worth restoring, without acknowledgements, finished requests, pasted output and secrets."""

from itertools import pairwise
from typing import NamedTuple

from outlast.audit.detect.pins import without_pin_lines
from outlast.audit.detect.rules import teammates_rules
from outlast.base.redact import redact
from outlast.base.wording import one_line
from outlast.carry.restore.finished import FinishedRequests
from outlast.carry.restore.history import History
from outlast.carry.restore.order import most_likely_rules_first
from outlast.carry.restore.text import HEADINGS, inert, label, without_restored
from outlast.language.prose import GAP, ends, is_acknowledgement, own_prose
from outlast.transcripts.events import Message

# A hook has to be quick, and only a cap's worth can go back, so a session that is far longer is read in part.
MAX_PROSE_CHARACTERS = 40_000
MAX_LONG_CHARACTERS = 100_000

_LONG_MESSAGE = 4_000
_DOCUMENT = 2_500  # Few people type more, so it was probably pasted.
_SHORT_PASTE = 240
_SHORT_PASTE_LINES = 2
_QUESTION_WIDTH = 200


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
    messages = [message for message in _without_drafts(messages) if message.text not in present]
    finished = FinishedRequests([message.text for message in messages])
    found: dict[int, Said] = {}
    prose_left, long_left = MAX_PROSE_CHARACTERS, MAX_LONG_CHARACTERS
    for index in most_likely_rules_first([message.text for message in messages]):
        message = messages[index]
        read = ends(own_text(message), max(long_left, _LONG_MESSAGE))
        answered = message.users_own and message.turn < history.answered_before
        if message.via == "report":
            text = _without_pastes("\n".join(teammates_rules(read)))
        elif not message.asked and (is_acknowledgement(read) or (answered and finished.includes(read))):
            text = ""
        else:
            text = _without_pastes(read)
        if text and text not in present:
            above = label(message.speaker, inert(one_line(message.asked, _QUESTION_WIDTH)), answered=answered)
            is_current = message in sets_the_task or (message.users_own and not (answered and len(text) > _DOCUMENT))
            found[index] = Said(message.speaker, above, text, is_current)
        long_left -= len(read) if len(read) > _LONG_MESSAGE else 0
        prose_left -= min(max(len(text), len(read) // 10), _LONG_MESSAGE // 2)
        if prose_left < 0:
            break
    return [found[index] for index in sorted(found)]


def _without_drafts(messages: list[Message]) -> list[Message]:
    """People stop the agent, add to what they wrote, and send it again."""
    drafts = {
        draft for draft, final in pairwise(messages) if not draft.asked and final.text.startswith(f"{draft.text} ")
    }
    return [message for message in messages if message not in drafts]


def own_text(message: Message) -> str:
    """A message without earlier restored text, and without the pinned rules, which are restored apart."""
    text = without_restored(message.text).strip()
    return without_pin_lines(text) if message.users_own else text


def _without_pastes(text: str) -> str:
    prose = own_prose(text)
    # A short command or quotation is often the point of the message, and a rule can look like a line of a log.
    if len(text) - len(prose) > _SHORT_PASTE or _filled_lines(text) - _filled_lines(prose) > _SHORT_PASTE_LINES:
        lines = dict.fromkeys(filter(str.strip, prose.splitlines()))  # Output repeats itself.
        text = "" if prose in ("", GAP) else "\n".join([*lines, GAP])
    return inert(redact(text))


def _filled_lines(text: str) -> int:
    return sum(bool(line.strip()) and not line.startswith("```") for line in text.splitlines())
