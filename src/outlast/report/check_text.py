"""`check` for a terminal: findings of one kind together, under one remedy."""

from collections.abc import Iterator

from outlast.escape import one_line
from outlast.report.check_items import Item, assumptions, counted, evidence, items, started, title, totals
from outlast.report.predict_text import SEVERITY_COLOURS
from outlast.report.terminal import Terminal
from outlast.workflow.check import Checked

# How many findings of one kind are named. Notes are only counted.
_MOST = {"error": 25, "warning": 4}
_MOST_TOLD_IN_FULL = {"error": 8, "warning": 2}


def render(checked: Checked, terminal: Terminal, *, everything: bool = False) -> str:
    found = items(checked.outlook, checked.findings)
    shown = [item for item in found if everything or item.finding.severity != "note"]
    summary = totals(checked, found) + " --all lists the notes." * (len(shown) < len(found))
    sections = [
        terminal.paint(terminal.wrap(title(checked.outlook)), "bold"),
        *finding_sections(shown, terminal, everything=everything, each_in_full=checked.since is not None),
        terminal.paint(terminal.wrap(summary), "bold")
        + "\n"
        + terminal.paint(terminal.wrap(" ".join(assumptions(checked.outlook, checked.ignored))), "dim"),
    ]
    return "\n\n".join(sections) + "\n"


def finding_sections(
    found: list[Item], terminal: Terminal, *, everything: bool = False, each_in_full: bool = False
) -> Iterator[str]:
    kinds: dict[object, list[Item]] = {}
    for item in found:
        finding = item.finding
        kinds.setdefault((finding.severity, finding.code, item.harnesses, finding.remedy), []).append(item)
    for kind in kinds.values():
        first = kind[0].finding
        most = len(kind) if everything else _MOST[first.severity]
        tag = f" [{evidence(first)}]" if first.records else ""
        about = one_line(", ".join(kind[0].harnesses) + tag)
        heading = terminal.paint(f"{first.severity} {first.code}", SEVERITY_COLOURS[first.severity])
        lines = [f"{heading}: {about}" if about else heading]
        in_full = most if everything or each_in_full else _MOST_TOLD_IN_FULL[first.severity]
        lines += _places(kind, terminal, most, in_full, repeat=everything or each_in_full)
        yield "\n".join(lines + [terminal.wrap(first.remedy, "  ")] * bool(first.remedy))


def _places(kind: list[Item], terminal: Terminal, most: int, in_full: int, *, repeat: bool) -> Iterator[str]:
    """Unless asked to `repeat` it, a message is told once, and other files that have it are only named."""
    alike: dict[object, list[Item]] = {}
    for position, item in enumerate(kind):
        is_own_story = repeat or (item.finding.severity == "error" and item.finding.bytes and item.finding.bytes[0])
        alike.setdefault(position if is_own_story else item.finding.message, []).append(item)
    named = 0
    for first, *others in list(alike.values())[:in_full]:
        if named >= most:
            break
        finding = first.finding
        yield terminal.wrap(f"{finding.path}:{finding.line} {finding.message}{started(finding)}", "  ", "    ")
        if finding.text:
            yield terminal.paint(f"    > {one_line(finding.text, 160 if repeat else terminal.width - 6)}", "dim")
        listed = [f"{item.finding.path}:{item.finding.line}" for item in others[: most - named - 1]]
        if listed:
            yield terminal.wrap(f"likewise {', '.join(listed)}", "  ", "    ")
        named += 1 + len(listed)
    if named < len(kind):
        yield f"  and {counted(len(kind) - named, 'other')}; `outlast check --all` lists them"
