"""Chooses which of the user's words go back, when they do not all fit."""

from collections.abc import Callable
from itertools import islice

from outlast.audit.detect.messages import message_items
from outlast.audit.detect.revocation import revoked
from outlast.base.redact import redact
from outlast.carry.restore.text import WORDS, inert, label
from outlast.carry.restore.words import Said, from_both_ends, most_likely_rules_first
from outlast.language.prose import GAP, sentences
from outlast.transcripts.events import Message

Span = tuple[int, int]
Measure = Callable[[str], int]

_SHORT_MESSAGE = 600
_LEAST_ROOM = 240
_UNRANKED_MESSAGES = 200
_UNRANKED_CHARACTERS = 10_000


class Selection:
    """Passages of the user's messages, taken by priority and shown in the order in which they were written."""

    def __init__(self, said: list[Said], measure: Measure) -> None:
        self._said = said
        self._measure = measure
        self._spans: dict[int, list[Span]] = {}
        self._withdrawn: dict[int, list[Span]] = {}
        self.size = measure(WORDS)

    def take_all(self, room: int) -> bool:
        if self.size + sum(self._cost(index, [(0, len(said.text))]) for index, said in enumerate(self._said)) > room:
            return False
        for index, said in enumerate(self._said):
            self.take(index, (0, len(said.text)), room)
        return True

    def take_constraints(self, room: int) -> None:
        items = [
            item
            for index, said in enumerate(self._said)
            for item in message_items(said.text, "user", index)
            if item.kind == "constraint"
        ]
        withdrawn = revoked(items, enumerate(said.text for said in self._said))
        for item in withdrawn:
            self._withdrawn.setdefault(item.turn, []).append(self._locate(item.turn, item.text))
        standing = list({item.text: item for item in items if item not in withdrawn}.values())
        for position in most_likely_rules_first([item.text for item in standing]):
            item = standing[position]
            self.take(item.turn, self._locate(item.turn, item.text), room)

    def take_rest(self, room: int) -> None:
        """Short messages whole, since a rule that no detector knows is likeliest there, then long ones' sentences."""
        order = most_likely_rules_first([said.text for said in self._said])
        for index in sorted(order, key=lambda index: len(self._said[index].text) > _SHORT_MESSAGE):
            text, withdrawn = self._said[index].text, self._withdrawn.get(index, [])
            if not withdrawn and self.take(index, (0, len(text)), room):
                continue
            if withdrawn or (len(text) > _SHORT_MESSAGE and room - self.size > _LEAST_ROOM):
                self._take_sentences(index, withdrawn, room)

    @property
    def messages(self) -> int:
        return len(self._spans)

    def render(self) -> str:
        return WORDS + "".join(self._shown(index, self._spans[index]) for index in sorted(self._spans))

    def _take_sentences(self, index: int, withdrawn: list[Span], room: int) -> None:
        spans, offset = [], 0
        for sentence in sentences(self._said[index].text):
            start, offset = self._locate(index, sentence, offset)
            if not any(start < stop and first < offset for first, stop in withdrawn):
                spans.append((start, offset))
        for position in most_likely_rules_first([self._said[index].text[start:stop] for start, stop in spans]):
            span = spans[position]
            if not self.take(index, span, room):
                # One endless sentence still gives its start.
                self.take(index, (span[0], min(span[1], span[0] + (room - self.size) // 4)), room)
                return

    def _locate(self, index: int, passage: str, offset: int = 0) -> Span:
        start = self._said[index].text.find(passage, offset)
        return (offset, offset) if start < 0 else (start, start + len(passage))

    def take(self, index: int, span: Span, room: int) -> bool:
        if span[0] >= span[1]:
            return True
        old = self._spans.get(index, [])
        if span[1] - span[0] - sum(stop - start for start, stop in old) > room - self.size:
            return False
        new = _merged(self._said[index].text, [*old, span])
        size = self.size - self._cost(index, old) + self._cost(index, new)
        if size > room:
            return False
        self._spans[index], self.size = new, size
        return True

    def _cost(self, index: int, spans: list[Span]) -> int:
        return self._measure(self._shown(index, spans)) if spans else 0

    def _shown(self, index: int, spans: list[Span]) -> str:
        said = self._said[index]
        pieces = f" {GAP} ".join(said.text[start:stop] for start, stop in spans)
        before, after = f"{GAP} " if spans[0][0] else "", f" {GAP}" if spans[-1][1] < len(said.text) else ""
        return f"\n\n{said.label}\n{before}{pieces}{after}"


def ranked(said: list[Said], measure: Measure, room: int, reserved: int) -> Selection:
    """Everything if it fits. Otherwise rules first, and only they may use the `reserved` part of the room."""
    selection = Selection(said, measure)
    if not selection.take_all(room):
        selection.take_constraints(room)
        selection.take_rest(room - reserved)
    return selection


def unranked(messages: list[Message], measure: Measure, room: int) -> Selection:
    """The first and last messages, chosen without any detector. For when ranking has failed."""
    near_ends = sorted(islice(from_both_ends(len(messages)), _UNRANKED_MESSAGES))
    said = [Said(label(), inert(redact(messages[index].text[:_UNRANKED_CHARACTERS]))) for index in near_ends]
    selection = Selection(said, measure)
    for longest in (_SHORT_MESSAGE, _UNRANKED_CHARACTERS // 2):
        for index in from_both_ends(len(said)):
            selection.take(index, (0, min(len(said[index].text), longest)), room)
    return selection


def _merged(text: str, spans: list[Span]) -> list[Span]:
    """In order, joined where the text between them is no longer than the mark of a gap."""
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start - merged[-1][1] <= len(GAP):
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((0 if start <= len(GAP) else start, stop))
    start, stop = merged[-1]
    return [*merged[:-1], (start, len(text) if len(text) - stop <= len(GAP) else stop)]
