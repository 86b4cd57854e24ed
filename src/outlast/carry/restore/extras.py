"""What follows the user's words as room allows. Each section is a list of lines, most needed first."""

import os

from outlast.audit.detect.messages import message_items
from outlast.audit.items import Item
from outlast.base.errors import OutlastError
from outlast.base.files import read_text
from outlast.base.redact import redact
from outlast.base.wording import one_line
from outlast.carry.privacy import is_shareable
from outlast.carry.restore.history import History
from outlast.carry.restore.selection import Measure
from outlast.carry.restore.text import INSTRUCTIONS, NOTES, STATE, inert
from outlast.carry.state.file import find_state
from outlast.carry.state.staleness import stale_warnings
from outlast.transcripts.events import Instructions

_WARNINGS = 5
_NOTE_WIDTH = 300
_REPLY_CHARACTERS = 4_000
_SCANNED_CHARACTERS = 30_000
_NOTE_TITLES = {"rejected": "Tried and rejected", "hypothesis": "Unverified", "value": "Exact value"}


def state_lines(cwd: str, session: str = "", turn: int = 0, transcript: str | None = None) -> list[str]:
    """The heading and the file's lines; none without a state file that says anything."""
    state = find_state(cwd)
    if state is None or state.is_blank:
        return []
    warnings = [f"Possibly stale: {warning}" for warning in stale_warnings(state, session, turn, transcript)]
    body = "\n".join([f"From {state.path}; read it if it is cut short here.", *warnings[:_WARNINGS], "", state.text])
    return [STATE, *inert(redact(body)).split("\n")]


def leading_lines(lines: list[str], room: int, measure: Measure) -> str:
    """As many of the first lines as fit, if that is more than the heading."""
    shown = []
    for line in lines:
        if (room := room - measure(line) - 1) < 0:
            break
        shown.append(line)
    return "\n".join(shown).rstrip() if len(shown) > 1 else ""


def instructions_section(lost: list[Instructions], cwd: str, room: int, measure: Measure, *, rereads: bool) -> str:
    """Each file whole, newest first. Half a file could mislead, so one that does not fit is only named."""
    blocks = [INSTRUCTIONS]
    room -= measure(INSTRUCTIONS)
    for instructions in reversed(lost):
        text = _text_of(instructions, cwd, rereads=rereads)
        name = inert(one_line(f"the skill {instructions.name}" if instructions.name else instructions.path))
        choices = [f"\nNo room for {name}: load it again if it still applies."] if text else []
        if text and len(text) < room:
            choices.insert(0, f"\nFrom {name}:\n{inert(redact(text))}")
        if block := next((block for block in choices if measure(block) < room), None):
            blocks.append(block)
            room -= measure(block) + 1
    return "\n".join(blocks) if len(blocks) > 1 else ""


def _text_of(instructions: Instructions, cwd: str, *, rereads: bool) -> str:
    if instructions.text is not None and not (rereads and instructions.kind == "file"):
        return instructions.text.strip()
    # The path may come from a tool's output, which any file in the repository can forge.
    path = os.path.join(cwd, instructions.path)
    try:
        return read_text(path).strip() if path.endswith(".md") and is_shareable(path, cwd) else ""
    except OutlastError:
        return ""  # A file that is gone no longer applies.


def note_lines(history: History, present: str) -> list[str]:
    """Findings in the agent's own replies, never in tool output, that are not already in `present`."""
    found: dict[str, Item] = {}
    scanned = 0
    for reply in reversed(history.notes.recent):
        if (scanned := scanned + min(len(reply.text), _REPLY_CHARACTERS)) > _SCANNED_CHARACTERS:
            break
        for item in reversed(message_items(reply.text[:_REPLY_CHARACTERS], "assistant", reply.turn)):
            found.setdefault(item.text, item)
    missing = [item for item in reversed(found.values()) if item.text not in present]
    lines = [
        f"- {title}: {inert(one_line(item.text, _NOTE_WIDTH))}"
        for kind, title in _NOTE_TITLES.items()
        for item in history.notes.choose(kind, missing)
    ]
    return [NOTES, *lines]
