"""Small sessions, as events and as Claude Code transcripts."""

import json
from pathlib import Path

from outlast.audit.compactions import audit
from outlast.transcripts.events import Boundary, Message

BLOCKS = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").split("\n=== ")[1:]
LINES = {block.splitlines()[0]: block.splitlines()[1:] for block in BLOCKS}


def pairs(heading):
    return [line.split(" | ") for line in LINES[heading]]


def conversation(*steps):
    """A string is the user's message; other events pass through. Turns are numbered."""
    turn = 0
    for step in steps:
        event = Message("user", step, 0) if isinstance(step, str) else step
        turn += isinstance(event, Message)
        yield event._replace(turn=turn)


def agent(text):
    return Message("assistant", text, 0)


def summary(text, **more):
    return Boundary("auto", text, 0, **more)


def verdicts(*steps, kind=None):
    """For each boundary, the verdict of each item by its text."""
    return [
        {item.text: judgement.verdict for item, judgement in compaction.findings if kind in (None, item.kind)}
        for compaction in audit(conversation(*steps))
    ]


def record(role, content, **more):
    return {"type": role, "message": {"role": role, "content": content}, **more}


def compaction(text):
    boundary = {"type": "system", "subtype": "compact_boundary", "compactMetadata": {"trigger": "manual"}}
    return [boundary, record("user", text, isCompactSummary=True)]


def write_transcript(path, *records):
    lines = (
        {"parentUuid": f"u{number - 1}" if number else None, "uuid": f"u{number}", "sessionId": "s1", **entry}
        for number, entry in enumerate(records)
    )
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
