"""The sandbox's first process: `launcher.py CHANNEL_FD COMMAND...`. It uses the standard library alone.

The sandbox has a network of its own, so the model server outside borrows sockets made here. When this process ends,
because the command did or the channel closed, the kernel ends every other process in the sandbox.
"""

import fcntl
import os
import signal
import socket
import sys
import termios
import threading


def _lend_socket(channel: socket.socket) -> None:
    with socket.socket() as made:
        socket.send_fds(channel, [b"s"], [made.fileno()])


def _become(command: list[str]) -> None:
    os.setsid()
    if os.isatty(0):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(127)


def _reap(child: int) -> None:
    while True:
        ended, status = os.wait()
        if ended == child:
            os._exit(os.waitstatus_to_exitcode(status) % 256)


def main() -> None:
    """Obeys one-byte orders: `s` lends a socket, `r` runs the command."""
    channel = socket.socket(fileno=int(sys.argv[1]))
    channel.set_inheritable(False)
    while order := channel.recv(1):
        if order == b"s":
            _lend_socket(channel)
        elif child := os.fork():
            threading.Thread(target=_reap, args=(child,), daemon=True).start()
        else:
            _become(sys.argv[2:])
    os._exit(0)


if __name__ == "__main__":
    main()
