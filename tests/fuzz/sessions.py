"""Fuzzes the parsers of transcripts, prose, settings, state files, snapshots and hook events. It needs atheris.

usage: python -m tests.fuzz.sessions TARGET [LIBFUZZER OPTIONS, such as -max_total_time=60]

Add what it finds to test_sessions.py.
"""

import json
from pathlib import Path

from tests.fuzz.driver import MAX_INPUT_BYTES, fuzz

TESTS = Path(__file__).parent.parent


def transcript(data, folder):
    from outlast.audit.compactions import audit
    from outlast.carry.handover.handoff import read_handoff
    from outlast.carry.handover.page import handover_markdown
    from outlast.carry.restore.compose import Terms, restore
    from outlast.transcripts.reading import open_transcript

    (folder / "session").write_bytes(data)
    opened = open_transcript(folder / "session")
    audit(opened.events())
    handover_markdown(opened, durable_items=True)
    json.loads(read_handoff(opened).to_json())
    assert len(restore(opened, str(folder), Terms(2000), announced=True).text.encode()) <= 2000


def prose(data, _):
    from outlast.audit.compactions import audit
    from outlast.base.redact import redact
    from outlast.transcripts.events import Boundary, Message

    first, reply, later, summary = (data.decode(errors="surrogateescape").split("\0") * 4)[:4]
    said = [Message("user", first, 1), Message("assistant", reply, 2), Message("user", later, 3)]
    for item, _ in audit([*said, Boundary("auto", summary, 3)])[0].findings:
        assert item.text in said[item.turn - 1].text
    redact(first)


def settings(data, _):
    from outlast.base.files import decode
    from outlast.formats.edit import settings

    syntax, text = ("json", "yaml", "toml")[sum(data[:1]) % 3], decode(data[1:])
    edited = settings.append(text, syntax, ["hooks", "start"], "run me")
    assert settings.append(edited, syntax, ["hooks", "start"], "run me") == edited
    for key in [key for key in settings.load(edited, syntax) if isinstance(key, str)][:3]:
        assert key not in settings.load(settings.remove(edited, syntax, [key], prune=True), syntax)


def state(data, folder):
    from outlast.audit.items import Item
    from outlast.carry.state.staleness import stale_warnings
    from outlast.carry.state.update import Offer, update_state

    path = folder / "STATE.md"
    path.write_bytes(data)
    offers = [Offer("constraints", Item("constraint", "Never push to main.", "user", 1))]
    stale_warnings(update_state(str(path), offers, adopt=True).state, "", 0, None)
    assert update_state(str(path), offers, adopt=True).added == []


def snapshot(data, folder):
    from outlast.carry.saved_files.snapshot import load_snapshot

    (folder / "snapshot.json").write_bytes(data)
    load_snapshot(str(folder / "snapshot.json"))


def event(data, _):
    from outlast.hooks.run.call import HookCall

    try:
        expected = json.loads(data)
    except (ValueError, RecursionError):
        return
    call = HookCall("inject", "claude-code", [])
    call.event = expected
    if isinstance(call.event, dict):
        assert all(isinstance(value, str) for value in (call.session, call.cwd, call.transcript))


TARGETS = {target.__name__: target for target in (transcript, prose, settings, state, snapshot, event)}


def seeds(name):
    if name == "transcript":
        for path in sorted(TESTS.glob("transcripts/recorded/*/*")):
            first, *rest = path.read_bytes().splitlines(keepends=True)
            short = [line for line in rest if len(line) < MAX_INPUT_BYTES // 3]
            yield from (first + b"".join(short[start : start + 6]) for start in range(0, len(short) + 1, 4))
    elif name == "prose":
        yield from (line.replace(b" | ", b"\0") for line in (TESTS / "audit/sentences.txt").read_bytes().splitlines())
        yield from (
            block.replace(b"\nA: ", b"\0") for block in (TESTS / "audit/conversations.txt").read_bytes().split(b"\nU: ")
        )
    elif name == "settings":
        yield b'\0{\r\n  // mine\r\n  "a": [1, {"b": null},], /* c */ "hooks": {"start": []},\r\n}'
        yield b"\1# mine\na: &x [1, {b: ~}]\nhooks:\n  start:\n  - |\n    one\n  - *x\n? c\n: !!str d\n"
        yield b'\2# mine\na.b = [1, {c = "d"}]\n[hooks]\nstart = [\n  "one", # e\n]\n[[f]]\ng = 2026-01-01\n'
    elif name == "event":
        yield b'{"session_id":"s","cwd":"/a","workspace_roots":["/b"],"sessionContext":{"rootSessionId":"r"},"n":[1e3]}'
    else:
        yield from (path.read_bytes() for path in sorted(TESTS.glob(f"carry/fixtures/{name}*")))


if __name__ == "__main__":
    fuzz(__doc__, TARGETS, seeds)
