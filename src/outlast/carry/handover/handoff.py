"""The short handoff that is written when a session ends, in the format of session-handover 0.5.0."""

import datetime
import json

import attrs

from outlast.audit.items import Item
from outlast.base.wording import code_span, markdown_prose, one_line
from outlast.carry.blocks import section
from outlast.carry.digest.digest import Window, read_digest
from outlast.carry.digest.notes import gather_notes
from outlast.carry.handover.open_items import open_items
from outlast.transcripts.transcript import Transcript

FORMAT = "session-handover-sessionend"
FORMAT_VERSION = 1
WINDOW_VARIABLE = "SESSION_HANDOVER_SESSIONEND_WINDOW"

_WINDOW_TURNS = 200
_GOAL_CHARACTERS = 500
_ITEM_CHARACTERS = 1000
_SECTION_ITEMS = 25


@attrs.frozen
class HandoffEntry:
    """One line of a handoff."""

    kind: str
    text: str
    turn: int


@attrs.frozen(kw_only=True)
class Handoff:
    """A handoff file. The fields are the JSON's keys, in order. `note` says what went wrong, if anything did."""

    session_id: str
    ended_at: str = attrs.field(factory=lambda: datetime.datetime.now(datetime.UTC).isoformat())
    transcript: str
    goal: str = ""
    unfinished_tasks: tuple[HandoffEntry, ...] = ()
    key_decisions: tuple[HandoffEntry, ...] = ()
    follow_ups: tuple[HandoffEntry, ...] = ()
    turns_scanned: int = 0
    note: str | None = None

    def to_json(self) -> str:
        body = attrs.asdict(self, filter=lambda _, value: value is not None)
        document = {"format": FORMAT, "format_version": FORMAT_VERSION, **body}
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"

    def to_markdown(self) -> str:
        nothing = "Unknown: see the note." if self.note and not self.turns_scanned else "None found."
        lines = [
            "# Session Handoff",
            "",
            f"- **Session:** {code_span(self.session_id or 'unknown')}",
            f"- **Ended:** {self.ended_at}",
            *([f"- **Note:** {markdown_prose(self.note)}"] if self.note else ()),
            "",
            *section("Goal", [markdown_prose(self.goal)] if self.goal else [], nothing),
            *section("Unfinished tasks", _listed(self.unfinished_tasks, "- [ ]"), nothing),
            *section("Key decisions", _listed(self.key_decisions, "-"), nothing),
            *section("Follow-ups & constraints", _listed(self.follow_ups, "- [ ]"), nothing),
        ]
        return "\n".join(lines)


def read_handoff(transcript: Transcript, session_id: str | None = None) -> Handoff:
    """Raises OutlastError for a transcript that cannot be read; `failed_handoff` is then what to write."""
    digest = read_digest(transcript, Window.from_variable(WINDOW_VARIABLE, _WINDOW_TURNS))
    notes = gather_notes(digest)
    unfinished = [
        HandoffEntry("todo", one_line(item.text, _ITEM_CHARACTERS), item.turn) for item in open_items(digest, notes)
    ]
    decided = sorted((*notes.decisions, *notes.rejected), key=lambda item: item.turn)
    rules = notes.rules
    possible = [item for item in notes.constraints if not item.is_rule and item.speaker == "user"]
    if len(rules) > _SECTION_ITEMS:
        # The first rules tend to govern the whole session, and the last the work in hand.
        rules = rules[: _SECTION_ITEMS // 2] + rules[_SECTION_ITEMS // 2 - _SECTION_ITEMS :]
    return Handoff(
        session_id=session_id or digest.session.id,
        transcript=transcript.path,
        goal=one_line(digest.goal.text if digest.goal else digest.inherited_summary, _GOAL_CHARACTERS),
        unfinished_tasks=tuple(unfinished[:_SECTION_ITEMS]),
        key_decisions=_entries("decision", decided[-_SECTION_ITEMS:]),
        follow_ups=_entries("rule", rules) + _entries("preference", possible)[: _SECTION_ITEMS - len(rules)],
        turns_scanned=len(digest.recent),
        note=" ".join(digest.caveats) or None,
    )


def failed_handoff(session_id: str, transcript_path: str, reason: str) -> Handoff:
    return Handoff(session_id=session_id, transcript=transcript_path, note=one_line(reason, _ITEM_CHARACTERS))


def _entries(kind: str, items: list[Item]) -> tuple[HandoffEntry, ...]:
    return tuple(HandoffEntry(kind, one_line(item.wording, _ITEM_CHARACTERS), item.turn) for item in items)


def _listed(entries: tuple[HandoffEntry, ...], bullet: str) -> list[str]:
    return [f"{bullet} **[{entry.kind}]** (turn {entry.turn}) {markdown_prose(entry.text)}" for entry in entries]
