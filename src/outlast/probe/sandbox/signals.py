"""Makes Ctrl-C, SIGTERM and a closed terminal unwind the stack, but never in the middle of a clean-up."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import NoReturn

_ENDING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextlib.contextmanager
def _handled_by(handler: Callable[[int, object], None]) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()
    heeded = [number for number in _ENDING if in_main and signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds signals back until the block is over."""
    held: list[int] = []
    try:
        with _handled_by(lambda number, _: held.append(number)):
            yield
    finally:
        if held:
            signal.raise_signal(held[0])


def unwinding_on_signals() -> contextlib.AbstractContextManager[None]:
    """Exits with the shell's code for the signal, after every `finally` has run."""

    def leave(number: int, _: object) -> NoReturn:
        raise SystemExit(128 + number)

    return _handled_by(leave)
