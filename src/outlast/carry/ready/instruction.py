"""The line to paste as `/compact`, which tells the summariser what to keep."""

from outlast.audit.items import Item
from outlast.base.wording import one_line
from outlast.carry.digest.digest import Digest
from outlast.carry.digest.notes import Notes

COMMAND_CHARACTERS = 100
_INSTRUCTION_CHARACTERS = 2500


def compact_instruction(digest: Digest, notes: Notes, state_path: str | None) -> str:
    """One line. Pinned and firm rules all go in; the rest as room allows, the latest first."""
    failing = [Item("value", one_line(f.call.command, COMMAND_CHARACTERS), "tool", 0) for f in digest.activity.failing]
    groups = (
        ("Keep these constraints word for word:", notes.rules),
        ("Still failing:", failing),
        ("Keep as tried and rejected, with the reason:", notes.rejected),
        ("Keep as unverified, not as fact:", notes.hypotheses),
        ("Keep these values exactly:", notes.values),
    )
    parts = ["/compact Keep the goal, the next step, and each decision with its reason."]
    for lead, items in groups:
        room = _INSTRUCTION_CHARACTERS - sum(map(len, parts))
        quoted: list[str] = []
        for item in reversed(items):
            room -= len(item.wording)
            if room > 0 or item.kind == "constraint":
                quoted.insert(0, f'"{one_line(item.wording)}"')
        parts += [f"{lead} {' '.join(quoted)}"] if quoted else []
    parts += [f"Say that {one_line(state_path)} holds the working state and is to be read first."] if state_path else []
    return " ".join([*parts, "Leave out old tool output."])
