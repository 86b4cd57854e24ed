"""Keeps up the file that a harness without hooks re-reads for every request."""

import os
import time

from outlast.base.errors import OutlastError
from outlast.base.files import write_atomic
from outlast.base.locations import (
    project_root,
)
from outlast.carry.restore.compose import restore_state
from outlast.carry.restore.text import NOTHING_YET
from outlast.hooks.run import journal, places
from outlast.hooks.run.call import HookCall
from outlast.hooks.run.memory import SessionMemory
from outlast.hooks.run.restoring import restoration, terms_of

_FRESH_SECONDS = 120


def rewrite_read_file(call: HookCall) -> None:
    """`reset` runs as a session starts and `refresh` after each reply; both are given the harness's process id."""
    root = project_root(call.cwd)
    path, history = os.path.join(root, call.route["read_file"]), os.path.join(root, call.route["transcript"])
    if os.path.islink(path):
        raise OutlastError(f"{path}: is a symbolic link, so it was left alone")
    with SessionMemory(call.harness, root) as memory:
        own = {int(option) for option in call.options if option.isdigit()}
        others = {pid for pid in memory.facts.get("processes", ()) if pid not in own and _is_running(pid)}
        shared = bool(others) or (call.action == "refresh" and memory.facts.get("shared", False))
        memory.facts |= {"processes": sorted(own | others), "shared": shared}
        obstacle = _obstacle(history, shared=shared) if call.action == "refresh" else None
        if obstacle:
            journal.note(call, "failed", obstacle)
        blank = obstacle or call.action == "reset"
        text = (restore_state(root, terms_of(call)) if blank else restoration(call, history)).text
        write_atomic(path, text or NOTHING_YET, mode=places.PRIVATE)


def _obstacle(history: str, *, shared: bool) -> str | None:
    """Why the newest words in the history may be another session's."""
    if shared:
        return f"{history}: two sessions have written to it at once, so their words cannot be told apart"
    if not os.path.exists(history) or time.time() - os.path.getmtime(history) > _FRESH_SECONDS:
        return f"{history}: this session does not write to it"
    return None


def _is_running(pid: int) -> bool:
    if os.name != "posix":
        return False  # There, signal 0 is not a mere question.
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
