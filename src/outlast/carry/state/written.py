"""Whether something is written down already."""

from collections.abc import Iterable

from outlast.audit.items import Item
from outlast.audit.judge.verdicts import Context, judge
from outlast.language.words import likely_languages

_TERMS_PER_OMISSION = 7


class Written:
    """Lines that may already hold an item. Stricter than an audit, since a false match would lose a rule."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = [line for line in lines if line.strip()]
        self._context = Context(*self._lines)
        self._terms: dict[int, list[set[str]]] = {}

    def holds(self, item: Item) -> bool:
        if item.kind == "value":
            return self._context.judge(item).verdict == "kept"
        return any(judge(item, passage).verdict == "kept" for passage in self._about(item))

    def mentions(self, item: Item) -> bool:
        """Whether a line has most of its words, whatever they now assert."""
        wanted, terms = self._compared(item)
        return bool(wanted) and any(3 * len(wanted & have) >= 2 * len(wanted) for have in terms)

    def _compared(self, item: Item) -> tuple[set[str], list[set[str]]]:
        """The terms of the item and of each line, in the item's language."""
        language = likely_languages(item.text)[0]
        if id(language) not in self._terms:
            self._terms[id(language)] = [language.terms(line) for line in self._lines]
        return language.terms(item.text), self._terms[id(language)]

    def _about(self, item: Item) -> list[str]:
        """The lines with nearly all of the item's terms, or else the pairs of lines, as text may be wrapped."""
        wanted, terms = self._compared(item)
        if not wanted:
            return [line for line in self._lines if item.text in line]
        spare = len(wanted) // _TERMS_PER_OMISSION
        lacking = [wanted - have for have in terms]
        return [line for line, rest in zip(self._lines, lacking, strict=True) if len(rest) <= spare] or [
            f"{self._lines[index - 1]} {self._lines[index]}"
            for index in range(1, len(lacking))
            if self._lines[index].lstrip()[0].islower() and len(lacking[index - 1] & lacking[index]) <= spare
        ]
