"""Finds the items of a whole conversation, where one message alone does not tell."""

from collections import deque
from collections.abc import Iterable, Sequence

from outlast.audit.detect.messages import Rank, answer_item, ranked_items
from outlast.audit.detect.pins import PinnedRules, without_pin_lines
from outlast.audit.detect.revocation import StandingRules
from outlast.audit.detect.rules import could_be_rule, teammates_rules
from outlast.audit.detect.tool_values import ToolValues
from outlast.audit.detect.values import values_in
from outlast.audit.items import Item
from outlast.language.message import Sentence, is_shortened, read_message
from outlast.transcripts.events import Event, Message, Todo, ToolCall, ToolResult

_SHORT_MESSAGE = 3
_SHORT_ANSWER = 300
_OPEN_TASKS = 12
_FINISHED_SHARE = 0.7
_SHORTLIST_SHARE = 0.22
_SHORTLIST_FLOOR = 2000
_MOST_UNSURE = 1000


class Collector:
    """The items that stand so far: each once, without rules that were revoked or tasks that were done."""

    def __init__(self) -> None:
        self.revoked: list[Item] = []
        self.shortened = self.without_table = 0
        self.pins = PinnedRules()
        self._items: dict[str, Item] = {}
        self._new: dict[str, Rank] = {}
        self._sentences: dict[Item, Sentence] = {}
        self._characters_said = 0
        self._rules = StandingRules()
        self._tools = ToolValues()
        self._unanswered: list[Item] = []
        self._guesses: list[Item] = []
        self._tasks: deque[tuple[Item, set[str]]] = deque(maxlen=_OPEN_TASKS)
        self._task_list: dict[str, Item] = {}

    def start_counting(self) -> None:
        """Clears the record of what was revoked or passed over."""
        self.revoked, self.pins.unclear_lifts, self.shortened, self.without_table = [], [], 0, 0

    def feed(self, event: Event) -> None:
        if isinstance(event, ToolResult):
            self._add(self._tools.result(event))
        elif isinstance(event, ToolCall):
            self._add(self._tools.call(event))
            if event.kind == "todo":
                self._follow_task_list(event.todos, event.turn)
        elif isinstance(event, Message) and event.via == "report":
            self._add([Item("constraint", rule, "lead", event.turn) for rule in teammates_rules(event.text)])
        elif isinstance(event, Message):
            self._characters_said += len(event.text)
            if event.users_own:
                lifted = self.pins.feed(event)
                self.revoked += lifted
                self.forget(lifted)
                self._user(event._replace(text=without_pin_lines(event.text)))
            else:
                self._agent(event)

    def items(self) -> list[Item]:
        """The pinned rules, then the others that clearly matter, oldest first."""
        return self._after_pins(item for key, item in self._items.items() if self._new.get(key) != Rank.FAINT)

    def shortlist(self) -> list[Item]:
        """Plain items, and the best of the rest up to a share of what was said. The others are forgotten."""
        room = max(_SHORTLIST_FLOOR, self._characters_said * _SHORTLIST_SHARE)
        room_for_unsure = _MOST_UNSURE
        for rank, length, key in sorted([(rank, len(self._items[key].text), key) for key, rank in self._new.items()]):
            room -= length
            room_for_unsure -= length if rank > Rank.VALUE else 0
            if rank != Rank.PLAIN and (room < 0 or room_for_unsure < 0):
                del self._items[key]
        self._new, self._characters_said = {}, 0
        self._sentences = {item: said for item in self._items.values() if (said := self._sentences.get(item))}
        return self._after_pins(self._items.values())

    def _after_pins(self, items: Iterable[Item]) -> list[Item]:
        pinned = {_key(rule): rule for rule in self.pins.standing}
        return [*pinned.values(), *(item for item in items if not pinned or _key(item) not in pinned)]

    def sentence(self, item: Item) -> Sentence | None:
        """The item as it was read in its message, if it is a whole sentence."""
        return self._sentences.get(item)

    def forget(self, items: Iterable[Item]) -> None:
        for item in items:
            self._items.pop(key := _key(item), None)
            self._new.pop(key, None)

    def _add(self, items: Iterable[Item], rank: Rank = Rank.PLAIN) -> None:
        if items:
            self._add_ranked(dict.fromkeys(items, rank))

    def _add_ranked(self, ranked: dict[Item, Rank], message: Sequence[Sentence] = ()) -> None:
        sentences = {sentence.text: sentence for sentence in message}
        for item, rank in ranked.items():
            key = _key(item)
            known = self._items.get(key)
            if known is None or _weight(item) > _weight(known):
                self._items[key], self._new[key] = item, rank
                if item.text in sentences:
                    self._sentences[item] = sentences[item.text]

    def _user(self, event: Message) -> None:
        # Whatever the user says next settles an offer.
        self._close([task for task in self._tasks if task[0].text.endswith("?")])
        message = read_message(event.text, "user")
        self.shortened += is_shortened(event.text, message)
        self.without_table += any(not sentence.language.has_table for sentence in message)
        ranked = ranked_items(event.text, message, "user", event.turn)
        revocations = self._rules.revoke(message)
        for rule, by, replaces in revocations:
            self.revoked.append(rule)
            self.forget([rule, *(rule._replace(text=value) for value in values_in(rule.text))])
            ranked = {item: rank for item, rank in ranked.items() if item.text not in by}
            if replaces:
                ranked[Item("constraint", by, "user", event.turn, rule.confidence)] = Rank.PLAIN
        if event.asked and message and len(event.text) <= _SHORT_ANSWER:
            ranked = {item: rank for item, rank in ranked.items() if item.kind == "value" and item.text != event.text}
            ranked[answer_item(event, message)] = Rank.PLAIN
        rules = [item for item in ranked if item.kind == "constraint"]
        self._rules.add(rules)
        self._add_ranked(ranked, message)
        self._unanswered = [] if rules or revocations or event.asked else _possible_rules(message, event.turn)

    def _agent(self, event: Message) -> None:
        message = read_message(event.text, event.speaker)
        self.shortened += is_shortened(event.text, message)
        if self._unanswered and message and "assent" in message[0].cues:
            # "Understood" is the answer to a rule, whatever words the rule had.
            self._rules.add(self._unanswered)
            self._add(self._unanswered)
        self._unanswered = []
        ranked = ranked_items(event.text, message, event.speaker, event.turn)
        if self._guesses and any("confirmed" in s.cues and "negation" not in s.cues for s in message):
            self.forget(self._guesses)
            self._guesses = []
        self._guesses = [item for item in ranked if item.kind == "hypothesis"] or self._guesses
        if self._tasks:
            self._close_finished(message)
        self._add(self._tools.said(event))
        if event.role == "user":
            self._rules.add(item for item in ranked if item.kind == "constraint")
        if ranked:
            self._open_tasks(message, ranked)
            self._add_ranked(ranked, message)

    def _close_finished(self, message: Sequence[Sentence]) -> None:
        for sentence in message:
            if "done" in sentence.cues and sentence.cues.isdisjoint(("todo", "negation", "narration")):
                done = sentence.terms
                self._close([task for task in self._tasks if len(task[1] & done) > _FINISHED_SHARE * len(task[1])])

    def _open_tasks(self, message: Sequence[Sentence], ranked: dict[Item, Rank]) -> None:
        if new := {item.text: item for item in ranked if item.kind == "todo"}:
            self._tasks.extend((new[s.text], s.terms - s.language.task_words) for s in message if s.text in new)

    def _close(self, tasks: list[tuple[Item, set[str]]]) -> None:
        for task in tasks:
            self._tasks.remove(task)
            self.forget(task[:1])

    def _follow_task_list(self, todos: Iterable[Todo], turn: int) -> None:
        listed = {todo.text: None for todo in todos if todo.status in ("pending", "in_progress") and todo.text}
        self.forget(item for text, item in self._task_list.items() if text not in listed)
        new = {text: Item("todo", text, "assistant", turn) for text in listed if text not in self._task_list}
        self._task_list = {text: item for text, item in (self._task_list | new).items() if text in listed}
        self._add(new.values())


def _key(item: Item) -> str:
    return item.asked + item.text.lower().removesuffix("()").rstrip(".!")


def _weight(item: Item) -> tuple[bool, bool, bool]:
    """Of two items with the same words, the weightier is kept."""
    return item.kind == "constraint", item.is_rule, item.kind == "constraint" and item.speaker == "user"


def _possible_rules(message: Sequence[Sentence], turn: int) -> list[Item]:
    if len(message) > _SHORT_MESSAGE or turn == 1:
        return []
    possible = (sentence for sentence in message if could_be_rule(sentence) and "errand" not in sentence.cues)
    return [Item("constraint", sentence.text, "user", turn) for sentence in possible]
