"""A program running in the sandbox."""

import contextlib
import json
import os
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import IO

from outlast.base.errors import OutlastError
from outlast.base.wording import one_line
from outlast.probe.model.protocols import Json
from outlast.probe.sandbox.bubblewrap import Sandbox
from outlast.probe.sandbox.screen import Screen
from outlast.probe.sandbox.signals import uninterrupted

_POLL_SECONDS = 0.03
_QUOTED_CHARACTERS = 600


class ProbeError(OutlastError):
    """A failed measurement, which must never be taken for an absent canary."""


class Process:
    """A sandboxed program. It waits for `run`, so that a server can listen first. `close` ends all that it started."""

    def __init__(
        self,
        sandbox: Sandbox,
        command: Sequence[str],
        environment: Mapping[str, str],
        *,
        name: str,
        timeout: float,
        terminal: bool = False,
    ) -> None:
        self.name, self.timeout = name, timeout
        self.output, self._errors, self._parsed = bytearray(), bytearray(), 0
        self.last_output = time.monotonic()
        self.screen = Screen() if terminal else None
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(timeout)
        stream = self.screen.device if self.screen else subprocess.PIPE
        with theirs:
            self._child = subprocess.Popen(
                sandbox.command_line(command, environment, theirs.fileno()),
                stdin=stream,
                stdout=stream,
                stderr=stream,
                env={},
                bufsize=0,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        if self.screen:
            self._readers = [threading.Thread(target=self.screen.follow, daemon=True)]
        else:
            pipes = ((self._child.stdout, self.output), (self._child.stderr, self._errors))
            self._readers = [threading.Thread(target=self._collect, args=pipe, daemon=True) for pipe in pipes]
        for reader in self._readers:
            reader.start()

    def _collect(self, pipe: IO[bytes], into: bytearray) -> None:
        with pipe:
            while data := pipe.read(65536):
                into += data
                self.last_output = time.monotonic()

    def borrow_socket(self) -> socket.socket:
        """A new TCP socket in the sandbox's network."""
        with contextlib.suppress(OSError):
            self._channel.sendall(b"s")
            if descriptors := socket.recv_fds(self._channel, 1, 1)[1]:
                os.set_inheritable(descriptors[0], False)
                return socket.socket(fileno=descriptors[0])
        self.close()
        raise self.failure("could not be reached in its sandbox (bubblewrap needs user namespaces)")

    def run(self) -> None:
        self.borrow_socket().close()  # Proves that the sandbox is up.
        self._channel.sendall(b"r")

    @property
    def ended(self) -> bool:
        return self._child.poll() is not None and not any(reader.is_alive() for reader in self._readers)

    @property
    def said(self) -> str:
        return self.screen.text if self.screen else (self.output + self._errors).decode(errors="replace")

    def failure(self, what: str) -> ProbeError:
        words = one_line(self.said)[-_QUOTED_CHARACTERS:]
        return ProbeError(f"{self.name} {what}." + (f" Its last output: {words}" if words else ""))

    def within(self, seconds: float, test: Callable[[], object]) -> bool:
        """Whether `test` comes true in time, and before the program ends."""
        deadline = time.monotonic() + seconds
        while not test():
            if self.ended or time.monotonic() > deadline:
                return bool(test())
            time.sleep(_POLL_SECONDS)
        return True

    def wait(self, test: Callable[[], object], what: str) -> None:
        """`what` completes "waiting for ..."."""
        if not self.within(self.timeout, test):
            how = f"exited with status {self._child.returncode}" if self.ended else f"timed out ({self.timeout:g} s)"
            raise self.failure(f"{how} while the probe was waiting for {what}")

    def finish(self) -> int:
        """Closes its input and waits for its exit status."""
        if self._child.stdin:
            self._child.stdin.close()
        self.wait(lambda: self.ended, "it to exit")
        return self._child.returncode

    def write(self, text: str) -> None:
        with contextlib.suppress(OSError):  # It has exited, which the next wait reports.
            if self.screen:
                self.screen.type(text)
            elif self._child.stdin:
                self._child.stdin.write(text.encode())

    def send(self, message: Json) -> None:
        self.write(json.dumps(message) + "\n")

    def receive(self, wanted: Callable[[Json], object], what: str) -> Json:
        """The next line of JSON output that is `wanted`. Earlier lines are passed over."""
        found: list[Json] = []

        def arrived() -> bool:
            while not found and (end := self.output.find(b"\n", self._parsed) + 1):
                line, self._parsed = self.output[self._parsed : end], end
                with contextlib.suppress(ValueError):
                    if isinstance(message := json.loads(line), dict) and wanted(message):
                        found.append(message)
            return bool(found)

        self.wait(arrived, what)
        return found[0]

    def close(self) -> None:
        with uninterrupted():
            self._channel.close()
            try:
                self._child.wait(10)
            except subprocess.TimeoutExpired:
                self._child.kill()
                self._child.wait()
            for reader in self._readers:
                reader.join(5)
            if stream := self._child.stdin or self.screen:
                stream.close()


def run_to_end(
    sandbox: Sandbox, command: Sequence[str], environment: Mapping[str, str], *, name: str, timeout: float
) -> tuple[int, str]:
    """The exit status and all output of a command in the sandbox."""
    with contextlib.closing(Process(sandbox, command, environment, name=name, timeout=timeout)) as process:
        process.run()
        return process.finish(), process.said
