"""The rules that go back before anything else: those pinned with `RULE:`, and those written in the state file."""

from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.redact import redact
from outlast.carry.restore.selection import Measure
from outlast.carry.restore.text import IN_STATE_FILE, PINNED, inert


class PinnedSection(NamedTuple):
    """The text of the pinned rules, how many it holds, and how many did not fit."""

    text: str
    shown: int
    left_out: int


def pinned_section(typed: Sequence[str], written: Sequence[str], room: int, measure: Measure) -> PinnedSection:
    """Each rule whole or not at all, since half a rule could mislead."""
    lines: list[str] = []
    shown = 0
    room -= measure(PINNED)
    for opening, marker, rules in (("", "RULE: ", typed), (f"\n{IN_STATE_FILE}", "- ", written)):
        for rule in rules:
            line = f"{opening}\n{marker}{inert(redact(rule))}"
            if measure(line) <= room:
                lines.append(line)
                room, shown, opening = room - measure(line), shown + 1, ""
    return PinnedSection(PINNED + "".join(lines) if lines else "", shown, len(typed) + len(written) - shown)
