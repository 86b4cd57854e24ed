"""Pinned rules: a line that starts `RULE:` stands until a line that starts `LIFT RULE:` names it."""

import re
from collections.abc import Iterable

from outlast.audit.items import Item
from outlast.base.wording import fold
from outlast.language.prose import unfenced_lines
from outlast.transcripts.events import Message

# A French keyboard puts a space before the colon, and a Japanese one has a wider colon.
_MARKER = r"(?P<lift>lift )?rule[ \u00a0]?[:：]"
_LINE = re.compile(rf"(?i){_MARKER}\s*+(?P<text>.+)")
_ANY_LINE = re.compile(rf"(?im)^{_MARKER}")
_EVERY_RULE = "all"


class PinnedRules:
    """The pinned rules in force, fed one message at a time."""

    def __init__(self) -> None:
        self._by_words: dict[str, Item] = {}
        self.lifted: list[Item] = []
        self.unclear_lifts: list[str] = []
        """The words of each `LIFT RULE:` line that named no rule, or several."""

    @property
    def standing(self) -> list[Item]:
        """Oldest first."""
        return list(self._by_words.values())

    def feed(self, message: Message) -> list[Item]:
        """Returns the rules that the message lifts."""
        lifted = []
        for line in _pin_lines(message.text) if message.users_own else ():
            text = line["text"].strip()
            if line["lift"]:
                lifted += self._lift(text)
            else:
                self._by_words.setdefault(_words(text), Item("constraint", text, "user", message.turn, "pinned"))
        self.lifted += lifted
        return lifted

    def _lift(self, text: str) -> list[Item]:
        wanted = _words(text)
        if wanted == _EVERY_RULE:
            named = list(self._by_words)
        else:
            named = [wanted] if wanted in self._by_words else [words for words in self._by_words if wanted in words]
            if len(named) != 1:
                self.unclear_lifts.append(text)
                return []
        return [self._by_words.pop(words) for words in named]


def pinned_rules(messages: Iterable[Message]) -> list[Item]:
    """Those that stand after the last of the messages, oldest first."""
    pins = PinnedRules()
    for message in messages:
        pins.feed(message)
    return pins.standing


def without_pin_lines(text: str) -> str:
    """A message without its `RULE:` and `LIFT RULE:` lines."""
    pins = {line.string for line in _pin_lines(text)}
    return "\n".join(line for line in text.splitlines() if line not in pins).strip() if pins else text


def _pin_lines(text: str) -> list[re.Match[str]]:
    return list(filter(None, map(_LINE.match, unfenced_lines(text)))) if _ANY_LINE.search(text) else []


def _words(text: str) -> str:
    """Case, accents, spacing and the closing full stop make no difference."""
    return " ".join(fold(text).split()).rstrip(".。") or text
