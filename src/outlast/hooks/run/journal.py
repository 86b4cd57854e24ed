"""What hooks did and why they failed, one JSON line each. It holds no session text."""

from __future__ import annotations

import json
import os
import time

from outlast.base.errors import OutlastError
from outlast.base.locations import (
    in_state_folder,
)
from outlast.hooks.run import places
from outlast.hooks.run.call import HookCall, hook_of

NOT_RESTORED = "outlast could not restore your earlier messages: repeat your rules. `outlast hook-status` says why."
UNFINISHED = "the handoff was begun and not written: it is still running, or was stopped. `outlast make` writes one."

_ROTATE_BYTES = 256 * 1024
_DETAIL_CHARACTERS = 1000
_FIELDS = ("time", "harness", "hook", "session", "outcome", "detail")


def journal_path() -> str:
    return in_state_folder("hooks.log")


def reason_of(error: Exception) -> str:
    return str(error) if isinstance(error, OutlastError) else f"{type(error).__name__}: {error}"


def note(call: HookCall, outcome: str, detail: str) -> None:
    now = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())
    values = (now, call.harness, hook_of(call.action), call.session[:100], outcome, detail[:_DETAIL_CHARACTERS])
    line = json.dumps({"format_version": places.FORMAT_VERSION, **dict(zip(_FIELDS, values, strict=True))})
    path = journal_path()
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, places.PRIVATE), "ab") as file:
            file.write(line.encode() + b"\n")
            full = file.tell() > _ROTATE_BYTES
        if full:
            os.replace(path, f"{path}.1")
    except OSError:
        return  # There is nowhere left to report this, and a hook must not fail.


def latest() -> dict[tuple[str, str], dict[str, str]]:
    """The last entry for each harness and hook."""
    entries = {}
    for path in filter(os.path.isfile, (f"{journal_path()}.1", journal_path())):
        with open(path, "rb") as file:
            for line in file:
                try:
                    stored = json.loads(line)
                    entry = {field: str(stored[field]) for field in _FIELDS}
                except (ValueError, KeyError, TypeError):
                    continue
                entries[entry.pop("harness"), entry.pop("hook")] = entry
    return entries
