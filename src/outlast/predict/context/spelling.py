"""Whether a key, an event or a name that the harness does not know was meant as one that it does."""

import functools
import re

_SIMILAR = 0.8
_LONGEST = 100


def plainly(name: str) -> str:
    """Without letter case and separators."""
    return re.sub(r"[\W_]", "", name).lower()


@functools.lru_cache(maxsize=4096)
def resembles(written: str, known: str) -> bool:
    ours, theirs = plainly(written[:_LONGEST]), plainly(known)
    if ours == theirs or len(set(ours) ^ set(theirs)) > len(set(theirs)) // 2:
        return ours == theirs
    import difflib

    return difflib.SequenceMatcher(None, ours, theirs).ratio() >= _SIMILAR
