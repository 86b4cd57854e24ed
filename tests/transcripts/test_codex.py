"""Codex's forked, archived and compressed sessions, and the commands that its scripts run."""

import importlib
import json
import sys

import pytest

from outlast.transcripts.events import Boundary, ToolCall, ToolResult
from outlast.transcripts.reading import open_transcript
from tests.transcripts.samples import RECORDED, codex, events, records, typed, write_records

PARENT, FORK = (RECORDED / f"codex-cli/forked/{name}.jsonl" for name in ("parent", "fork"))
PARENT_ID, FORK_ID = (records(path)[0]["payload"]["id"] for path in (PARENT, FORK))
RULE = "Add a refunds table. Never push to main."


def compressed(data):
    return importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd").compress(
        data
    )


def store(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(compressed(data) if path.suffix == ".zst" else data)
    return path


@pytest.fixture
def fork(home):
    return store(home / f".codex/sessions/2026/12/25/rollout-{FORK_ID}.jsonl", FORK.read_bytes())


@pytest.mark.parametrize("place", ["sessions/2026/12/01/rollout-{}.jsonl", "archived_sessions/rollout-{}.jsonl.zst"])
def test_a_fork_has_its_parents_turns_up_to_where_it_left(outlast, home, fork, place):
    later = json.dumps(codex("user", "Only the parent has this.") | {"ordinal": 99}).encode()
    store(home / ".codex" / place.format(PARENT_ID), PARENT.read_bytes() + later + b"\n")
    assert typed(fork) == [RULE, "Now add an index.", "Carry on."]
    assert RULE in events(fork, Boundary)[0].texts()
    listed = json.loads(outlast("list", "--format", "json").out)["sessions"]
    assert {session["id"]: session["title"] for session in listed} == {PARENT_ID: RULE, FORK_ID: RULE}


def test_a_fork_without_its_parent_says_so(fork):
    transcript = open_transcript(fork)
    list(transcript.events())
    assert transcript.caveats == [f"This fork inherits turns from session {PARENT_ID}, whose file was not found."]


def test_a_session_that_names_itself_as_its_parent_is_read_once(tmp_path):
    path = store(tmp_path / f"{PARENT_ID}.jsonl", FORK.read_bytes())
    assert typed(path) == ["Now add an index.", "Carry on."]


def test_a_damaged_compressed_session_is_refused(outlast, tmp_path):
    path = tmp_path / "rollout.jsonl.zst"
    path.write_bytes(compressed(PARENT.read_bytes())[:-20])
    ran = outlast("audit-compact", path)
    assert (ran.code, "damaged or cut short" in ran.err) == (2, True)


def test_each_command_of_a_script_has_its_own_outcome():
    failed = {result.id: result.failed for result in events(PARENT, ToolResult)}
    assert [(call.kind, call.command or call.path, failed[call.id]) for call in events(PARENT, ToolCall)][:5] == [
        ("shell", "echo built", False),
        ("shell", 'echo "1 failed"; exit 3', True),
        ("shell", "false", True),
        ("read", "cat db/x.sql", False),
        ("other", "", True),
    ]


def test_where_commands_are_not_recorded_they_are_taken_from_the_script(tmp_path):
    listed = [record for record in records(PARENT) if record["type"] == "response_item"]
    path = write_records(tmp_path / "rollout.jsonl", listed)
    commands = [call.command for call in events(path, ToolCall) if call.kind == "shell"]
    assert commands == ["echo built", 'echo "1 failed"; exit 3', "cat db/x.sql\nfalse"]
    assert events(path, ToolResult)[2].failed
