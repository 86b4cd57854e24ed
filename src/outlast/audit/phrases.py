"""Finds cue phrases among words.

A phrase is words with spaces between. `a/b` is either word, `@name` any word of a class, a leading `^` the start of
a clause and a trailing `$` its end.
"""

from collections.abc import Mapping, Sequence, Set
from itertools import compress, count, pairwise
from typing import NamedTuple

BREAK = "|"
"""Stands among the words wherever a clause starts or ends."""

_IDIOM = "idiom"
_HIDDEN_BY_IDIOM = ("rule", "wish", "hint")


class Hit(NamedTuple):
    cue: str
    phrase: int
    start: int
    end: int


class _Node(dict[str, "_Node"]):
    """A trie over words. `ends` holds the (cue, phrase number) pairs that are complete here."""

    ends: tuple[tuple[str, int], ...] = ()

    def __missing__(self, word: str) -> "_Node":
        node = self[word] = _Node()
        return node


class Phrases:
    def __init__(self, cues: Mapping[str, Sequence[str]], classes: Mapping[str, str], lead_ins: Set[str]) -> None:
        root = _Node()
        for cue, phrases in cues.items():
            for number, phrase in enumerate(phrases):
                nodes = [root]
                for part in phrase.replace("^", BREAK).replace("$", BREAK).split():
                    words = classes[part[1:]].split() if part.startswith("@") else part.split("/")
                    nodes = [node[word] for node in nodes for word in words]
                for node in nodes:
                    node.ends += ((cue, number),)
        self._opening = root[BREAK]
        self._lead_ins = lead_ins
        # Looked up for all words at once, so that Python code runs only where a phrase starts.
        self._singles = {word: node.ends for word, node in root.items() if node.ends}
        self._single_cues = {word: {cue for cue, _ in ends} for word, ends in self._singles.items()}
        self._pairs = {(first, second): node for first, after in root.items() for second, node in after.items()}
        for word in lead_ins:
            self._pairs.setdefault((BREAK, word), _Node())

    def cues(self, words: list[str]) -> set[str]:
        """The cues among `words`, which start and end with BREAK."""
        found: set[str] = set()
        for hit in self._longer_phrases(words):
            found.add(hit[0])
        if _IDIOM in found:
            return {hit.cue for hit in self.find(words[1:-1])}
        for word in self._single_cues.keys() & words:
            found |= self._single_cues[word]
        return found

    def find(self, clause: Sequence[str]) -> list[Hit]:
        """Where each phrase is. A set phrase hides the cues that would make it a rule."""
        hits = [Hit(*end, at, at + 1) for at, word in enumerate(clause) for end in self._singles.get(word, ())]
        for cue, phrase, start, end in self._longer_phrases([BREAK, *clause, BREAK]):
            hits.append(Hit(cue, phrase, max(0, start - 1), end - 1))
        if hidden := {at for hit in hits if hit.cue == _IDIOM for at in range(hit.start, hit.end)}:
            return [hit for hit in hits if hit.start not in hidden or hit.cue not in _HIDDEN_BY_IDIOM]
        return hits

    def _longer_phrases(self, words: list[str]) -> list[tuple[str, int, int, int]]:
        found = []
        for at in compress(count(), map(self._pairs.__contains__, pairwise(words))):
            node: _Node | None = self._pairs[words[at], words[at + 1]]
            start = at + (words[at] == BREAK)
            opens = start > at
            end = at + 2
            while True:
                while node is not None:
                    for cue, phrase in node.ends:
                        found.append((cue, phrase, start, end - (words[end - 1] == BREAK)))
                    node = node.get(words[end]) if end < len(words) else None
                    end += 1
                if not opens or words[start] not in self._lead_ins:
                    break
                start += 1
                node, end = self._opening.get(words[start]), start + 1
        return found
