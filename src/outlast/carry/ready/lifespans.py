"""How long a rule is meant to last, from the way it was put."""

import re
from typing import Literal

from outlast.carry.state.file import plain_words
from outlast.language.words import language_tables

Lifespan = Literal["durable", "temporary", "verify"]

_TRIED_IN_ORDER: tuple[Lifespan, ...] = ("temporary", "verify", "durable")


def lifespan(rule: str) -> Lifespan:
    """A rule that does not say how long it holds is one to verify."""
    words = plain_words(rule)
    for span in _TRIED_IN_ORDER:
        cues = "|".join(cue for table in language_tables("lifespans").values() for cue in table[span])
        if re.search(rf"\b(?:{cues})\b", words):
            return span
    return "verify"
