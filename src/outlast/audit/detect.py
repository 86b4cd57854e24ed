"""Finds the items in one message."""

import re

from outlast.audit.items import Item, Kind
from outlast.audit.prose import own_prose, sentences

_CUES: dict[Kind, str] = {
    "constraint": r"\b(?:never|always|don.?t|do not|must|only|not|jamais|toujours|pas)\b",
    "rejected": r"\b(?:tried|didn.t work|reverted|essayé)\b",
    "hypothesis": r"\b(?:might|maybe|probably|suspect|peut-être)\b",
    "todo": r"\b(?:still (?:have|need) to|todo|reste à)\b",
    "decision": r"\b(?:decided|go with|instead)\b",
    "reason": r"\b(?:because|parce)\b",
}


def message_items(text: str, role: str, turn: int = 0) -> list[Item]:
    """The items of one user or assistant message, in order. Only a user's own prose yields constraints."""
    items = []
    for sentence in sentences(own_prose(text)):
        for kind, cue in _CUES.items():
            if (role == "user" or kind != "constraint") and re.search(cue, sentence, re.I):
                items.append(Item(kind, sentence, role, turn))
                break
        items += [Item("value", value, role, turn) for value in re.findall("`([^`]+)`", sentence)]
    return items
