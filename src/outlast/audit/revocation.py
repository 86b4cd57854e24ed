"""Which of the user's rules the user took back."""

import re
from collections.abc import Iterable

from outlast.audit.items import Item


def revoked(items: Iterable[Item], user_messages: Iterable[tuple[int, str]]) -> set[Item]:
    """The constraints among `items` that a later one of the (turn, text) messages lifts or replaces."""
    lifting = [(turn, text.lower()) for turn, text in user_messages if re.search("(?i)forget|you can now|oublie", text)]
    return {
        item
        for item in items
        if item.kind == "constraint"
        and any(
            turn > item.turn and word in text for turn, text in lifting for word in re.findall(r"\w{6,}", item.text)
        )
    }
