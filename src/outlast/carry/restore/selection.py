"""Chooses which of the user's words go back, when they do not all fit."""

from collections.abc import Callable

from outlast.audit.detect.messages import message_items
from outlast.audit.detect.revocation import revoked
from outlast.carry.restore.text import WORDS
from outlast.carry.restore.words import Said, by_promise
from outlast.language.prose import GAP, sentences

Span = tuple[int, int]
Measure = Callable[[str], int]

_SHORT_MESSAGE = 600
_LEAST_ROOM = 240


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
            self._take(index, (0, len(said.text)), room)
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
        for position in by_promise([item.text for item in standing]):
            item = standing[position]
            self._take(item.turn, self._locate(item.turn, item.text), room)

    def take_rest(self, room: int) -> None:
        """Short messages whole, since a rule that no detector knows is likeliest there, then long ones' sentences."""
        order = by_promise([said.text for said in self._said])
        for index in sorted(order, key=lambda index: len(self._said[index].text) > _SHORT_MESSAGE):
            text, withdrawn = self._said[index].text, self._withdrawn.get(index, [])
            if not withdrawn and self._take(index, (0, len(text)), room):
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
        for position in by_promise([self._said[index].text[start:stop] for start, stop in spans]):
            span = spans[position]
            if not self._take(index, span, room):
                # One endless sentence still gives its start.
                self._take(index, (span[0], min(span[1], span[0] + (room - self.size) // 4)), room)
                return

    def _locate(self, index: int, passage: str, offset: int = 0) -> Span:
        start = self._said[index].text.find(passage, offset)
        return (offset, offset) if start < 0 else (start, start + len(passage))

    def _take(self, index: int, span: Span, room: int) -> bool:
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
