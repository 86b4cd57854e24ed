"""A handover as Markdown or JSON, with the instructions that its receiver will not load."""

from typing import TYPE_CHECKING

from outlast.audit.items import Item
from outlast.base.redact import redact
from outlast.base.wording import code_span, counted, markdown_prose, one_line
from outlast.carry.blocks import block, section
from outlast.carry.handover.page import Handover, failure_text, render_handover
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View

if TYPE_CHECKING:
    from outlast.carry.handover.missing_instructions import InstructionGap

_QUOTED_CHARACTERS = 24_000
_NAMED_FILES = 40
_COMMAND_CHARACTERS = 1000


def as_markdown(handover: Handover, _: View) -> str:
    return render_handover(handover, extra=_gap_section(handover.gap) if handover.gap else None)


def _gap_section(gap: "InstructionGap") -> list[str]:
    body = [f"{markdown_prose(note)}\n" for note in gap.notes]
    named = []
    room = _QUOTED_CHARACTERS
    for missing in gap.missing:
        if 0 < len(missing.text) <= room:
            room -= len(missing.text)
            body += section(code_span(missing.path), [markdown_prose(missing.why), "", *block(missing.text)], level=3)
        else:
            when = "read it now" if missing.standing == "in-use" else "read it when the work calls for it"
            named.append(f"- {code_span(missing.path)}: {when}. {markdown_prose(missing.why)}")
    if len(named) > _NAMED_FILES:
        more = counted(len(named) - _NAMED_FILES, "more file")
        named[_NAMED_FILES:] = [f"- and {more}: `outlast predict` lists them"]
    body += section("Not quoted here", named, level=3)
    nothing = f"None: {gap.name} loads every instruction that was found for the earlier session."
    return section(f"Instructions that {gap.name} will not load here", body if gap.missing else [*body, f"_{nothing}_"])


def as_json(handover: Handover, _: View) -> str:
    digest, notes, worktree, state = handover.digest, handover.notes, handover.worktree, handover.state
    body = {
        "harness": digest.session.harness,
        "session": digest.session.id,
        "cwd": digest.session.cwd,
        "turns": digest.turns,
        "compactions": digest.compactions,
        "skipped_lines": digest.transcript.skipped_lines,
        "goal": digest.goal.text if digest.goal else digest.inherited_summary,
        "latest_request": digest.latest_request and digest.latest_request.text,
        "constraints": [
            shown | {"confidence": item.confidence, "speaker": item.speaker}
            for item, shown in zip(notes.constraints, _items(notes.constraints), strict=True)
        ],
        "decisions": _items(notes.decisions),
        "rejected": _items(notes.rejected),
        "hypotheses": _items(notes.hypotheses),
        "references": _items(notes.values),
        "state_file": state and {"path": state.path, "text": redact(state.text), "warnings": handover.state_warnings},
        "files_touched": [redact(digest.short_path(path)) for path in digest.activity.edited],
        "uncommitted": None if worktree.unknown else [change._asdict() for change in worktree.changes],
        "errors": [
            {
                "subject": one_line(failure.call.command or failure.call.path, _COMMAND_CHARACTERS),
                "text": failure_text(failure),
                "turn": failure.call.turn,
                "mended": failure.fixed,
            }
            for failure in handover.errors
        ],
        "open_items": [{"source": item.source, "text": item.text, "turn": item.turn} for item in handover.open_items],
        "receiver": handover.gap and _receiver(handover.gap),
    }
    return json_document("handover", body)


def _items(items: list[Item]) -> list[dict[str, object]]:
    return [{"text": item.wording, "role": item.role, "turn": item.turn} for item in items]


def _receiver(gap: "InstructionGap") -> dict[str, object]:
    missing = [
        {"path": m.path, "standing": m.standing, "why": m.why, "text": redact(m.text) or None} for m in gap.missing
    ]
    return {"harness": gap.harness, "not_loaded": missing, "notes": gap.notes}


FORMATS: Formats[Handover] = {"markdown": as_markdown, "json": as_json}
