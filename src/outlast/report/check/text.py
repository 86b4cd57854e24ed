"""`check` for a terminal: findings of one kind together, under one remedy."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from outlast.base.wording import one_line
from outlast.findings.check import Checked
from outlast.findings.joined import JoinedFinding, by_kind
from outlast.findings.model import without_notes
from outlast.report.check.summary import assumptions, shown, title, totals
from outlast.report.common.formats import View
from outlast.report.common.terminal import Terminal
from outlast.report.predict.text import SEVERITY_COLOURS

# So few findings fit a screen as they are.
_FEW = 10


class _Room(NamedTuple):
    """For one kind of finding: how many messages are told in full, and how many other files are named with each."""

    told: int
    named: int


_ROOM = {"error": _Room(8, 3), "warning": _Room(1, 0), "note": _Room(1, 0)}
_ROOM_FOR_A_CHANGE = {"error": _Room(25, 3), "warning": _Room(4, 0), "note": _Room(4, 0)}


def render(checked: Checked, view: View) -> str:
    terminal, found = view.terminal, shown(checked, everything=view.everything)
    groups = finding_groups(found, view, each_in_full=checked.since is not None)
    summary = [totals(checked)]
    if not view.everything and (checked.count("note") or any(group.is_abridged for group in groups)):
        summary.append("--all lists every one.")
    if any(finding.rule.is_fixable for finding in without_notes(checked.findings)):
        summary.append("`outlast fix` shows what it can repair.")
    closing = (
        terminal.paint(terminal.wrap(" ".join(summary)), "bold"),
        terminal.paint(terminal.wrap(" ".join(assumptions(checked.repository, checked.ignored))), "dim"),
    )
    opening = terminal.paint(terminal.wrap(title(checked.repository)), "bold")
    return "\n\n".join([opening, *map(str, groups), "\n".join(closing)]) + "\n"


def finding_groups(found: list[JoinedFinding], view: View, *, each_in_full: bool = False) -> list["FindingGroup"]:
    groups = []
    for kind in by_kind(found):
        room = _Room(len(kind), len(kind))
        if not view.everything and len(found) > _FEW:
            room = (_ROOM_FOR_A_CHANGE if each_in_full else _ROOM)[kind[0].finding.severity]
        groups.append(FindingGroup(kind, view.terminal, room, repeat=view.everything or each_in_full))
    return groups


class FindingGroup:
    """The text for one kind of finding. Unless asked to `repeat` it, a message is told once for all its files."""

    def __init__(self, kind: list[JoinedFinding], terminal: Terminal, room: _Room, *, repeat: bool) -> None:
        self._terminal, self._room, self._repeat = terminal, room, repeat
        self.is_abridged = False
        first = kind[0].finding
        heading = terminal.paint(f"{first.severity} {first.rule.id}", SEVERITY_COLOURS[first.severity])
        about = one_line(kind[0].names + kind[0].tag)
        self._lines = [f"{heading}: {about}" if about else heading]
        by_remedy: dict[str, list[JoinedFinding]] = {}
        for item in kind:
            by_remedy.setdefault(item.finding.remedy, []).append(item)
        for remedy, same in by_remedy.items():
            self._lines += [*self._places(same), terminal.wrap(remedy, "  ")]

    def __str__(self) -> str:
        return "\n".join(filter(None, self._lines))

    def _places(self, same: list[JoinedFinding]) -> Iterator[str]:
        alike: dict[object, list[JoinedFinding]] = {}
        for position, item in enumerate(same):
            finding = item.finding
            is_cut_midway = finding.severity == "error" and finding.ranges and finding.ranges[0][0]
            alike.setdefault(position if self._repeat or is_cut_midway else finding.message, []).append(item)
        stories, terminal, (told, named) = list(alike.values()), self._terminal, self._room
        untold = [item for story in stories[told:] for item in story]
        for first, *others in stories[:told]:
            finding = first.finding
            yield terminal.wrap(f"{finding.path}:{finding.line} {first.message}", "  ", "    ")
            if finding.text:
                width = 160 if self._repeat else terminal.width - 6
                yield terminal.paint(f"    > {one_line(finding.text, width)}", "dim")
            if others and untold and not named:
                untold += others
            elif others:
                yield terminal.wrap(f"likewise {self._listed(others, named)}", "  ", "    ")
        if untold:
            yield terminal.wrap(f"and {self._listed(untold, 0)}", "  ", "    ")

    def _listed(self, others: list[JoinedFinding], most: int) -> str:
        places = [f"{item.finding.path}:{item.finding.line}" for item in others]
        if len(places) <= most + 1:
            return ", ".join(places)
        self.is_abridged = True
        folder = posixpath.commonpath([posixpath.dirname(item.finding.path).lstrip("/") for item in others[most:]])
        rest = f"{len(places) - most:,} more{f' in {folder}/' if folder else ''}"
        return f"{', '.join(places[:most])} and {rest}" if most else rest
