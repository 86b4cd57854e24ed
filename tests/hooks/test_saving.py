"""The two hooks that session-handover had."""

import json
import sys
import time

import pytest

from tests.hooks.support import RULE, claude_event
from tests.support import has_mode

SECRET = "sk-ant-api03-" + "a1B2" * 12
TURNS = [("user", f"Add due dates \ud83d with the key {SECRET}. {RULE}"), ("assistant", "Done.")]


@pytest.mark.parametrize(
    ("name", "file", "heading"),
    [("precompact", "HANDOVER.a_b.md", "Durable items the next"), ("sessionend", "HANDOFF.a_b.json", "follow_ups")],
)
def test_a_private_redacted_file_and_one_line_on_stderr(hook, home, repo, last, name, file, heading):
    event = claude_event(repo, TURNS)
    ran = hook(f"{name} claude-code", {"sessionId": "../a/b.", "transcriptPath": event["transcript_path"]})
    path = home / ".cache/session-handover" / name / file
    assert (ran.code, ran.out, ran.err) == (0, "", f"session-handover {name}: wrote {path}\n")
    text = path.read_text()
    assert (heading in text, "Never edit an applied migration" in text, SECRET in text) == (True, True, False)
    assert (has_mode(path, 0o600), last(name=name)["outcome"]) == (True, "wrote")


@pytest.mark.parametrize(
    ("name", "variable"), [("precompact", "SESSION_HANDOVER_DIR"), ("sessionend", "SESSION_HANDOVER_SESSIONEND_DIR")]
)
def test_an_unreadable_transcript_leaves_the_earlier_file(hook, repo, monkeypatch, last, name, variable):
    monkeypatch.setenv(variable, str(repo / "out"))
    event = claude_event(repo, TURNS)
    hook(f"{name} claude-code", event)
    (path,) = (repo / "out").iterdir()
    before = path.read_bytes()
    ran = hook(f"{name} claude-code", event | {"transcript_path": "/missing"})
    assert (ran.code, ran.out, path.read_bytes(), last(name=name)["outcome"]) == (0, "", before, "failed")
    assert ran.err.startswith(f"session-handover {name}: failed: /missing: ")


@pytest.mark.parametrize(("out", "file"), [("h.txt", "h.txt"), (".", "HANDOFF.s1.md"), ("new/", "new/HANDOFF.s1.md")])
def test_the_command_writes_to_a_file_or_a_folder(outlast, stdin, repo, out, file):
    stdin(claude_event(repo, TURNS))
    ran = outlast("hook", "--session-end", "--format", "markdown", "--out", out)
    assert (ran.code, ran.out, (repo / file).read_text().startswith("# Session Handoff")) == (0, "", True)


@pytest.mark.parametrize("given", [b"", b"[]", b"{}", b"\xff{"])
def test_bad_input_gives_a_handoff_with_a_note(outlast, stdin, repo, given):
    stdin(given)
    assert outlast("hook", "--session-end", "--out", ".").code == 0
    assert "the hook's input" in json.loads((repo / "HANDOFF.unknown.json").read_text())["note"]


def test_the_command_needs_its_flag(outlast):
    assert outlast("hook").code == 2


def test_a_handoff_that_was_stopped_is_recorded_as_unfinished(hook, repo, last, monkeypatch):
    monkeypatch.setattr("outlast.hooks.run.saving.read_handoff", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        hook("sessionend claude-code", claude_event(repo, TURNS))
    assert last(name="sessionend")["outcome"] == "unfinished"


@pytest.mark.parametrize(("wait", "said"), [(60, "wrote "), (0.001, "still writing")])
def test_a_long_sessions_handoff_is_finished_by_a_process_of_its_own(hook, home, repo, last, monkeypatch, wait, said):
    monkeypatch.setattr("outlast.hooks.run.session_end._WAIT_SECONDS", wait)
    ran = hook("sessionend claude-code", claude_event(repo, [*TURNS, ("assistant", "word " * 60_000)]))
    assert ran.err.startswith(f"session-handover sessionend: {said}")
    deadline = time.monotonic() + 60
    while last(name="sessionend")["outcome"] == "unfinished" and time.monotonic() < deadline:
        time.sleep(0.05)
    assert "applied migration" in (home / ".cache/session-handover/sessionend/HANDOFF.s1.json").read_text("utf-8")
