"""Tells a request that is over once it has been answered. In doubt a message is not one, since it may hold a rule."""

import functools
import re
from collections.abc import Sequence
from itertools import islice

from outlast.audit.detect.messages import message_items
from outlast.carry.digest.requests import is_chore
from outlast.carry.restore.limits import may_set_a_limit
from outlast.carry.restore.order import from_both_ends
from outlast.language.message import Sentence, read_message
from outlast.language.prose import is_acknowledgement
from outlast.language.words import likely_languages

_BARE_COMMAND = re.compile(r"/[\w:-]+(?: \S+)?")
_SHORT_MESSAGE = 400
_WORDS_OF_AN_ERRAND = 12
_SEARCHED_MESSAGES = 200
_SEARCHED_CHARACTERS = 2_500


class FinishedRequests:
    """Judges the answered messages of one session, given the `texts` of all that the user said in it."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def includes(self, text: str) -> bool:
        """Whether it is a chore, or only asks questions, reports trouble and gives errands."""
        if is_chore(text):
            return not self._may_lift_a_ban(text)
        if len(text) > _SHORT_MESSAGE:
            return False
        if _BARE_COMMAND.fullmatch(text):
            return True
        message = [sentence for sentence in read_message(text, "user") if not is_acknowledgement(sentence.text)]
        if not all(map(self._is_passing, message)):
            return False
        return bool(message) and all(item.kind != "constraint" for item in message_items(text, "user"))

    def _is_passing(self, sentence: Sentence) -> bool:
        if not sentence.language.has_soft_cues or not sentence.word_groups.isdisjoint(("span", "limit")):
            return False
        if sentence.asks and "request" not in sentence.cues:
            return sentence.cues.isdisjoint(("rule", "wish", "reminder"))
        if len(sentence.text.split()) > _WORDS_OF_AN_ERRAND or not sentence.cues.isdisjoint(("wish", "aim", "permit")):
            return False
        return "one_off" in sentence.cues and not self._may_lift_a_ban(sentence.text)

    def _may_lift_a_ban(self, text: str) -> bool:
        """As "ok, push" does after "don't push yet"."""
        return any(not language.terms(text).isdisjoint(self._limited) for language in likely_languages(text))

    @functools.cached_property
    def _limited(self) -> set[str]:
        """The terms of every line that may set a limit, in as many messages as a hook has time for."""
        indexes = islice(from_both_ends(len(self._texts)), _SEARCHED_MESSAGES)
        lines = (line for index in indexes for line in self._texts[index][:_SEARCHED_CHARACTERS].splitlines())
        limits = (line for line in lines if not is_chore(line) and may_set_a_limit(line))
        return {term for line in limits for term in likely_languages(line)[0].terms(line)}
