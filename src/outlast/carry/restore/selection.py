"""Chooses which passages of the messages go back, when they do not all fit."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from outlast.audit.detect.messages import message_items
from outlast.audit.detect.revocation import revoked
from outlast.base.redact import redact
from outlast.carry.restore.limits import possible_limits
from outlast.carry.restore.order import from_both_ends, most_likely_rules_first
from outlast.carry.restore.text import HEADINGS, inert, label
from outlast.carry.restore.words import Said, own_text
from outlast.language.prose import GAP, sentences
from outlast.transcripts.events import Message

Span = tuple[int, int]
Measure = Callable[[str], int]

_BETWEEN = f" {GAP} "
_SHORT_MESSAGE = 600
_PER_DOCUMENT = 1_200
_LEAST_ROOM = 240
_UNRANKED_MESSAGES = 200
_UNRANKED_CHARACTERS = 10_000


class ChosenPassages:
    """Passages of messages, taken by priority and shown under their speaker's heading in the order written."""

    def __init__(self, said: list[Said], measure: Measure) -> None:
        self._said = said
        self._measure = measure
        self._spans: dict[int, list[Span]] = {}
        self._withdrawn: dict[int, list[Span]] = {}
        self._speakers: set[str] = set()
        self.size = 0

    def take_all(self, room: int) -> bool:
        """Takes every message whole, if each is the user's and current, and they fit."""
        whole = [(index, (0, len(said.text))) for index, said in enumerate(self._said)]
        size = self._heading_cost("user") + sum(self._cost(index, [span]) for index, span in whole)
        wanted = all(said.speaker == "user" and said.is_current for said in self._said)
        return wanted and size <= room and all(self.take(index, span, room) for index, span in whole)

    def take_rules(self, room: int) -> None:
        """Firm rules before possible ones, and of each the user's before an agent's."""
        found = (
            item for index, said in enumerate(self._said) for item in message_items(said.text, said.speaker, index)
        )
        items = [item for item in found if item.kind == "constraint"]
        typed = [(index, said.text) for index, said in enumerate(self._said) if said.speaker == "user"]
        withdrawn = revoked([item for item in items if item.speaker == "user"], typed)
        for item in withdrawn:
            self._withdrawn.setdefault(item.turn, []).append(self._locate(item.turn, item.text))
        standing = list({item.text: item for item in items if item not in withdrawn}.values())
        ordered = [standing[position] for position in most_likely_rules_first([item.text for item in standing])]
        for item in sorted(ordered, key=lambda item: (not item.is_rule, item.speaker != "user")):
            self.take(item.turn, self._locate(item.turn, item.text), room)

    def take_short_messages(self, room: int) -> None:
        """A rule that no detector knows is likeliest in one of these."""
        for index in self._in_order("user", "lead"):
            if len(self._said[index].text) <= _SHORT_MESSAGE:
                self._take_message(index, room)

    def _take_limits(self, indexes: Iterable[int], room: int) -> None:
        """The first sentence of each message, a person's last, and those that may set a limit."""
        for index in indexes:
            said, spans = self._said[index], list(self._sentences(index))
            limits = list(possible_limits(said.text, spans))
            own_room = min(room, self.size + _PER_DOCUMENT) if said.speaker == "user" else room
            last = [] if said.speaker == "plan" else spans[-1:]
            for span in (*spans[:1], *last, *(limits[at] for at in from_both_ends(len(limits)))):
                self.take(index, span, own_room)

    def take_the_rest(self, room: int) -> None:
        """The limits in briefs and plans, then the long messages at hand, then a little of older long ones."""
        self._take_limits([*self._in_order("lead"), *sorted(self._in_order("plan"), reverse=True)], room)
        for index in self._in_order("user", "lead", "plan"):
            said = self._said[index]
            if said.is_current and (said.speaker == "plan" or len(said.text) > _SHORT_MESSAGE):
                self._take_message(index, room)
        self._take_limits((index for index in self._in_order("user") if not self._said[index].is_current), room)

    def count(self, speaker: str) -> int:
        """How many of this speaker's messages are shown, whole or in part."""
        return sum(self._said[index].speaker == speaker for index in self._spans)

    def render(self) -> list[str]:
        """A section for each speaker."""
        shown = [(self._said[index].speaker, self._shown(index, self._spans[index])) for index in sorted(self._spans)]
        return [
            heading + "".join(text for who, text in shown if who == speaker)
            for speaker, heading in HEADINGS.items()
            if speaker in self._speakers
        ]

    def take(self, index: int, span: Span, room: int) -> bool:
        if span[0] >= span[1]:
            return True
        said, old = self._said[index], self._spans.get(index, [])
        if span[1] - span[0] - sum(stop - start for start, stop in old) > room - self.size:
            return False
        new = _merged(said.text, [*old, span])
        size = self.size + self._heading_cost(said.speaker) - self._cost(index, old) + self._cost(index, new)
        if size > room:
            return False
        self._spans[index], self.size = new, size
        self._speakers.add(said.speaker)
        return True

    def _in_order(self, *speakers: str) -> Iterator[int]:
        for speaker in speakers:
            indexes = [index for index, said in enumerate(self._said) if said.speaker == speaker]
            yield from (indexes[at] for at in most_likely_rules_first([self._said[index].text for index in indexes]))

    def _take_message(self, index: int, room: int) -> None:
        """Whole if it fits and holds no withdrawn rule; otherwise sentence by sentence."""
        text, has_withdrawn = self._said[index].text, index in self._withdrawn
        if not has_withdrawn and self.take(index, (0, len(text)), room):
            return
        if not has_withdrawn and (len(text) <= _SHORT_MESSAGE or room - self.size <= _LEAST_ROOM):
            return
        spans = list(self._sentences(index))
        for position in most_likely_rules_first([text[start:stop] for start, stop in spans]):
            start, stop = spans[position]
            if not self.take(index, (start, stop), room):
                # One endless sentence still gives its start.
                self.take(index, (start, min(stop, start + (room - self.size) // 4)), room)
                return

    def _sentences(self, index: int) -> Iterator[Span]:
        """Those that were not withdrawn."""
        offset = 0
        for sentence in sentences(self._said[index].text):
            start, offset = self._locate(index, sentence, offset)
            if not any(start < stop and first < offset for first, stop in self._withdrawn.get(index, ())):
                yield start, offset

    def _locate(self, index: int, passage: str, offset: int = 0) -> Span:
        start = self._said[index].text.find(passage, offset)
        return (offset, offset) if start < 0 else (start, start + len(passage))

    def _heading_cost(self, speaker: str) -> int:
        return 0 if speaker in self._speakers else self._measure(f"{HEADINGS[speaker]}\n\n")

    def _cost(self, index: int, spans: list[Span]) -> int:
        return self._measure(self._shown(index, spans)) if spans else 0

    def _shown(self, index: int, spans: list[Span]) -> str:
        said = self._said[index]
        pieces = _BETWEEN.join(said.text[start:stop] for start, stop in spans)
        before, after = f"{GAP} " if spans[0][0] else "", f" {GAP}" if spans[-1][1] < len(said.text) else ""
        return f"\n\n{said.label}\n{before}{pieces}{after}"


def ranked(said: list[Said], measure: Measure, room: int, reserved: int) -> ChosenPassages:
    """Rules first, and only they may use the `reserved` part of the room."""
    selection = ChosenPassages(said, measure)
    if not selection.take_all(room - reserved):
        selection.take_rules(room)
        selection.take_short_messages(room - reserved)
        selection.take_the_rest(room - reserved)
    return selection


def unranked(messages: list[Message], measure: Measure, room: int) -> ChosenPassages:
    """The first and last messages, chosen without any detector. For when ranking has failed."""
    near_ends = (messages[index] for index in sorted(islice(from_both_ends(len(messages)), _UNRANKED_MESSAGES)))
    said = [Said(m.speaker, label(m.speaker), inert(redact(own_text(m)[:_UNRANKED_CHARACTERS]))) for m in near_ends]
    selection = ChosenPassages(said, measure)
    for longest in (_SHORT_MESSAGE, _UNRANKED_CHARACTERS // 2):
        for index in from_both_ends(len(said)):
            selection.take(index, (0, min(len(said[index].text), longest)), room)
    return selection


def _merged(text: str, spans: list[Span]) -> list[Span]:
    """In order, joined where the text between them is no longer than the mark of a gap."""
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start - merged[-1][1] <= len(_BETWEEN):
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((0 if start <= len(GAP) else start, stop))
    start, stop = merged[-1]
    return [*merged[:-1], (start, len(text) if len(text) - stop <= len(GAP) else stop)]
