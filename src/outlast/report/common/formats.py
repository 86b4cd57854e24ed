"""What a report is: a `FORMATS` table that maps each format's name to the function that renders it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from outlast.report.common.terminal import Terminal


class View(NamedTuple):
    """How the reader wants a report shown. `everything` is `--all`."""

    terminal: Terminal = Terminal()
    everything: bool = False


Result = TypeVar("Result")
Formats = Mapping[str, Callable[[Result, View], str]]
