"""`fix` as text and as JSON (`schemas/fix.schema.json`): the diff, what it costs, and what is left to a person."""

import difflib
import os
from collections.abc import Iterator

from outlast.base.files import decode
from outlast.base.wording import printable
from outlast.fix.pending import FileChange
from outlast.fix.plan import Plan
from outlast.fix.regressions import Cost, unchanged_ends
from outlast.fix.repairs import Repair
from outlast.report.check.items import assumptions, counted, items, title
from outlast.report.check.json import located_json, subject_json
from outlast.report.check.text import finding_sections
from outlast.report.common.document import json_document
from outlast.report.common.terminal import Colour, Terminal
from outlast.report.predict.matrix import release_name

_MOST_NAMED = 6
_CONTEXT_LINES = 2
_DIFF_COLOURS: dict[str, Colour] = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


def _lines(data: bytes) -> list[str]:
    """With their line ends, and with any byte order mark, so that the diff applies."""
    text = "\ufeff" * data.startswith(b"\xef\xbb\xbf") + decode(data)
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + [last] * bool(last)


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
    origin, path = map(plan.after.outlook.snapshot.display, (change.origin, change.path))
    old_name, new_name = _quoted(f"a/{origin}"), _quoted(f"b/{path}")
    header = f"diff --git {old_name} {new_name}\n"
    if change.before is None:
        header, old_name = f"{header}new file mode 100644\n", "/dev/null"
    elif origin != path:
        header += f"rename from {_quoted(origin)}\nrename to {_quoted(path)}\n"
    old, new = _without_common_end(change.before or b"", change.after)
    hunks = difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=_CONTEXT_LINES)
    return header + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks
    )


def _harness_name(plan: Plan, harness: str) -> str:
    team = plan.after.outlook.team
    release = team.catalogue.release(harness)
    return release_name(release) if sum(each.id == release.id for each in team.releases) > 1 else release.harness.name


def fix_text(plan: Plan, terminal: Terminal, *, written: bool) -> str:
    outlook = plan.after.outlook
    diff = printable("".join(_diff(plan, change) for change in plan.changes)).split("\n")[:-1]
    sections = [
        [terminal.paint(terminal.wrap(title(outlook)), "bold")],
        [terminal.paint(line, _DIFF_COLOURS[line[0]]) if line[:1] in _DIFF_COLOURS else line for line in diff],
        _headed("Changes", list(_repairs(plan, terminal)), terminal),
        _headed(
            "Estimated tokens at start", [terminal.wrap(_cost(plan, c), "  ", "    ") for c in plan.costs], terminal
        ),
        _headed("Needs a person", list(_left(plan, terminal)), terminal),
        [
            terminal.paint(_outcome(plan, written), "bold"),
            terminal.paint(terminal.wrap(" ".join(assumptions(outlook))), "dim"),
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
    snapshot = plan.after.outlook.snapshot
    started = "" if cost.start == snapshot.root else f", started in {snapshot.display(cost.start)}/"
    change = f"{cost.before:,} to {cost.after:,} ({cost.after - cost.before:+,})"
    return f"{_harness_name(plan, cost.harness)}{started}: " + (
        change if cost.after != cost.before else f"{cost.after:,}, as before"
    )


def _chores(plan: Plan, terminal: Terminal) -> Iterator[str]:
    if ignored := [plan.after.outlook.snapshot.display(path) for path in plan.git_ignored]:
        names = ", ".join(ignored[:_MOST_NAMED]) + f" and {len(ignored) - _MOST_NAMED:,} more" * (
            len(ignored) > _MOST_NAMED
        )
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
    remaining = items(plan.after.outlook, (finding for finding in plan.after.findings if finding.severity != "note"))
    for position, section in enumerate(finding_sections(remaining, terminal)):
        yield f"\n{section}" if position or chores else str(section)


def _outcome(plan: Plan, written: bool) -> str:
    files = counted(len(plan.changes), "file")
    if not plan.changes:
        return "Nothing to change."
    return f"Changed {files}." if written else f"Nothing was written. --write changes {files}."


def _repair_json(plan: Plan, repair: Repair) -> dict[str, object]:
    return {
        "kind": repair.kind,
        "harness": repair.harness.partition("@")[0],
        "path": plan.after.outlook.snapshot.display(repair.file),
        "summary": repair.summary,
        "caveat": repair.caveat or None,
    }


def fix_json(plan: Plan, *, written: bool) -> str:
    outlook, display = plan.after.outlook, plan.after.outlook.snapshot.display
    git_ignored = set(plan.git_ignored)
    return json_document(
        "fix",
        {
            **subject_json(outlook),
            "written": written and bool(plan.changes),
            "assumptions": assumptions(outlook),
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
            "remaining": [located_json(finding) for finding in plan.after.findings if finding.severity != "note"],
        },
    )
