"""The program that a harness runs: `outlast-hook ACTION HARNESS`, with the event on stdin.

It always exits 0, because any other status can block the harness. Some events come before every
request, so this module and those that it imports at the top load almost nothing.
"""

import os
import sys

from outlast.base.errors import OutlastError
from outlast.hooks.run import actions, journal
from outlast.hooks.run.call import HookCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CHECK = "check"
READY = "ready"


def main(argv: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    if arguments[:1] == [CHECK]:
        return _check()
    if len(arguments) < 2:
        print("usage: outlast-hook ACTION HARNESS; harnesses run this, see `outlast hook-install`", file=sys.stderr)
        return 0
    call = HookCall(arguments[0], arguments[1], arguments[2:])
    run(call, actions.perform)
    return 0


def run(call: HookCall, perform: "Callable[[HookCall], str]") -> None:
    """Read the event, perform the action and send its answer. A failure is logged and shown, never raised."""
    try:
        if call.action not in actions.WITHOUT_EVENT:
            call.read_event()
        if answer := perform(call):
            _send(answer.encode("utf-8", "replace"))
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the user's session must go on.
        journal.note(call, "failed", reason := journal.reason_of(error))
        if call.action in actions.SAVING:
            actions.announce(call, f"failed: {reason}")
        elif call.action in actions.RESTORING:
            try:
                _send(actions.answer(call, {}, journal.NOT_RESTORED).encode())
            except (OutlastError, OSError):
                return  # The harness is unknown, or has stopped listening.


def _send(data: bytes) -> None:
    """Unbuffered, so that a closed pipe fails here and not as the interpreter exits."""
    while data:
        data = data[os.write(sys.stdout.fileno(), data) :]


def _check() -> int:
    """Shows that this environment has all that a hook will import."""
    import outlast.hooks.run.restoring
    import outlast.hooks.run.saving  # noqa: F401

    print(READY)
    return 0
