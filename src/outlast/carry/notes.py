"""Sorts what the detectors found in a session into what still stands at its end."""

from collections import Counter
from collections.abc import Iterable

import attrs

from outlast.audit.detect import message_items
from outlast.audit.items import Item, Kind
from outlast.audit.judge import Context
from outlast.audit.prose import sentences
from outlast.audit.revocation import revoked
from outlast.carry.digest import Digest
from outlast.carry.state_file import plain_words
from outlast.redact import MASK, redact

_KEPT_PER_KIND = 12
_KEPT_VALUES = 15
_VALUE_CHARACTERS = 200
_OPEN_EXCHANGES = 3


@attrs.frozen
class Notes:
    """Each in the order said. A decision's text may go on to give its reason."""

    constraints: list[Item]
    withdrawn: list[Item]
    decisions: list[Item]
    rejected: list[Item]
    hypotheses: list[Item]
    values: list[Item]
    todos: list[Item]
    """Said in words, as opposed to the agent's own task list."""


def gather_notes(digest: Digest) -> Notes:
    first_turn = digest.recent[0].turn if digest.recent else 0
    said = sorted(digest.user_items.values(), key=lambda item: item.turn)
    rules = [i for i in said if i.kind == "constraint" and (i.turn >= first_turn or not digest.window.strict)]
    withdrawn = revoked(rules, [(prompt.turn, prompt.text) for prompt in digest.prompts])
    items = [item for item in said if item.turn >= first_turn]
    for message in digest.recent:
        if not message.users_own:
            items += message_items(message.text, "assistant", message.turn)
    items.sort(key=lambda item: item.turn)
    standing = _distinct(rule for rule in rules if rule not in withdrawn)

    def latest(found: Iterable[Item]) -> list[Item]:
        return _latest(_distinct(found, beside=rules), _KEPT_PER_KIND)

    rejected = latest(_of_kind(items, "rejected"))
    return Notes(
        constraints=standing,
        withdrawn=[rule for rule in rules if rule in withdrawn],
        decisions=latest(_distinct(_with_reasons(items), beside=rejected)),
        rejected=rejected,
        hypotheses=latest(item for item in _of_kind(items, "hypothesis") if _still_open(item, digest)),
        values=_most_used(_of_kind(items, "value")),
        todos=latest(item for item in _of_kind(items, "todo") if _still_to_do(item, digest)),
    )


def open_tasks(digest: Digest) -> list[tuple[str, str]]:
    """The text and status of what the agent's own task list leaves unfinished."""
    return [(redact(t.text), t.status) for t in digest.activity.todos if t.status in ("pending", "in_progress")]


def last_question(digest: Digest) -> str:
    """What the agent asked, if the session ends on a question."""
    if not digest.recent or digest.recent[-1].role != "assistant":
        return ""
    return next((sentence for sentence in sentences(digest.recent[-1].text[-600:])[-2:] if sentence[-1] == "?"), "")


def _of_kind(items: list[Item], kind: Kind) -> list[Item]:
    return [item for item in items if item.kind == kind]


def _distinct(items: Iterable[Item], beside: Iterable[Item] = ()) -> list[Item]:
    seen = {plain_words(item.text) for item in beside}
    distinct = []
    for item in items:
        if (words := plain_words(item.text)) not in seen:
            seen.add(words)
            distinct.append(item)
    return distinct


def _latest(items: list[Item], limit: int) -> list[Item]:
    """The user's words go before the agent's, and later before earlier."""
    ranked = sorted(range(len(items)), key=lambda index: (items[index].role == "user", index))
    return [items[index] for index in sorted(ranked[-limit:])]


def _with_reasons(items: list[Item]) -> list[Item]:
    """A reason joins the decision before it in its message. Alone it explains nothing."""
    decisions: list[Item] = []
    for item in items:
        last = decisions[-1] if decisions and decisions[-1].turn == item.turn else None
        if item.kind == "decision":
            decisions.append(item)
        elif item.kind == "reason" and last and item.text not in last.text:
            text = item.text if last.text in item.text else f"{last.text} {item.text}"
            decisions[-1] = last._replace(text=text)
    return decisions


def _most_used(values: list[Item]) -> list[Item]:
    uses = Counter(item.text for item in values)
    typed = {item.text for item in values if item.role == "user"}
    last = {item.text: item for item in values if len(item.text) <= _VALUE_CHARACTERS and MASK not in item.text}
    ranked = sorted(last.values(), key=lambda item: (item.text in typed, min(uses[item.text], 3), item.turn))
    return sorted(ranked[-_KEPT_VALUES:], key=lambda item: item.turn)


def _is_narration(item: Item, digest: Digest) -> bool:
    """What the agent says just before a tool call, it is about to act on."""
    return item.role != "user" and item.turn in digest.narration and item.turn != digest.recent[-1].turn


def _still_open(hypothesis: Item, digest: Digest) -> bool:
    last_prompt = next((message.turn for message in reversed(digest.recent) if message.role == "user"), 0)
    return hypothesis.turn >= last_prompt or not _is_narration(hypothesis, digest)


def _still_to_do(todo: Item, digest: Digest) -> bool:
    """A task that the agent came back to after working is taken as done, unless it is named as a task again."""
    if _is_narration(todo, digest):
        return False
    worked = min((turn for turn in digest.narration if turn >= todo.turn), default=None)
    later = [m.text for m in digest.recent if worked is not None and m.role == "assistant" and m.turn > worked]
    return not later or Context(*later[: _OPEN_EXCHANGES * 10]).judge(todo).verdict == "dropped"
