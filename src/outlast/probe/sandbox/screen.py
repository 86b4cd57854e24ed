"""A terminal for harnesses whose interactive mode loads more than their other modes."""

import contextlib
import os
import re
import threading
import time

_ROWS, _COLUMNS = 60, 140
# Control strings, colours and private modes change no text, and pyte misreads several.
_NOISE = re.compile(rb"\x1b[P_\]][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[(?:[<=>?][0-9;]*\$?[a-zA-Z]|[0-9;:]*(?:m| q))")
_UNFINISHED = re.compile(rb"\x1b(?:[P_\]][^\x07\x1b]{0,4096}\x1b?|\[[0-?]{0,64}[ -/]?)?\Z")


class Screen:
    """A pseudo-terminal and the text that it shows. `device` is the program's end."""

    def __init__(self) -> None:
        import termios

        import pyte

        self._ours, self.device = os.openpty()
        termios.tcsetwinsize(self.device, (_ROWS, _COLUMNS))
        self._screen = pyte.Screen(_COLUMNS, _ROWS)
        self._screen.write_process_input = self.type  # type: ignore[method-assign, assignment]
        self._stream = pyte.ByteStream(self._screen)
        self._lock = threading.Lock()
        self._text, self._changed, self._open = "", time.monotonic(), True

    def follow(self) -> None:
        """Draws the program's output until it ends. Call once the program holds `device`."""
        os.close(self.device)
        held = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end is closed.
            while data := os.read(self._ours, 65536):
                data = held + data
                cut = found.start() if (found := _UNFINISHED.search(data)) else len(data)
                held = data[cut:]
                # pyte raises TypeError for a sequence with more parameters than it knows.
                with self._lock, contextlib.suppress(TypeError):
                    self._stream.feed(_NOISE.sub(b"", data[:cut]))

    @property
    def text(self) -> str:
        with self._lock:
            if self._screen.dirty:
                self._screen.dirty.clear()
                rows = (self._screen.buffer[row] for row in range(_ROWS))
                text = "\n".join("".join(row[column].data for column in range(_COLUMNS)).rstrip() for row in rows)
                if text != self._text:
                    self._text, self._changed = text, time.monotonic()
            return self._text

    def still_for(self, seconds: float) -> bool:
        return bool(self.text) and time.monotonic() - self._changed >= seconds

    def type(self, keys: str) -> None:
        os.write(self._ours, keys.encode())

    def close(self) -> None:
        if self._open:
            self._open = False
            os.close(self._ours)
