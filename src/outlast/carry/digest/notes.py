"""Picks, from what the detectors found in a session, the few items that are worth carrying on."""

from collections.abc import Iterable

import attrs

from outlast.audit.items import Item, Kind
from outlast.base.redact import MASK, redact
from outlast.carry.digest.digest import Digest
from outlast.language.prose import sentences

_KEPT_PER_KIND = 8
_KEPT_VALUES = 12
_USES_THAT_COUNT = 4
# A guess or a loose end that this many tool calls have gone past is more often settled than not.
_CALLS_UNTIL_SETTLED = {"user": 60, "assistant": 25}
_CALLS_UNTIL_ABANDONED = 100


@attrs.frozen
class Notes:
    """What a session established, each kind in the order said. A decision's text may go on to give its reason."""

    constraints: list[Item]
    withdrawn: list[Item]
    decisions: list[Item]
    rejected: list[Item]
    hypotheses: list[Item]
    values: list[Item]
    todos: list[Item]
    """Said in words, as opposed to the agent's own task list."""


def gather_notes(digest: Digest) -> Notes:
    first_turn = digest.recent[0].turn if digest.recent and digest.window.strict else 0
    items = sorted((item for item in digest.collector.items() if item.turn >= first_turn), key=lambda item: item.turn)

    def of_kind(kind: Kind) -> list[Item]:
        return [item for item in items if item.kind == kind]

    constraints = of_kind("constraint")
    standing = {rule.text for rule in constraints}
    todos = (item for item in of_kind("todo") if not item.text.endswith("?") and not _is_narration(item, digest))
    return Notes(
        constraints=constraints,
        withdrawn=[rule for rule in digest.collector.revoked if rule.text not in standing],
        decisions=_best(_with_reasons(items), digest),
        rejected=_best(of_kind("rejected"), digest),
        hypotheses=_best((item for item in of_kind("hypothesis") if _is_fresh(item, digest)), digest),
        values=_most_used(of_kind("value"), digest),
        todos=_best((item for item in todos if _is_fresh(item, digest)), digest),
    )


def open_tasks(digest: Digest) -> list[tuple[str, str]]:
    """The text and status of what the agent's own task list leaves unfinished; `stale` once it has left the list."""
    is_stale = digest.activity.calls_since_todos >= _CALLS_UNTIL_ABANDONED
    unfinished = (todo for todo in digest.activity.todos if todo.status in ("pending", "in_progress"))
    return [(redact(todo.text), "stale" if is_stale else todo.status) for todo in unfinished]


def last_question(digest: Digest) -> str:
    """What the agent asked, if the session ends on a question."""
    if not digest.recent or digest.recent[-1].role != "assistant":
        return ""
    last_line = digest.recent[-1].text.rstrip().rpartition("\n")[2]
    return next((sentence for sentence in sentences(last_line)[-2:] if sentence.endswith("?")), "")


def _best(found: Iterable[Item], digest: Digest) -> list[Item]:
    """The user's words go before the agent's, its reports before its running commentary, and later before earlier."""
    items = list(found)
    ranks = [(item.role == "user", not _is_narration(item, digest), index) for index, item in enumerate(items)]
    return [items[index] for index in sorted(index for *_, index in sorted(ranks)[-_KEPT_PER_KIND:])]


def _with_reasons(items: list[Item]) -> list[Item]:
    """A reason joins the decision just before it. Alone it explains nothing."""
    decisions: list[Item] = []
    previous = None
    for item in items:
        if item.kind == "decision":
            decisions.append(item)
        elif item.kind == "reason" and previous and (previous.kind, previous.turn) == ("decision", item.turn):
            decisions[-1] = previous._replace(text=f"{previous.text} {item.text}")
        previous = previous if item.kind == "value" else item
    return decisions


def _most_used(values: list[Item], digest: Digest) -> list[Item]:
    """Those that the user gave, then those that the latest turns keep coming back to."""
    latest = "\n".join([message.text for message in digest.recent][-40:])
    usable = [item for item in values if MASK not in item.text]

    def rank(item: Item) -> tuple[int, int]:
        return min(latest.count(item.text), _USES_THAT_COUNT) + 2 * (item.role == "user"), item.turn

    return sorted(sorted(usable, key=rank)[-_KEPT_VALUES:], key=lambda item: item.turn)


def _is_narration(item: Item, digest: Digest) -> bool:
    """What the agent says just before a tool call, it is about to act on."""
    before, after = digest.calls_before.get(item.turn, 0), digest.calls_before.get(item.turn + 1, 0)
    return item.role != "user" and after > before


def _is_fresh(item: Item, digest: Digest) -> bool:
    since = digest.activity.counts.total() - digest.calls_before.get(item.turn, 0)
    return since < _CALLS_UNTIL_SETTLED["user" if item.role == "user" else "assistant"]
