"""Finds cue phrases in a clause, in one pass over its words.

A phrase is words with spaces between. `a/b` is either word, `@name` any word of a class, a leading `^` the start of
the clause and a trailing `$` its end.
"""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

_END = "$"
_IDIOM = "idiom"


class Hit(NamedTuple):
    cue: str
    phrase: int
    start: int
    end: int


class _Node(dict[str, "_Node"]):
    """A trie over words. `ends` holds the (cue, phrase number) pairs that are complete here."""

    ends: tuple[tuple[str, int], ...] = ()


class Phrases:
    def __init__(self, cues: Mapping[str, Sequence[str]], classes: Mapping[str, str], lead_ins: Set[str]) -> None:
        self._anywhere, self._opening = _Node(), _Node()
        self._lead_ins = lead_ins
        for cue, phrases in cues.items():
            for number, phrase in enumerate(phrases):
                nodes = [self._opening if phrase.startswith("^") else self._anywhere]
                for part in phrase.removeprefix("^").split():
                    words = classes[part[1:]].split() if part.startswith("@") else part.split("/")
                    nodes = [node.setdefault(word, _Node()) for node in nodes for word in words]
                for node in nodes:
                    node.ends += ((cue, number),)

    def find(self, clause: Sequence[str]) -> list[Hit]:
        """Every phrase in the clause. A set phrase hides the cues that would make it a rule."""
        words = [*clause, _END, ""]
        hits: list[Hit] = []
        hidden: set[int] = set()
        starts = [(at, self._anywhere[word]) for at, word in enumerate(clause) if word in self._anywhere]
        for at, word in enumerate(clause):
            if word in self._opening:
                starts.append((at, self._opening[word]))
            if word not in self._lead_ins:
                break
        for start, first in starts:
            node: _Node | None = first
            end = start
            while node is not None:
                end += 1
                for cue, phrase in node.ends:
                    hits.append(Hit(cue, phrase, start, end))
                    if cue == _IDIOM:
                        hidden.update(range(start, end))
                node = node.get(words[end])
        if hidden:
            return [hit for hit in hits if hit.start not in hidden or hit.cue not in ("rule", "wish", "hint")]
        return hits
