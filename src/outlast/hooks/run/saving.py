"""The precompact and sessionend hooks, which write the files that session-handover wrote."""

import os
import re

from outlast.base.errors import OutlastError
from outlast.base.files import write_atomic
from outlast.carry.handover.handoff import failed_handoff, read_handoff
from outlast.carry.handover.page import handover_markdown
from outlast.hooks.run.call import HookCall
from outlast.hooks.run.places import PRIVATE
from outlast.transcripts.reading import open_transcript
from outlast.transcripts.transcript import Transcript

_FOLDER_VARIABLES = {"precompact": "SESSION_HANDOVER_DIR", "sessionend": "SESSION_HANDOVER_SESSIONEND_DIR"}
_LONGEST_ID = 64


def save_handover(call: HookCall) -> str:
    transcript = _open(call)
    path = os.path.join(_folder("precompact"), f"HANDOVER.{_file_id(call.session)}.md")
    write_atomic(path, handover_markdown(transcript, durable_items=True), mode=PRIVATE)
    return path


def save_handoff(call: HookCall, *, markdown: bool = False, out: str | None = None) -> tuple[str, str | None]:
    """The file that was written, and why it holds only a note if it does. `out` is a file or a folder."""
    path = os.path.expanduser(out or _folder("sessionend"))
    in_folder = out is None or os.path.isdir(path) or path.endswith(("/", os.sep))
    if in_folder:
        path = os.path.join(path, f"HANDOFF.{_file_id(call.session)}.{'md' if markdown else 'json'}")
    problem = None
    try:
        handoff = read_handoff(_open(call), call.session or None)
    except OutlastError as error:
        if in_folder and call.session and os.path.exists(path):
            raise  # An earlier handoff of this session is worth more than a note.
        problem = str(error)
        handoff = failed_handoff(call.session or "unknown", call.transcript, problem)
    write_atomic(path, handoff.to_markdown() if markdown else handoff.to_json(), mode=PRIVATE)
    return path, problem


def _open(call: HookCall) -> Transcript:
    """The format is detected, because other harnesses also run the hooks in Claude Code's settings."""
    if call.unreadable or not call.transcript:
        raise OutlastError(call.unreadable or "the hook's input names no transcript")
    return open_transcript(call.transcript, call.session or None)


def _folder(hook: str) -> str:
    return os.path.expanduser(
        os.environ.get(_FOLDER_VARIABLES[hook]) or os.path.join("~", ".cache", "session-handover", hook)
    )


def _file_id(session: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "_", session).strip("._")[:_LONGEST_ID] or "unknown"
