"""Transcripts and hook runs for these tests."""

import json
import subprocess

from outlast.carry.restore.compose import Terms, compose
from outlast.carry.restore.extras import SavedState
from outlast.carry.restore.history import read_history
from outlast.hooks.install.locations import install_locations
from outlast.transcripts.events import Boundary, Message

CAP = 10_000
COMPACTED = Boundary("auto", "Work.", 0)
RULE = "Never edit an applied migration; create a new one."
HARNESSES, PROJECT_HARNESSES = (
    [place.harness for place in install_locations(None, project=project) if not place.why_unavailable("restore")]
    for project in (False, True)
)


def said(*texts, role="user"):
    return [Message(role, text, turn) for turn, text in enumerate(texts, 1)]


def restored(events, cwd=".", **terms):
    chosen = Terms(**{"cap": CAP, **terms})
    return compose(read_history(events, sees_boundary=True), SavedState(), str(cwd), chosen).text


def chatter(count):
    return [
        f"Now look at handler {n} and tell me what it returns for an empty cart of type {n * 7}." for n in range(count)
    ]


def write_lines(path, records, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.writelines(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    return path


def claude_records(turns, session="s1"):
    """A turn is a (role, text) pair or a whole record."""
    for number, turn in enumerate(turns):
        record = turn if isinstance(turn, dict) else {"type": turn[0], "message": {"role": turn[0], "content": turn[1]}}
        yield {"parentUuid": f"u{number - 1}" if number else None, **record, "uuid": f"u{number}", "sessionId": session}


def claude_event(folder, turns, session="s1", **fields):
    path = write_lines(folder / f"{session}.jsonl", claude_records(turns, session))
    return {"session_id": session, "transcript_path": str(path), "cwd": str(folder), "source": "compact", **fields}


def context_of(answer):
    return json.loads(answer)["hookSpecificOutput"]["additionalContext"] if answer else ""


def commands_in(settings, event):
    groups = json.loads(settings.read_text())["hooks"][event]
    return [handler["command"] for group in groups for handler in group["hooks"]]


def run_in_shell(command, event, **options):
    return subprocess.run(["sh", "-c", command], input=json.dumps(event), capture_output=True, text=True, **options)


def files_in(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
