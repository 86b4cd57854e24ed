"""Colour, width and progress, each only where a terminal is there to show it."""

import os
import sys
import textwrap
import time
from typing import Literal, NamedTuple

from outlast.base.wording import one_line

Colour = Literal["bold", "dim", "red", "green", "yellow", "magenta", "cyan"]

_CODES: dict[Colour, int] = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35, "cyan": 36}
_PIPE_WIDTH = 80
_WIDEST = 140


class Terminal(NamedTuple):
    """The colour and width of a text report. The default is what a pipe gets."""

    colour: bool = False
    width: int = _PIPE_WIDTH

    @classmethod
    def detect(cls) -> "Terminal":
        if not sys.stdout.isatty():
            return cls()
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        try:
            columns = os.get_terminal_size(sys.stdout.fileno()).columns or _PIPE_WIDTH
        except OSError:  # On Windows, NUL claims to be a terminal.
            return cls()
        return cls(colour, max(40, min(columns, _WIDEST)))

    def paint(self, text: str, colour: Colour) -> str:
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self.colour else text

    def wrap(self, text: str, first: str = "", rest: str | None = None) -> str:
        """A printable paragraph behind the prefix `first`, with later lines indented to match."""
        indent = " " * len(first) if rest is None else rest
        return textwrap.fill(
            one_line(text),
            self.width,
            initial_indent=first,
            subsequent_indent=indent,
            break_on_hyphens=False,
            break_long_words=False,
        )


class Progress:
    """One self-erasing line on stderr, for work that has already taken a moment."""

    _QUIET_SECONDS = 0.7
    _REDRAW_SECONDS = 0.1

    def __init__(self) -> None:
        self._wanted = sys.stderr.isatty()
        self._next_draw = time.monotonic() + self._QUIET_SECONDS
        self._drawn = False

    def __enter__(self) -> "Progress":
        return self

    def __call__(self, message: str) -> None:
        if self._wanted and time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + self._REDRAW_SECONDS
            self._drawn = True
            print(f"\r\x1b[K{one_line(message, _PIPE_WIDTH - 1)}", end="", file=sys.stderr, flush=True)

    def __exit__(self, *_: object) -> None:
        self._wanted = False
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
