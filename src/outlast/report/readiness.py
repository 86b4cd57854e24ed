"""The answer of `outlast ready`, as text or JSON."""

import attrs

from outlast.base.wording import one_line
from outlast.carry.ready.lifespans import Lifespan
from outlast.carry.ready.readiness import Advice, Answer, Readiness, Status, old_output_share
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Colour

_SHOWN = 3
_QUESTIONS = {
    "constraints": "Constraints",
    "rejected": "Rejected",
    "values": "Exact values",
    "hypotheses": "Hypotheses",
    "state": "State file",
    "step": "Step",
    "context": "Context",
}
_MARKS: dict[Status, tuple[str, Colour]] = {"ok": ("ok", "green"), "warning": ("!!", "yellow"), "info": ("--", "dim")}
_ADVICE: dict[Advice, tuple[str, Colour]] = {
    "compact": ("compact", "green"),
    "save-first": ("save first", "yellow"),
    "hand-over": ("hand over to a fresh session", "magenta"),
}
_LIFESPANS: dict[Lifespan, str] = {
    "durable": "Durable rules, which belong in an instruction file",
    "temporary": "Temporary rules, for the state file only",
    "verify": "Rules to verify: do they still hold, and beyond this task?",
}


def as_text(readiness: Readiness, view: View) -> str:
    session, terminal = readiness.digest.session, view.terminal
    lines = [terminal.paint(one_line(f"Ready to compact? {session.harness} / {session.id}"), "bold"), ""]
    for answer in readiness.answers:
        lines += _answer(answer, view)
    for span, title in _LIFESPANS.items():
        if rules := readiness.rules[span]:
            lines += ["", terminal.paint(title, "bold"), *_listed(rules, "  - ", view)]
    lines += ["", *(terminal.wrap(note, "note: ") for note in readiness.notes)] if readiness.notes else []
    advice, colour = _ADVICE[readiness.advice]
    lines += ["", terminal.paint(f"Advice: {advice}", colour), terminal.wrap(readiness.reason, "  ")]
    # On one line, so that it can be pasted as one command.
    lines += ["", "To compact (where the command takes no text, send the text as a message first):"]
    return "\n".join([*lines, readiness.instruction]) + "\n"


def _answer(answer: Answer, view: View) -> list[str]:
    terminal, (mark, colour) = view.terminal, _MARKS[answer.status]
    line = terminal.wrap(answer.summary, f"{mark} {_QUESTIONS[answer.question]:<13}")
    details = _listed(list(answer.details), "     - ", view)
    return [terminal.paint(mark, colour) + line[len(mark) :], *details]


def _listed(texts: list[str], bullet: str, view: View) -> list[str]:
    if view.everything:
        return [view.terminal.wrap(one_line(text), bullet) for text in texts]
    lines = [bullet + one_line(text, view.terminal.width - len(bullet)) for text in texts[:_SHOWN]]
    return lines + ([f"{' ' * len(bullet)}and {len(texts) - _SHOWN} more (--all)"] if len(texts) > _SHOWN else [])


def as_json(readiness: Readiness, _: View) -> str:
    digest = readiness.digest
    usage = digest.context.usage
    body = {
        "harness": digest.session.harness,
        "session": digest.session.id,
        "state_file": readiness.state_path,
        "advice": readiness.advice,
        "reason": readiness.reason,
        "compact_instruction": readiness.instruction,
        "checks": [attrs.asdict(answer) for answer in readiness.answers],
        "rules": readiness.rules,
        "context": {
            "tokens": usage.context if usage else None,
            "window": usage.window or None if usage else None,
            "old_tool_output_share": round(old_output_share(digest.context), 3),
            "compactions": digest.compactions,
        },
        "notes": readiness.notes,
    }
    return json_document("ready", body)


FORMATS: Formats[Readiness] = {"text": as_text, "json": as_json}
