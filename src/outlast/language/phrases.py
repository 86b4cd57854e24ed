"""Finds cue phrases among words, with an automaton whose steps are worked out when they are first taken.

A phrase is words with spaces between. `a/b` is either word, `@name` any word of a class, a leading `^` the start of
a clause and a trailing `$` its end.
"""

import functools
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

BREAK = "|"
"""Stands among the words wherever a clause starts or ends."""

_IDIOM = "idiom"
_HIDDEN_BY_IDIOM = frozenset(
    {"firm", "standing", "demand", "order", "scope_ban", "rule", "rule_question", "wish", "hint"}
)
_OTHER_WORD = "_"
_MOST_STEPS = 100_000

# A cue, the number of its phrase, how many words that has, and whether the clause's end follows them.
_End = tuple[str, int, int, bool]


class Hit(NamedTuple):
    cue: str
    phrase: int
    start: int
    end: int


class _Node:
    """A place in a trie over words: the phrases that end here, and the parts still to come of those that go on."""

    def __init__(self, phrases: Sequence[tuple[list[str], _End]]) -> None:
        self.ends = tuple([end for parts, end in phrases if not parts])
        self.going_on = [phrase for phrase in phrases if phrase[0]]
        self._children: dict[str, _Node] = {}

    @functools.cached_property
    def next_words(self) -> dict[str, list[tuple[list[str], _End]]]:
        found: dict[str, list[tuple[list[str], _End]]] = {}
        for parts, end in self.going_on:
            rest = parts[1:], end
            for word in parts[0].split("/"):
                found.setdefault(word, []).append(rest)
        return found

    def child(self, word: str) -> "_Node":
        return self._children.get(word) or self._children.setdefault(word, _Node(self.next_words[word]))


class _State:
    """A state of the automaton: `nodes` are the phrases under way, and `ends` those that the last symbol ended."""

    __slots__ = ("after", "cues", "ends", "nodes")

    def __init__(self, nodes: tuple[_Node, ...], ends: tuple[_End, ...]) -> None:
        self.nodes, self.ends = nodes, ends
        self.cues = tuple([end[0] for end in ends])
        self.after: dict[str, _State] = {}


class Phrases:
    """The cue phrases of one language, ready to search for."""

    def __init__(self, cues: Mapping[str, Sequence[str]], classes: Mapping[str, str], lead_ins: Set[str]) -> None:
        spelt_out = {"^": BREAK, "$": BREAK} | {f"@{name}": "/".join(words.split()) for name, words in classes.items()}
        every_phrase, every_part = [], [BREAK, *lead_ins]
        for cue, phrases in cues.items():
            for number, phrase in enumerate(phrases):
                parts = [spelt_out.get(part, part) for part in phrase.split()]
                every_phrase.append((parts, (cue, number, len(parts) - parts.count(BREAK), parts[-1] == BREAK)))
                every_part += parts
        self._known = set("/".join(every_part).split("/"))
        self._lead_ins = lead_ins
        self._root = _Node(every_phrase)
        self._opening = self._root.child(BREAK) if BREAK in self._root.next_words else _Node([])
        self._start = _State((self._opening,), ())
        self._states: dict[tuple[tuple[_Node, ...], tuple[_End, ...]], _State] = {}
        self._steps = 0

    def symbol(self, words: Sequence[str]) -> str:
        """One for all the words of a token. Words that no phrase has are alike, which keeps the steps few."""
        if self._known.isdisjoint(words):
            return _OTHER_WORD if words else ""
        return sys.intern(" ".join([word if word in self._known else _OTHER_WORD for word in words]))

    def cues(self, symbols: Iterable[str]) -> frozenset[str] | None:
        """The cues among `symbols`, which end with BREAK. None where only `find` can tell."""
        state = self._start
        found: list[str] = []
        for symbol in symbols:
            state = state.after.get(symbol) or self._step(state, symbol)
            found += state.cues
        cues = frozenset(found)
        return None if _IDIOM in cues and not _HIDDEN_BY_IDIOM.isdisjoint(cues) else cues

    def find(self, clause: Sequence[str]) -> list[Hit]:
        """Where each phrase is. A set phrase hides the cues that would make it a rule."""
        state, hits = self._start, []
        for end, word in enumerate([*clause, BREAK], 1):
            state = state.after.get(word) or self._step(state, word if word in self._known else _OTHER_WORD)
            for cue, phrase, length, closes in state.ends:
                hits.append(Hit(cue, phrase, end - closes - length, end - closes))
        if hidden := {at for hit in hits if hit.cue == _IDIOM for at in range(hit.start, hit.end)}:
            return [hit for hit in hits if hit.start not in hidden or hit.cue not in _HIDDEN_BY_IDIOM]
        return hits

    def _step(self, state: _State, symbol: str) -> _State:
        if symbol in state.after:
            return state.after[symbol]
        self._steps += 1
        if self._steps > _MOST_STEPS:
            self._start.after.clear()
            self._states, self._steps = {}, 0
        nodes = state.nodes
        ended: list[_End] = []
        for word in symbol.split():
            going_on = [self._opening] if word in self._lead_ins and self._opening in nodes else []
            for node in (self._root, *nodes):
                if word in node.next_words:
                    reached = node.child(word)
                    ended += reached.ends
                    if reached.going_on:
                        going_on.append(reached)
            nodes = tuple(going_on)
        ends = tuple(ended)
        after = self._states.get((nodes, ends)) or self._states.setdefault((nodes, ends), _State(nodes, ends))
        state.after[symbol] = after
        return after
