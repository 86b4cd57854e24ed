"""Gets a long session's handoff written although the harness stops its session-end hooks after about a second."""

import json
import os
import subprocess
import sys
import tempfile

from outlast.hooks.run import journal
from outlast.hooks.run.call import HookCall

_APART_FLAG = "--apart"
_QUICK_BYTES = 256 * 1024
_WAIT_SECONDS = 0.6  # Codex allows 1 second, and Claude Code 1.5.
_PROGRAM = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "__main__.py")


def needs_more_time(call: HookCall) -> bool:
    is_long = os.path.isfile(call.transcript) and os.path.getsize(call.transcript) > _QUICK_BYTES
    return is_long and _APART_FLAG not in call.options


def finish_apart(call: HookCall) -> str:
    """Leaves the work to a process that outlives this one. Returns what it has done when the time is nearly up."""
    journal.note(call, "unfinished", journal.UNFINISHED)
    command = [sys.executable, "-E", "-P", _PROGRAM, call.action, call.harness, _APART_FLAG]
    with tempfile.TemporaryFile() as event:
        event.write(json.dumps(call.event).encode())
        event.seek(0)
        nowhere = subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=event, stdout=nowhere, stderr=nowhere, start_new_session=True)
    try:
        process.wait(_WAIT_SECONDS)
    except subprocess.TimeoutExpired:
        return "still writing; `outlast hook-status` will show the result"
    last = journal.latest().get((call.harness, call.action), {"outcome": "failed", "detail": "the log cannot be read"})
    return f"wrote {last['detail']}" if last["outcome"] == "wrote" else f"failed: {last['detail']}"
