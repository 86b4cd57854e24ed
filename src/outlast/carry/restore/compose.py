"""What goes back into a session after a compaction, within a harness's cap."""

from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.carry.restore.extras import instructions_section, leading_lines, note_lines, state_lines
from outlast.carry.restore.history import History, read_history
from outlast.carry.restore.selection import Selection
from outlast.carry.restore.text import document
from outlast.carry.restore.words import spoken
from outlast.transcripts.transcript import Transcript

_SECTION_BREAK = 2
_STATE_SHARE = 3
_LEAST_FOR_NOTES = 200


class Terms(NamedTuple):
    """The keys of a `restore` record that shape the text."""

    cap: int
    unit: str = "bytes"
    sees_boundary: bool = True
    drops: Sequence[str] = ()
    rereads: bool = False

    def measure(self, text: str) -> int:
        if self.unit == "bytes":
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Restoration(NamedTuple):
    """`text` is empty when there is nothing to put back. `account` describes it without quoting it."""

    text: str
    account: str
    compactions: int = 0


def restore(transcript: Transcript, cwd: str, terms: Terms, *, announced: bool = False) -> Restoration:
    """`announced` says that a compaction has happened, even if the transcript shows none."""
    events = transcript.events(tool_output=False, usage=False)
    history = read_history(events, sees_boundary=terms.sees_boundary, announced=announced)
    if terms.sees_boundary and not history.compactions and not announced:
        return Restoration("", "no compaction has finished")
    if transcript.skipped_lines and not history.turn:
        raise OutlastError(f"{transcript.path}: none of its messages could be read")
    state, problems = _state(cwd, transcript.session.id, history.turn, transcript.path)
    if transcript.skipped_lines:
        problems.append(f"{transcript.skipped_lines:,} unreadable line(s) in {transcript.path}")
    found = compose(history, state, cwd, terms)
    return found._replace(account="; ".join([found.account, *problems]))


def restore_state(cwd: str, terms: Terms) -> Restoration:
    """The state file alone, for when the session cannot be read."""
    return compose(History([], [], [], [], "", 0, 0), _state(cwd)[0], cwd, terms)


def compose(history: History, state: list[str], cwd: str, terms: Terms) -> Restoration:
    room = terms.cap - terms.measure(document([]))
    sections: dict[str, str] = {}

    def left() -> int:
        return room - sum(terms.measure(text) + _SECTION_BREAK for text in sections.values() if text) - _SECTION_BREAK

    kept = "\n".join(history.kept)
    if "\n".join(state).rstrip() in kept:
        state = []
    said = spoken(history.words, history.kept)
    selection = Selection(said, terms.measure)
    if not selection.take_all(left()):
        selection.take_constraints(left())
        # Somebody chose what the state file says, so it is worth more than the last of the small talk.
        reserved = min(terms.measure("\n".join(state)) + 2 * _SECTION_BREAK, room // _STATE_SHARE) if state else 0
        selection.take_rest(left() - reserved)
    if selection.messages:
        sections[f"{selection.messages} of the user's {len(history.words)} message(s)"] = selection.render()
    sections["the state file"] = leading_lines(state, left(), terms.measure)
    lost = [
        item
        for item in history.instructions
        if item.kind in terms.drops and not (item.text and item.text.strip() in kept)
    ]
    sections["instructions"] = instructions_section(lost, cwd, left(), terms.measure, rereads=terms.rereads)
    present = "\n".join([history.summary, kept, *sections.values()])
    if left() > _LEAST_FOR_NOTES:
        sections["the agent's notes"] = leading_lines(note_lines(history, present), left(), terms.measure)

    shown = {name: text for name, text in sections.items() if text}
    if not shown:
        return Restoration("", "the harness kept all that there was to restore", history.compactions)
    text = document(list(shown.values())).encode("utf-8", "replace").decode()
    return Restoration(text, f"{', '.join(shown)} ({len(text):,} characters)", history.compactions)


def _state(cwd: str, session: str = "", turn: int = 0, transcript: str | None = None) -> tuple[list[str], list[str]]:
    """The state file's lines, and why there are none if it cannot be read. That must not cost the user's words."""
    try:
        return state_lines(cwd, session, turn, transcript), []
    except OutlastError as error:
        return [], [str(error)]
