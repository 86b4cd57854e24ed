"""Splits text in any language into folded words."""

import re
from collections.abc import Callable
from itertools import chain
from typing import TypeVar

from outlast.base.wording import fold
from outlast.language.phrases import BREAK

T = TypeVar("T")

_MEMO_SIZE = 40_000
_PIECE = re.compile(r"\w++(?:[./'-]\w++|,(?<=\d,)\d\w*+)*|[,;:()!?.|—–→。、]|^-+$")
# Chinese and Japanese have no spaces, so each character is a word. A run of katakana is one borrowed word.
_UNSPACED = re.compile("[\u3041-\u3096\u3400-\u9fff]|[\u30a1-\u30fa\u30fc]+")
_VOICING_MARKS = re.compile("[\u3099\u309a]")


class Memo(dict[str, T]):
    """A function's results by argument, with a bound. `map(memo.__getitem__, ...)` runs without a Python call."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, key: str) -> T:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        result = self[key] = self._function(key)
        return result


def pieces(text: str) -> list[str]:
    """The folded words of a text, with BREAK for the punctuation that ends a clause."""
    return list(chain.from_iterable(map(_pieces_of, text.split())))


def token_pieces(token: str) -> tuple[str, ...]:
    """Likewise, of a text without spaces."""
    folded = fold(token)
    if not folded.isascii():
        folded = _UNSPACED.sub(r" \g<0> ", _VOICING_MARKS.sub("", folded))
    if folded.isalnum():
        return (folded,)
    return tuple([piece if piece[0].isalnum() or piece[0] == "_" else BREAK for piece in _PIECE.findall(folded)])


_pieces_of = Memo(token_pieces).__getitem__
