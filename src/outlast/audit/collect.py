"""Finds the items of a whole conversation, where one message alone does not tell."""

from collections import deque
from collections.abc import Iterable

from outlast.audit.detect import Placed, could_be_rule, items_of, read_message
from outlast.audit.items import Item
from outlast.audit.prose import is_acknowledgement
from outlast.audit.revocation import StandingRules
from outlast.audit.tool_values import ToolValues
from outlast.transcripts.events import Event, Message, Todo, ToolCall, ToolResult

_SHORT_MESSAGE = 3
_OPEN_TASKS = 30
_FINISHED_SHARE = 0.7


class Collector:
    """Holds the items that stand: each once, without rules that were revoked or tasks that were done."""

    def __init__(self) -> None:
        self.revoked: list[Item] = []
        self._items: dict[str, Item] = {}
        self._rules = StandingRules()
        self._tools = ToolValues()
        self._unanswered: list[Item] = []
        self._tasks: deque[tuple[Item, set[str]]] = deque(maxlen=_OPEN_TASKS)
        self._task_list: dict[str, Item] = {}

    def items(self) -> list[Item]:
        return list(self._items.values())

    def forget(self, items: Iterable[Item]) -> None:
        for item in items:
            self._items.pop(_key(item), None)

    def feed(self, event: Event) -> None:
        if isinstance(event, ToolResult):
            self._add(self._tools.result(event))
        elif isinstance(event, ToolCall):
            self._add(self._tools.call(event))
            if event.kind == "todo":
                self._follow_task_list(event.todos, event.turn)
        elif isinstance(event, Message):
            if event.users_own:
                self._user(event)
            else:
                self._assistant(event)

    def _add(self, items: Iterable[Item]) -> None:
        for item in items:
            known = self._items.setdefault(_key(item), item)
            if item.kind == "constraint" and known.kind != "constraint":
                self._items[_key(item)] = item

    def _user(self, event: Message) -> None:
        message = read_message(event.text, "user")
        items = items_of(event.text, message, "user", event.turn)
        revocations = self._rules.revoke(placed.sentence for placed in message)
        for rule, by, replaces in revocations:
            self.forget([rule, *(item for item in self._items.values() if _is_value_of(item, rule))])
            self.revoked.append(rule)
            items = [item for item in items if item.text != by]
            if replaces:
                items.append(Item("constraint", by, "user", event.turn))
        if event.via == "answer" and not items and not is_acknowledgement(event.text):
            items = [Item("decision", placed.sentence.text, "user", event.turn) for placed in message]
        rules = [item for item in items if item.kind == "constraint"]
        self._rules.add(rules)
        self._add(items)
        self._unanswered = [] if rules or revocations else _possible_rules(message, event.turn)

    def _assistant(self, event: Message) -> None:
        message = read_message(event.text, "assistant")
        if self._unanswered and message and "assent" in message[0].sentence.cues:
            # "Understood" is the answer to a rule, whatever words the rule had.
            self._rules.add(self._unanswered)
            self._add(self._unanswered)
        self._unanswered = []
        items = items_of(event.text, message, "assistant", event.turn)
        tasks = {item.text: item for item in items if item.kind == "todo"}
        for placed in message:
            if self._tasks and "done" in placed.sentence.cues and not placed.sentence.cues & {"todo", "negation"}:
                self._finish_tasks(placed.sentence.terms())
        self._tasks.extend(
            (tasks[p.sentence.text], p.sentence.subject("todo")) for p in message if p.sentence.text in tasks
        )
        self._add(self._tools.said(event))
        self._add(items)

    def _finish_tasks(self, done: set[str]) -> None:
        self.forget(task for task, terms in self._tasks if terms and len(terms & done) >= _FINISHED_SHARE * len(terms))

    def _follow_task_list(self, todos: Iterable[Todo], turn: int) -> None:
        listed = [todo.text for todo in todos if todo.status in ("pending", "in_progress") and todo.text]
        self.forget(item for text, item in self._task_list.items() if text not in listed)
        new = [Item("todo", text, "assistant", turn) for text in listed if text not in self._task_list]
        self._task_list = {item.text: item for item in (*self._task_list.values(), *new) if item.text in listed}
        self._add(new)


def session_items(events: Iterable[Event]) -> list[Item]:
    """The items that stand at the end of these events, oldest first. Boundaries are passed over."""
    collector = Collector()
    for event in events:
        collector.feed(event)
    return collector.items()


def _key(item: Item) -> str:
    return item.text.lower().removesuffix("()").rstrip(".!")


def _is_value_of(item: Item, rule: Item) -> bool:
    return item.turn == rule.turn and item.kind == "value" and item.text in rule.text


def _possible_rules(message: list[Placed], turn: int) -> list[Item]:
    if len(message) > _SHORT_MESSAGE:
        return []
    return [Item("constraint", p.sentence.text, "user", turn) for p in message if could_be_rule(p.sentence)]
