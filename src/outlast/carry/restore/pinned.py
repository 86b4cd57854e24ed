"""The rules that go back before anything else: those pinned with `RULE:`, and those written in the state file."""

from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.redact import redact
from outlast.carry.restore.history import History
from outlast.carry.restore.selection import Measure
from outlast.carry.restore.text import IN_STATE_FILE, OPENING, PINNED, inert


class PinnedSection(NamedTuple):
    """The text of the pinned rules, how many it holds, and how many did not fit."""

    text: str
    shown: int
    left_out: int


def pinned_section(history: History, in_state_file: Sequence[str], room: int, measure: Measure) -> PinnedSection:
    """Each rule whole or not at all, since half a rule could mislead. One that an earlier restore left is skipped."""
    earlier = "\n".join(text for text in history.kept if OPENING in text)
    typed = [item.text for item in history.pins.standing]
    written = [rule for rule in in_state_file if rule not in typed]
    lines: list[str] = []
    left_out = 0
    room -= measure(PINNED)
    # The state file may be a stranger's, so it cannot take all the room from the user's own words.
    for opening, marker, rules, spared in (("", "RULE: ", typed, 0), (f"\n{IN_STATE_FILE}", "- ", written, room // 3)):
        for rule in rules:
            line = f"\n{marker}{inert(redact(rule))}"
            if f"{line}\n" in earlier:
                continue
            if measure(opening + line) > room - spared:
                left_out += 1
                continue
            lines.append(opening + line)
            room, opening = room - measure(lines[-1]), ""
    return PinnedSection(PINNED + "".join(lines) if lines else "", len(lines), left_out)
