"""What goes back into a session after a compaction, within a harness's cap."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.wording import counted
from outlast.carry.restore.extras import SavedState, instructions_section, leading_lines, note_lines, saved_state
from outlast.carry.restore.history import History, read_history
from outlast.carry.restore.pinned import PinnedSection, pinned_section
from outlast.carry.restore.selection import ChosenPassages, ranked, unranked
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
    state = SavedState()
    with _optional("the state file", problems):
        state = saved_state(cwd, history, transcript.session.id, transcript.path)
    if transcript.session.subagent:
        state = SavedState(state.rules)  # The goal and the next step there are the main agent's.
    return compose(history, state, cwd, terms, problems)


def restore_state(cwd: str, terms: Terms) -> Restoration:
    """The state file alone, for when the session cannot be read."""
    history = read_history([], sees_boundary=False)
    with _optional("the state file", []):
        return compose(history, saved_state(cwd, history), cwd, terms)
    return Restoration("", "")


def compose(history: History, state: SavedState, cwd: str, terms: Terms, problems: Sequence[str] = ()) -> Restoration:
    measure, problems, kept = terms.measure, list(problems), "\n".join(history.kept)
    room = terms.cap - measure(document([])) - _SECTION_BREAK
    pinned = pinned_section(history, state.rules, room, measure)
    room -= measure(pinned.text)

    state_lines = () if "\n".join(state.lines).rstrip() in kept else state.lines
    # Somebody chose what the state file says, so it is worth more than the last of the small talk.
    reserved = min(measure("\n".join(state_lines)) + 2 * _SECTION_BREAK, room // _STATE_SHARE) if state_lines else 0
    selection = None
    with _optional("ranking the user's messages", problems):
        selection = ranked(spoken(history), measure, room, reserved)
    selection = selection or unranked(history.prompts, measure, room - reserved)

    extras: dict[str, str] = {}

    def left() -> int:
        taken = sum(measure(text) + _SECTION_BREAK for text in extras.values() if text)
        return room - selection.size - taken - _SECTION_BREAK

    extras["the state file"] = leading_lines(state_lines, left(), measure)
    dropped = (item for item in history.instructions if item.kind in terms.drops)
    lost = [item for item in dropped if not (item.text and item.text.strip() in kept)]
    with _optional("instructions", problems):
        extras["instruction files"] = instructions_section(lost, cwd, left(), measure, rereads=terms.rereads)
    if left() > _LEAST_FOR_NOTES:
        present = "\n".join([history.summary, kept, pinned.text, *selection.render(), *extras.values()])
        with _optional("the agent's notes", problems):
            extras["the agent's notes"] = leading_lines(note_lines(history, present), left(), measure)

    sections = list(filter(None, (pinned.text, *selection.render(), *extras.values())))
    text = document(sections).encode("utf-8", "replace").decode() if sections else ""
    account = _account(pinned, selection, history, [name for name, section in extras.items() if section])
    notice = f"outlast restored {account}." if text or pinned.left_out else ""
    account = f"{account} ({len(text):,} characters)" if notice else "the harness kept all there was to restore"
    return Restoration(text, "; ".join([account, *problems]), history.compactions, notice)


def _account(pinned: PinnedSection, selection: ChosenPassages, history: History, extras: list[str]) -> str:
    """What went back, without quoting it."""
    typed = counted(sum(message.users_own for message in history.prompts), "message")
    users, agents, plans = map(selection.count, ("user", "lead", "plan"))
    parts = {
        counted(pinned.shown, "pinned rule"): pinned.shown,
        f"{users} of your {typed}": users,
        counted(agents, "message from another agent", "messages from other agents"): agents,
        counted(plans, "approved plan"): plans,
    }
    named = ", ".join([*(part for part, count in parts.items() if count), *extras]) or "nothing"
    return named + (f"; there was no room for {counted(pinned.left_out, 'pinned rule')}" if pinned.left_out else "")


@contextlib.contextmanager
def _optional(step: str, problems: list[str]) -> Iterator[None]:
    """A step whose failure is noted, and must not cost the user's words."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        problems.append(f"{step} failed: {error if isinstance(error, OutlastError) else type(error).__name__}")
