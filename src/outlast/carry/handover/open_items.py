"""What a session left unfinished."""

import attrs

from outlast.audit.items import Item
from outlast.base.wording import code_span, markdown_prose, one_line
from outlast.carry.digest.digest import Digest
from outlast.carry.digest.notes import Notes, is_cut_off, last_question, open_tasks

ITEM_CHARACTERS = 600
COMMAND_CHARACTERS = 160

_TASK_PLACES = {
    "pending": "task list",
    "in_progress": "task list, in progress",
    "stale": "perhaps done since: the task list was last updated",
}


@attrs.frozen
class OpenItem:
    """Something left unfinished: as plain `text`, and as `markdown` that also says why it is open."""

    source: str
    text: str
    markdown: str
    turn: int


def open_items(digest: Digest, notes: Notes) -> list[OpenItem]:
    items = []
    request = digest.latest_request
    if request and (is_cut_off(digest) or digest.recent[-1].turn == request.turn):
        is_unanswered = not is_cut_off(digest)
        why = "The user's last message has no reply yet" if is_unanswered else "The work on this was cut off"
        text = one_line(request.text, ITEM_CHARACTERS)
        items.append(OpenItem("request", text, f"{why}: {markdown_prose(text)}", request.turn))
    if question := last_question(digest):
        markdown = f"The user has not answered this: {markdown_prose(question)}"
        items.append(OpenItem("question", question, markdown, digest.turns))
    for failure in digest.activity.failing:
        command = one_line(failure.call.command, COMMAND_CHARACTERS)
        markdown = f"{code_span(command)} failed and has not passed since."
        items.append(OpenItem("check", f"Failing: {command}", markdown, max(1, failure.call.turn)))
    for text, status in open_tasks(digest):
        turn = digest.activity.todos_turn
        markdown = f"{markdown_prose(text, ITEM_CHARACTERS)} ({_TASK_PLACES[status]} at turn {turn})"
        items.append(OpenItem("task", text, markdown, max(1, turn)))
    return items + [OpenItem("said", item.text, attributed(item), item.turn) for item in notes.todos]


def attributed(item: Item) -> str:
    who = {"user": "user", "lead": "lead agent", "plan": "approved plan"}.get(item.speaker, "agent")
    return f"{markdown_prose(item.wording, ITEM_CHARACTERS)} ({who}, turn {item.turn})"
