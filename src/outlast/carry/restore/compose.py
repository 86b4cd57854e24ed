"""What goes back into a session after a compaction, within a harness's cap."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.wording import counted
from outlast.carry.restore.extras import instructions_section, leading_lines, note_lines, state_lines
from outlast.carry.restore.history import History, read_history
from outlast.carry.restore.selection import ranked, unranked
from outlast.carry.restore.text import document
from outlast.carry.restore.words import spoken
from outlast.transcripts.transcript import Transcript

_SECTION_BREAK = 2
_STATE_SHARE = 3
_LEAST_FOR_NOTES = 200


class Terms(NamedTuple):
    """The limits of one harness: those keys of its `restore` record that shape the text."""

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
    """The text to put back, if any. `account` describes it for the log, and `notice` is a line for the user."""

    text: str
    account: str
    compactions: int = 0
    notice: str = ""


def restore(transcript: Transcript, cwd: str, terms: Terms, *, announced: bool = False) -> Restoration:
    """`announced` says that a compaction has happened, even if the transcript shows none."""
    events = transcript.events(tool_output=False, usage=False)
    history = read_history(events, sees_boundary=terms.sees_boundary)
    if terms.sees_boundary and not history.compactions and not announced:
        return Restoration("", "no compaction has finished")
    if (skipped := transcript.skipped_lines) and not history.turn:
        raise OutlastError(f"{transcript.path}: none of its messages could be read")
    problems = [f"{counted(skipped, 'unreadable line')} in {transcript.path}"] if skipped else []
    state: list[str] = []
    with _optional("the state file", problems):
        state = state_lines(cwd, transcript.session.id, history.turn, transcript.path)
    return compose(history, state, cwd, terms, problems)


def restore_state(cwd: str, terms: Terms) -> Restoration:
    """The state file alone, for when the session cannot be read."""
    with _optional("the state file", []):
        return compose(read_history([], sees_boundary=False), state_lines(cwd), cwd, terms)
    return Restoration("", "")


def compose(history: History, state: list[str], cwd: str, terms: Terms, problems: Sequence[str] = ()) -> Restoration:
    room = terms.cap - terms.measure(document([]))
    sections: dict[str, str] = {}
    problems = list(problems)

    def left() -> int:
        return room - sum(terms.measure(text) + _SECTION_BREAK for text in sections.values() if text) - _SECTION_BREAK

    kept = "\n".join(history.kept)
    if "\n".join(state).rstrip() in kept:
        state = []
    # Somebody chose what the state file says, so it is worth more than the last of the small talk.
    reserved = min(terms.measure("\n".join(state)) + 2 * _SECTION_BREAK, room // _STATE_SHARE) if state else 0
    selection = None
    with _optional("ranking the user's messages", problems):
        selection = ranked(spoken(history.words, history.kept), terms.measure, left(), reserved)
    selection = selection or unranked(history.words, terms.measure, left() - reserved)
    if selection.messages:
        sections[f"{selection.messages} of the user's {counted(len(history.words), 'message')}"] = selection.render()
    sections["the state file"] = leading_lines(state, left(), terms.measure)
    lost = [
        item
        for item in history.instructions
        if item.kind in terms.drops and not (item.text and item.text.strip() in kept)
    ]
    with _optional("instructions", problems):
        sections["instructions"] = instructions_section(lost, cwd, left(), terms.measure, rereads=terms.rereads)
    present = "\n".join([history.summary, kept, *sections.values()])
    if left() > _LEAST_FOR_NOTES:
        with _optional("the agent's notes", problems):
            sections["the agent's notes"] = leading_lines(note_lines(history, present), left(), terms.measure)

    shown = {name: text for name, text in sections.items() if text}
    text = document(list(shown.values())).encode("utf-8", "replace").decode() if shown else ""
    account = f"{', '.join(shown)} ({len(text):,} characters)" if shown else "the harness kept all there was to restore"
    return Restoration(text, "; ".join([account, *problems]), history.compactions)


@contextlib.contextmanager
def _optional(step: str, problems: list[str]) -> Iterator[None]:
    """A step whose failure is noted, and must not cost the user's words."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        problems.append(f"{step} failed: {error if isinstance(error, OutlastError) else type(error).__name__}")
