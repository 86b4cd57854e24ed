"""The constraints in a state file, and which of them a person wrote."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from outlast.carry.state.file import BULLET, WORDING, StateFile, find_state, fingerprint

_ESCAPE = re.compile(r"\\([^\w\s]|_)")


class StateRule(NamedTuple):
    """One item under Constraints, which may be wrapped over several `lines`."""

    text: str
    lines: range


def entry_key(section: str, text: str) -> str:
    """How the ledger knows an entry."""
    return fingerprint(f"{section} {text}")


def is_copied(state: StateFile, section: str, text: str) -> bool:
    """Whether outlast wrote this entry and nobody has reworded it."""
    for table in WORDING.values():
        text = text.removesuffix(f" {table['agent_mark']}")
    keys = {entry_key(section, text), entry_key(section, _ESCAPE.sub(r"\1", text))}
    return not keys.isdisjoint(state.ledger.added) and keys.isdisjoint(state.ledger.typed)


def state_rules(state: StateFile) -> Iterator[StateRule]:
    rule = None
    for entry in state.entries("constraints"):
        line = state.lines[entry.line - 1]
        continues = line[0].isspace() or entry.text[:1].islower()
        if rule and rule.lines.stop == entry.line and continues and not BULLET.match(line.strip()):
            rule = StateRule(f"{rule.text} {entry.text}", range(rule.lines.start, entry.line + 1))
            continue
        if rule:
            yield rule
        rule = StateRule(entry.text, range(entry.line, entry.line + 1))
    if rule:
        yield rule


def written_by_people(state: StateFile) -> list[StateRule]:
    """These rank with pinned rules."""
    by_agent = tuple(table["agent_mark"] for table in WORDING.values())
    rules = (rule for rule in state_rules(state) if not rule.text.endswith(by_agent))
    return [rule for rule in rules if not is_copied(state, "constraints", rule.text)]


def rules_written_by_people(folder: str) -> list[str]:
    """For the project around `folder`. None if it has no state file."""
    state = find_state(folder)
    return [rule.text for rule in written_by_people(state)] if state else []


def is_unedited(state: StateFile) -> bool:
    """Whether the file holds nothing but what outlast copied into it, so that nobody is known to have read it."""
    entries = [(name, entry.text.strip("`")) for name in state.sections for entry in state.entries(name)]
    return state.ledger.body == fingerprint(state.text) and all(is_copied(state, *entry) for entry in entries)
