"""`check` for a terminal: findings of one kind together, under one remedy."""

import posixpath
from collections.abc import Iterator

from outlast.base.wording import one_line
from outlast.findings.check import Checked
from outlast.report.check.items import JoinedFinding, assumptions, evidence, items, started, title, totals
from outlast.report.common.terminal import Terminal
from outlast.report.predict.text import SEVERITY_COLOURS

# For one kind of finding: how many messages are told in full, and how many other files are named with each.
_TOLD = {"error": 8, "warning": 1}
_TOLD_OF_A_CHANGE = {"error": 25, "warning": 4}
_NAMED = {"error": 3, "warning": 0}
# So few fit a screen as they are.
_FEW = 10
_MENDABLE = frozenset(
    {"must-survive", "cut-by-budget", "hidden-file", "no-instructions", "misnamed-file", "foreign-key"}
)


def render(checked: Checked, terminal: Terminal, *, everything: bool = False) -> str:
    found = items(checked.outlook, checked.findings)
    shown = [item for item in found if everything or item.finding.severity != "note"]
    sections = list(finding_sections(shown, terminal, everything=everything, each_in_full=checked.since is not None))
    is_abridged = len(shown) < len(found) or any(section.is_abridged for section in sections)
    is_mendable = any(item.finding.code in _MENDABLE and item.finding.severity != "note" for item in shown)
    summary = totals(checked, found) + " --all lists every one." * is_abridged
    summary += " `outlast fix` shows what it can mend." * is_mendable
    parts = [
        terminal.paint(terminal.wrap(title(checked.outlook)), "bold"),
        *map(str, sections),
        terminal.paint(terminal.wrap(summary), "bold")
        + "\n"
        + terminal.paint(terminal.wrap(" ".join(assumptions(checked.outlook, checked.ignored))), "dim"),
    ]
    return "\n\n".join(parts) + "\n"


def finding_sections(
    found: list[JoinedFinding], terminal: Terminal, *, everything: bool = False, each_in_full: bool = False
) -> Iterator["FindingGroup"]:
    kinds: dict[object, list[JoinedFinding]] = {}
    for item in found:
        finding = item.finding
        kinds.setdefault((finding.severity, finding.code, item.harnesses, evidence(finding)), []).append(item)
    for kind in kinds.values():
        severity, told, named = kind[0].finding.severity, len(kind), len(kind)
        if not everything and len(found) > _FEW:
            told, named = (_TOLD_OF_A_CHANGE if each_in_full else _TOLD)[severity], _NAMED[severity]
        yield FindingGroup(kind, terminal, told, named, repeat=everything or each_in_full)


class FindingGroup:
    """One kind of finding. Unless asked to `repeat` it, a message is told once, and other files are only counted."""

    def __init__(self, kind: list[JoinedFinding], terminal: Terminal, told: int, named: int, *, repeat: bool) -> None:
        self._terminal, self._told, self._named, self._repeat = terminal, told, named, repeat
        self.is_abridged = False
        first = kind[0].finding
        heading = terminal.paint(f"{first.severity} {first.code}", SEVERITY_COLOURS[first.severity])
        about = one_line(", ".join(kind[0].harnesses) + f" [{evidence(first)}]" * bool(first.records))
        self._lines = [f"{heading}: {about}" if about else heading]
        by_remedy: dict[str, list[JoinedFinding]] = {}
        for item in kind:
            by_remedy.setdefault(item.finding.remedy, []).append(item)
        for remedy, same in by_remedy.items():
            self._lines += [*self._places(same), *[terminal.wrap(remedy, "  ")] * bool(remedy)]

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def _places(self, same: list[JoinedFinding]) -> Iterator[str]:
        alike: dict[object, list[JoinedFinding]] = {}
        for position, item in enumerate(same):
            finding = item.finding
            is_own_story = self._repeat or (finding.severity == "error" and finding.bytes and finding.bytes[0])
            alike.setdefault(position if is_own_story else finding.message, []).append(item)
        stories, terminal = list(alike.values()), self._terminal
        untold = [item for story in stories[self._told :] for item in story]
        for first, *others in stories[: self._told]:
            finding = first.finding
            yield terminal.wrap(f"{finding.path}:{finding.line} {finding.message}{started(finding)}", "  ", "    ")
            if finding.text:
                width = 160 if self._repeat else terminal.width - 6
                yield terminal.paint(f"    > {one_line(finding.text, width)}", "dim")
            if others and untold and not self._named:
                untold += others
            elif others:
                yield terminal.wrap(f"likewise {self._listed(others, self._named)}", "  ", "    ")
        if untold:
            yield terminal.wrap(f"and {self._listed(untold, 0)}", "  ", "    ")

    def _listed(self, others: list[JoinedFinding], most: int) -> str:
        places = [f"{item.finding.path}:{item.finding.line}" for item in others]
        if len(places) <= most + 1:
            return ", ".join(places)
        self.is_abridged = True
        folder = posixpath.commonpath([posixpath.dirname(item.finding.path).lstrip("/") for item in others[most:]])
        rest = f"{len(places) - most:,} more" + f" in {folder}/" * bool(folder)
        return f"{', '.join(places[:most])} and {rest}" if most else rest
