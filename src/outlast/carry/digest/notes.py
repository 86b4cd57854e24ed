"""Picks, from what the detectors found in a session, the few items that are worth carrying on."""

import attrs

from outlast.audit.items import Item
from outlast.base.redact import redact
from outlast.carry.digest.digest import Digest
from outlast.carry.digest.note_policy import NotePolicy
from outlast.carry.digest.requests import announces_work, sets_a_task
from outlast.language.message import read_message
from outlast.language.prose import sentences
from outlast.transcripts.events import Message

_CALLS_UNTIL_ABANDONED = 100


@attrs.frozen
class Notes:
    """What a session established, each kind in the order said. A decision's text may go on to give its reason."""

    task: Message | None
    """The latest request or approved plan that sets the work."""
    constraints: list[Item]
    """Of every speaker and confidence."""
    withdrawn: list[Item]
    decisions: list[Item]
    rejected: list[Item]
    hypotheses: list[Item]
    values: list[Item]
    todos: list[Item]
    """Said in words, as opposed to the agent's own task list."""

    @property
    def rules(self) -> list[Item]:
        """The pinned constraints, then the firm ones."""
        return sorted((item for item in self.constraints if item.is_rule), key=lambda item: item.confidence != "pinned")


def gather_notes(digest: Digest) -> Notes:
    first_turn = digest.recent[0].turn if digest.recent and digest.window.strict else 0
    found = (item for item in digest.collector.items() if item.turn >= first_turn or item.confidence == "pinned")
    items = sorted(found, key=lambda item: item.turn)
    policy = NotePolicy(digest.recent, digest.calls_before, digest.activity.counts.total())
    constraints = [item for item in items if item.kind == "constraint"]
    standing = {rule.text for rule in constraints}
    return Notes(
        task=_latest_task(digest, standing),
        constraints=constraints,
        withdrawn=[rule for rule in digest.collector.revoked if rule.text not in standing],
        decisions=policy.choose("decision", _with_reasons(items)),
        rejected=policy.choose("rejected", items),
        hypotheses=policy.choose("hypothesis", items),
        values=policy.choose("value", items),
        todos=policy.choose("todo", items),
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


def is_cut_off(digest: Digest) -> bool:
    """Whether the agent's last turn stopped at a tool call, or just after it said what it would do."""
    if not digest.recent:
        return False
    last = digest.recent[-1]
    if digest.activity.counts.total() > digest.calls_before.get(last.turn, 0):
        return True
    ending = read_message(last.text, "assistant")[-1:] if last.role == "assistant" else []
    return any(not end.is_question and (end.opens_a_list or announces_work(end.text)) for end in ending)


def _latest_task(digest: Digest, rules: set[str]) -> Message | None:
    request = next((prompt for prompt in reversed(digest.prompts) if sets_a_task(prompt, rules)), None)
    return max(filter(None, (request, digest.plan)), key=lambda message: message.turn, default=digest.goal)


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
