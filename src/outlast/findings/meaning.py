"""The parts of a sentence whose change makes it another rule: a negation, a number, a path or a name."""

import re
from collections.abc import Iterable, Sequence

from outlast.base.wording import folded_words

# "t" is what is left of "don't" or "can't".
_NEGATIONS = frozenset(
    folded_words(
        "not never no t dont cannot avoid without forbidden pas jamais sans nicht nie niemals kein keine nunca"
    )
)
# Names and numbers that people write as ordinary words.
_PLAIN_SPECIFICS = frozenset(
    folded_words("""npm pnpm yarn bun pip poetry uv conda jest vitest mocha pytest unittest black ruff flake8 eslint
    prettier biome main master develop tabs spaces two three four five six seven eight nine ten""")
)
_MOST_OTHER_WORDS = 2
# Code, a word with a digit, a path or dotted name, or a capital that does not open the sentence or a clause.
_SPECIFIC = re.compile(
    r"`[^`]{1,200}`|(?<![^\s(\"'*])(?:\w{0,80}(?:\d|[./_-]?[./_]\w)[^\s`]{0,200}|(?<=[a-z,] )[A-Z]\w{0,80})"
)


def specifics(sentence: str, own_names: frozenset[str]) -> frozenset[tuple[str, ...]]:
    """The words of each number, path and name, without those that each harness's copy rightly has its own form of."""
    found = (tuple(w for w in folded_words(each) if w not in own_names) for each in _SPECIFIC.findall(sentence))
    plain = ((word,) for word in _PLAIN_SPECIFICS.intersection(folded_words(sentence)))
    return frozenset(words for words in (*found, *plain) if words and not _NEGATIONS.issuperset(words))


def flips_negation(edits: Iterable[tuple[Sequence[str], Sequence[str]]]) -> bool:
    """Whether these replacements of words add or remove a negation, other than inside a whole new clause."""
    balance = 0
    for ours, theirs in edits:
        if max(sum(word not in _NEGATIONS for word in side) for side in (ours, theirs)) <= _MOST_OTHER_WORDS:
            is_aside = any(
                side and side[0] in _NEGATIONS and side[1:] and not other
                for side, other in ((ours, theirs), (theirs, ours))
            )
            balance += 0 if is_aside else _NEGATIONS.isdisjoint(ours) - _NEGATIONS.isdisjoint(theirs)
    return balance != 0
