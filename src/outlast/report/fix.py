"""`fix` as text and as JSON (`schemas/fix.schema.json`): the diff, what it costs, and what is left to a person."""

import difflib
import io
import os
from collections.abc import Iterator

from outlast.base.files import decode
from outlast.base.ranges import BOM
from outlast.base.redact import redact
from outlast.base.wording import counted, printable
from outlast.findings.model import without_notes
from outlast.fix.pending import FileChange
from outlast.fix.plan import Plan
from outlast.fix.regressions import Cost, unchanged_ends
from outlast.fix.repairs import Repair
from outlast.report.check.json import located_json, subject_json
from outlast.report.check.summary import assumptions, shown, title
from outlast.report.check.text import finding_groups
from outlast.report.common.document import json_document
from outlast.report.common.evidence import release_name
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Colour, Terminal

_MOST_NAMED = 6
_CONTEXT_LINES = 2
_DIFF_COLOURS: dict[str, Colour] = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def _lines(data: bytes) -> list[str]:
    """With their line ends and any byte order mark, so that the diff applies unless it holds a redacted secret."""
    text = ("\ufeff" if data.startswith(BOM) else "") + decode(data)
    return list(io.StringIO(redact(text), newline="\n"))


def _without_common_end(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Edits are near the top of a file, whose other lines would cost a diff time and memory."""
    tail = unchanged_ends(old, new)[1]
    unneeded = sum(map(len, old[len(old) - tail :].split(b"\n", _CONTEXT_LINES)[_CONTEXT_LINES:]))
    return (old[: len(old) - unneeded], new[: len(new) - unneeded]) if old != new else (b"", b"")


def _quoted(path: str) -> str:
    """As git writes a name that could break a line."""
    if path.isprintable() and not {'"', "\\"} & set(path):
        return path
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(path))
    return f'"{"".join(escaped)}"'


def _diff(plan: Plan, change: FileChange) -> str:
    origin, path = map(plan.after.repository.snapshot.display, (change.origin, change.path))
    old_name, new_name = _quoted(f"a/{origin}"), _quoted(f"b/{path}")
    header = f"diff --git {old_name} {new_name}\n"
    if change.before is None:
        header, old_name = f"{header}new file mode {120000 if change.is_link else 100644}\n", "/dev/null"
    elif origin != path:
        header += f"rename from {_quoted(origin)}\nrename to {_quoted(path)}\n"
    old, new = _without_common_end(change.before or b"", change.after)
    hunks = difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=_CONTEXT_LINES)
    return header + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks
    )


def _harness_name(plan: Plan, harness: str) -> str:
    repository = plan.after.repository
    release = repository.catalogue.release(harness)
    is_repeated = sum(each.id == release.id for each in repository.releases) > 1
    return release_name(release) if is_repeated else release.harness.name


def _text(plan: Plan, view: View) -> str:
    repository, terminal = plan.after.repository, view.terminal
    diff = printable("".join(_diff(plan, change) for change in plan.changes)).split("\n")[:-1]
    sections = [
        [terminal.paint(terminal.wrap(title(repository)), "bold")],
        [terminal.paint(line, _DIFF_COLOURS[line[0]]) if line[:1] in _DIFF_COLOURS else line for line in diff],
        _headed("Changes", list(_repairs(plan, terminal)), terminal),
        _headed(
            "Estimated tokens at start", [terminal.wrap(_cost(plan, c), "  ", "    ") for c in plan.costs], terminal
        ),
        _headed("Needs a person", list(_left(plan, terminal)), terminal),
        [
            terminal.paint(_outcome(plan), "bold"),
            terminal.paint(terminal.wrap(" ".join(assumptions(repository))), "dim"),
        ],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def _headed(heading: str, lines: list[str], terminal: Terminal) -> list[str]:
    return [terminal.paint(heading, "bold"), *lines] if lines else []


def _repairs(plan: Plan, terminal: Terminal) -> Iterator[str]:
    alike: dict[tuple[str, str], list[Repair]] = {}
    for repair in plan.repairs:
        alike.setdefault((repair.harness, repair.kind), []).append(repair)
    for (harness, _), repairs in alike.items():
        for repair in repairs[:_MOST_NAMED]:
            yield terminal.wrap(f"{_harness_name(plan, harness)}: {repair.summary}. {repair.caveat}", "  ", "    ")
        if len(repairs) > _MOST_NAMED:
            yield f"    and {len(repairs) - _MOST_NAMED:,} more like these"


def _cost(plan: Plan, cost: Cost) -> str:
    snapshot = plan.after.repository.snapshot
    started = "" if cost.start == snapshot.root else f", started in {snapshot.display(cost.start)}/"
    change = f"{cost.before:,} to {cost.after:,} ({cost.after - cost.before:+,})"
    return f"{_harness_name(plan, cost.harness)}{started}: " + (
        change if cost.after != cost.before else f"{cost.after:,}, as before"
    )


def _chores(plan: Plan, terminal: Terminal) -> Iterator[str]:
    if ignored := [plan.after.repository.snapshot.display(path) for path in plan.git_ignored]:
        more = f" and {len(ignored) - _MOST_NAMED:,} more" if ignored[_MOST_NAMED:] else ""
        names = ", ".join(ignored[:_MOST_NAMED]) + more
        yield terminal.wrap(f".gitignore covers {names}. Use `git add -f` to share the change.", "  ", "    ")
    for repair, reason in list(plan.refused.items())[:_MOST_NAMED]:
        yield terminal.wrap(
            f"{_harness_name(plan, repair.harness)}: {repair.summary}? Not done: {reason}.", "  ", "    "
        )
    if len(plan.refused) > _MOST_NAMED:
        yield f"  and {len(plan.refused) - _MOST_NAMED:,} more; --format json lists them"


def _left(plan: Plan, terminal: Terminal) -> Iterator[str]:
    chores = list(_chores(plan, terminal))
    yield from chores
    for position, section in enumerate(finding_groups(shown(plan.after, everything=False), View(terminal))):
        yield f"\n{section}" if position or chores else str(section)


def _outcome(plan: Plan) -> str:
    files = counted(len(plan.changes), "file")
    if not plan.changes:
        return "Nothing to change."
    return f"Changed {files}." if plan.is_written else f"Nothing was written. --write changes {files}."


def _repair_json(plan: Plan, repair: Repair) -> dict[str, object]:
    return {
        "kind": repair.kind,
        "harness": repair.harness.partition("@")[0],
        "path": plan.after.repository.snapshot.display(repair.file),
        "summary": repair.summary,
        "caveat": repair.caveat or None,
    }


def _json(plan: Plan, _: View) -> str:
    repository, display = plan.after.repository, plan.after.repository.snapshot.display
    git_ignored = set(plan.git_ignored)
    return json_document(
        "fix",
        {
            **subject_json(repository),
            "written": plan.is_written and bool(plan.changes),
            "assumptions": assumptions(repository),
            "fixes": [_repair_json(plan, repair) for repair in plan.repairs],
            "changes": [
                {
                    "path": display(c.path),
                    "from": None if c.before is None else display(c.origin),
                    "diff": _diff(plan, c),
                    "git_ignored": c.path in git_ignored,
                }
                for c in plan.changes
            ],
            "start_tokens": [
                {
                    "harness": c.harness.partition("@")[0],
                    "start": display(c.start),
                    "before": c.before,
                    "after": c.after,
                }
                for c in plan.costs
            ],
            "refused": [_repair_json(plan, repair) | {"reason": reason} for repair, reason in plan.refused.items()],
            "remaining": [located_json(finding) for finding in without_notes(plan.after.findings)],
        },
    )


FORMATS: Formats[Plan] = {"text": _text, "json": _json}
