"""A snapshot audit as text, Markdown or JSON."""

import attrs

from outlast.base.wording import code_span, counted, markdown_prose, one_line
from outlast.carry.blocks import block, section
from outlast.carry.saved_files.audit import SavedFileProblem, SnapshotAudit
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View

_SHOWN_LINES = 8
_QUOTED_CHARACTERS = 8000


def _label(problem: SavedFileProblem) -> str:
    return problem.category if problem.confirmed else f"{problem.category} (unconfirmed)"


def as_text(audit: SnapshotAudit, view: View) -> str:
    terminal = view.terminal
    lines = [terminal.paint("Snapshot Audit", "bold"), f"snapshot taken: {one_line(audit.taken_at) or 'unknown'}"]
    lines += [f"session: {one_line(audit.session)}"] if audit.session else []
    lines.append(f"problems: {len(audit.problems)}")
    for problem in audit.problems:
        label = terminal.paint(_label(problem), "red" if problem.confirmed else "yellow")
        lines += ["", f"{label}: {one_line(problem.path)}", terminal.wrap(problem.detail, "  ")]
        lines += [f"    + {one_line(line)}" for line in problem.lines[:_SHOWN_LINES]]
        if len(problem.lines) > _SHOWN_LINES:
            lines.append(f"    and {len(problem.lines) - _SHOWN_LINES:,} more (--format json has them all)")
        lines.append(terminal.wrap(problem.fix, "  fix: "))
    lines += ["", f"ok: {counted(len(audit.sound), 'file')}", *(terminal.wrap(note, "note: ") for note in audit.notes)]
    return "\n".join(lines) + "\n"


def as_markdown(audit: SnapshotAudit, _: View) -> str:
    lines = ["# Snapshot Audit", "", f"- **Snapshot taken:** {markdown_prose(audit.taken_at) or 'unknown'}"]
    lines += [f"- **Session:** {code_span(audit.session)}"] if audit.session else []
    lines += [f"- **Problems:** {len(audit.problems)}", ""]
    for problem in audit.problems:
        quoted = ["", *block("\n".join(problem.lines), _QUOTED_CHARACTERS)] if problem.lines else []
        body = [f"{code_span(problem.path)}: {markdown_prose(problem.detail)}", *quoted, "", f"**Fix:** {problem.fix}"]
        lines += section(_label(problem), body)
    lines += section("Without a problem", [f"- {code_span(path)}: {state}" for path, state in audit.sound], "No file.")
    lines += section("Notes", [f"- {markdown_prose(note)}" for note in audit.notes])
    return "\n".join(lines)


def as_json(audit: SnapshotAudit, _: View) -> str:
    body = {
        "taken_at": audit.taken_at,
        "session": audit.session,
        "problems": [attrs.asdict(problem) for problem in audit.problems],
        "ok": [{"path": path, "state": state} for path, state in audit.sound],
        "notes": audit.notes,
    }
    return json_document("snapshot-audit", body)


FORMATS: Formats[SnapshotAudit] = {"text": as_text, "markdown": as_markdown, "json": as_json}
