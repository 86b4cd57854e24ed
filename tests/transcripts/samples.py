"""Recorded transcripts, and small ones built record by record."""

import json
import sqlite3
from pathlib import Path

from outlast.transcripts.events import Boundary, Message
from outlast.transcripts.reading import open_transcript

RECORDED = Path(__file__).parent / "recorded"
JSONL = sorted(RECORDED.glob("*/*.jsonl"))


def sample_id(path):
    return f"{path.parent.name}/{path.name}"


def events(path, kind=tuple, **options):
    return [event for event in open_transcript(path).events(**options) if isinstance(event, kind)]


def typed(path):
    return [message.text for message in events(path, Message) if message.users_own]


def triggers(path):
    return [boundary.trigger for boundary in events(path, Boundary)]


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_records(path, listed, separators=(",", ":")):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record, separators=separators) + "\n" for record in listed))
    return path


def claude(role, content, **more):
    return {"type": role, "message": {"role": role, "content": content}, **more}


def chained(listed, **common):
    """Each record follows the one before, unless it names its parent."""
    return [
        {"parentUuid": f"u{number - 1}" if number else None, **record, "uuid": f"u{number}", **common}
        for number, record in enumerate(listed)
    ]


def codex(role, text):
    payload = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
    return {"timestamp": "2026-12-01T10:00:00Z", "type": "response_item", "payload": payload}


def opencode_store(path):
    """The recorded session in a store in WAL mode. The connection is returned open, as a running harness holds it."""
    export = json.loads((RECORDED / "opencode/twice.json").read_text())
    path.parent.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(path, isolation_level=None)
    store.executescript("""
        PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
        CREATE TABLE session (id, version, directory, time_created, time_updated, parent_id, revert);
        CREATE TABLE message (id, session_id, time_created, data);
        CREATE TABLE part (id, message_id, data);
    """)
    info = export["info"]
    row = (info["id"], info["version"], info["directory"], info["time"]["created"], info["time"]["updated"])
    store.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?, NULL, NULL)", row)
    for message in export["messages"]:
        name, created = message["info"].pop("id"), message["info"]["time"]["created"]
        store.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (name, row[0], created, json.dumps(message["info"])))
        for part in message["parts"]:
            store.execute("INSERT INTO part VALUES (?, ?, ?)", (part.pop("id"), name, json.dumps(part)))
    return store
