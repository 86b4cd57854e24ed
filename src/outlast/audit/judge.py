"""Decides whether a text still says what an item said."""

import re

from outlast.audit.items import Item, Judgement


class Context:
    """Texts indexed once, to judge many items against."""

    def __init__(self, *texts: str) -> None:
        self._words = set(re.findall(r"\w+", " ".join(texts).lower()))

    def judge(self, item: Item) -> Judgement:
        words = set(re.findall(r"\w+", item.text.lower()))
        return Judgement("kept" if len(words & self._words) >= 0.7 * len(words) else "dropped")


def judge(item: Item, text: str) -> Judgement:
    return Context(text).judge(item)
