"""What follows the user's words as room allows. Each section is a list of lines, most needed first."""

import os
from collections.abc import Sequence
from typing import NamedTuple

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
from outlast.carry.state.file import find_state, plain_words
from outlast.carry.state.rules import state_rules, written_by_people
from outlast.carry.state.staleness import stale_warnings
from outlast.language.message import read_sentence
from outlast.transcripts.events import Instructions

_WARNINGS = 5
_NOTE_WIDTH = 300
_NOTES_PER_KIND = 2
_FEWEST_WORDS = 4
_REPLY_CHARACTERS = 4_000
_SCANNED_CHARACTERS = 30_000
_NOTE_TITLES = {"rejected": "Tried and rejected", "hypothesis": "Unverified"}


class SavedState(NamedTuple):
    """A state file as it is restored: the rules that a person wrote in it, and a section with the rest."""

    rules: Sequence[str] = ()
    lines: Sequence[str] = ()


def saved_state(cwd: str, history: History, session: str = "", transcript: str | None = None) -> SavedState:
    state = find_state(cwd)
    if state is None or state.is_blank:
        return SavedState()
    written = written_by_people(state)
    # A pinned rule that `outlast state` copied is either restored above, or has been lifted.
    pinned = {plain_words(redact(item.text)) for item in (*history.pins.standing, *history.pins.lifted)}
    repeated = [*written, *(rule for rule in state_rules(state) if plain_words(rule.text) in pinned)]
    dropped = {number for rule in repeated for number in rule.lines}
    rest = state._replace(lines=[line for number, line in enumerate(state.lines, 1) if number not in dropped])
    rules = [rule.text for rule in written]
    if all(line.startswith("#") for line in filter(None, rest.text.split("\n"))):
        return SavedState(rules)
    warnings = [f"Possibly stale: {warning}" for warning in stale_warnings(state, session, history.turn, transcript)]
    body = "\n".join([f"From {state.path}; read it if it is cut short here.", *warnings[:_WARNINGS], "", rest.text])
    return SavedState(rules, [STATE, *inert(redact(body)).split("\n")])


def leading_lines(lines: Sequence[str], room: int, measure: Measure) -> str:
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
    """Dead ends and open guesses from the agent's own replies, unless `present`. Names and paths it can look up."""
    found: dict[str, Item] = {}
    scanned = 0
    for reply in reversed(history.notes.recent):
        if (scanned := scanned + min(len(reply.text), _REPLY_CHARACTERS)) > _SCANNED_CHARACTERS:
            break
        for item in reversed(message_items(reply.text[:_REPLY_CHARACTERS], "assistant", reply.turn)):
            found.setdefault(item.text, item)
    missing = [item for item in reversed(found.values()) if item.text not in present and _is_open(item, history)]
    lines = [
        f"- {title}: {inert(one_line(item.text, _NOTE_WIDTH))}"
        for kind, title in _NOTE_TITLES.items()
        for item in history.notes.choose(kind, missing)[-_NOTES_PER_KIND:]
        if len(item.text.split()) >= _FEWEST_WORDS
    ]
    return [NOTES, *lines]


def _is_open(note: Item, history: History) -> bool:
    """A turn that has ended settled its guesses and its remarks. Only what the agent says it tried outlasts it."""
    if note.kind not in _NOTE_TITLES or "narration" in (cues := read_sentence(note.text).cues):
        return False
    return note.turn >= history.answered_before or (note.kind == "rejected" and "tried" in cues)
