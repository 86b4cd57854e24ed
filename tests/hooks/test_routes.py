"""When each action answers, and when it keeps quiet."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from outlast.carry.restore.text import NOTHING_YET, OPENING, SUMMARY_REQUEST
from outlast.hooks.run.journal import NOT_RESTORED
from tests.hooks.support import RULE, claude_event, context_of, write_lines
from tests.support import has_mode, write_files

ACTIONS = ["inject claude-code", "steer claude-code", "mark cursor", "deliver cline", "rewrite gemini-cli", "x y"]
TOLD = {"systemMessage": NOT_RESTORED}
FIELDS = ["session_id", "sessionContext", "transcript_path", "cwd", "source", "llm_request", "messages"]

anything = st.recursive(
    st.sampled_from([None, 1, "", "compact", "../x", "\0", "\ud800", "state_snapshot"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.sampled_from(ACTIONS), anything | st.binary(max_size=8))
def test_no_input_makes_a_hook_fail_or_complain(hook, repo, arguments, event):
    ran = hook(arguments, event)
    assert (ran.code, ran.err, ran.out in ("", SUMMARY_REQUEST, json.dumps(TOLD))) == (0, "", True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_event_with_a_byte_order_mark_is_read(hook, repo, encoding):
    event = json.dumps(claude_event(repo, [("user", RULE)])) + "\r\n"
    assert RULE in hook("inject claude-code", event.encode(encoding)).out


def test_malformed_input_is_logged(hook, last):
    assert (hook("inject claude-code", b'{"a" 1}').code, last()["detail"]) == (
        0,
        "the hook's input is not a JSON object",
    )


@pytest.mark.parametrize("content", [None, "not a transcript\n"])
def test_an_unreadable_transcript_is_logged_and_the_state_file_still_returns(hook, repo, last, content):
    write_files(repo, {"STATE.md": "## Constraints\n- Use pnpm.\n", **({"t.jsonl": content} if content else {})})
    event = {"session_id": "s1", "transcript_path": str(repo / "t.jsonl"), "source": "compact"}
    assert "Use pnpm." in context_of(hook("inject claude-code", event).out)
    assert (last()["outcome"], last()["detail"].startswith(str(repo / "t.jsonl"))) == ("failed", True)


def broken(*_, **__):
    raise SystemError("a fault in a detector")


@pytest.mark.parametrize("step", ["spoken", "ranked", "note_lines", "saved_state", "instructions_section"])
def test_the_users_words_return_redacted_whichever_step_fails(hook, repo, last, monkeypatch, step):
    monkeypatch.setattr(f"outlast.carry.restore.compose.{step}", broken)
    secret = "ghp_" + "a1B2" * 9
    text = context_of(
        hook("inject claude-code", claude_event(repo, [("user", f"{RULE} Use {secret}\nRULE: Be brief.")])).out
    )
    assert text.count("RULE: Be brief.") == 1
    assert (RULE in text, secret in text, "failed: SystemError" in last()["detail"]) == (True, False, True)


@pytest.mark.parametrize("step", ["restoring.open_transcript", "restoring.terms_of"])
def test_the_user_is_told_when_nothing_can_be_restored(hook, repo, monkeypatch, step):
    monkeypatch.setattr(f"outlast.hooks.run.{step}", broken)
    event = claude_event(repo, [("user", RULE)])
    assert json.loads(hook("inject claude-code", event).out) == TOLD
    hook("mark opencode", event)
    ran = hook("repeat opencode", event)
    assert (ran.out, ran.err) == ("", f"{NOT_RESTORED}\n")


def test_a_home_that_cannot_be_written_does_not_stop_a_restore(hook, home, repo):
    write_files(home, {".local": "a file"})
    assert RULE in context_of(hook("inject claude-code", claude_event(repo, [("user", RULE)])).out)


@pytest.mark.parametrize("fields", [{"source": "startup"}, {"agent_id": "a1"}, {"cursor_version": "2.0"}])
def test_only_the_main_agents_compaction_in_claude_code_itself_restores(hook, repo, fields):
    assert hook("inject claude-code", claude_event(repo, [("user", RULE)], **fields)).out == ""


def test_of_two_installed_copies_one_answers_each_time(hook, repo):
    event = claude_event(repo, [("user", RULE)])
    for copies in (["", "--project"], ["--project", ""]):
        assert sum(RULE in hook(f"inject claude-code {copy}", event).out for copy in copies) == 1


def copilot(kind, **data):
    return {"type": kind, "data": data}


def test_copilot_gets_each_finished_compaction_once_and_other_sessions_nothing(hook, home, repo):
    prompts = ["one", "two", "three", RULE, *(f"step {number}" for number in range(20))]
    log = write_lines(repo / "events.jsonl", [copilot("user.message", content=text) for text in prompts])

    def deliver(session="s1"):
        return hook("deliver copilot-cli", {"sessionId": session}).out

    for success in (True, False, True):
        hook("mark copilot-cli", {"sessionId": "s1", "transcriptPath": str(log)})
        assert deliver() == ""
        write_lines(log, [copilot("session.compaction_complete", success=success, summaryContent="Work.")], "a")
        assert deliver("S1") == deliver("") == ""
        answer = deliver()
        assert (RULE in answer, "step 19" in answer, deliver()) == (success, False, "")
    assert hook("steer claude-code", {"session_id": "s1", "transcript_path": str(log)}).out == ""


def test_cursor_gets_it_with_the_tool_result_after_a_marker(hook, repo):
    prompt = {"role": "user", "message": {"content": [{"type": "text", "text": f"<user_query>{RULE}</user_query>"}]}}
    path = write_lines(repo / "c1.jsonl", [prompt])
    event = {"conversation_id": "c1", "transcript_path": str(path), "workspace_roots": [str(repo)]}
    assert hook("deliver cursor", event).out == hook("mark cursor", event).out == ""
    assert RULE in json.loads(hook("deliver cursor", event).out)["additional_context"]
    assert hook("deliver cursor", event).out == ""


def gemini_compression(serial, removed):
    return [
        {"$set": {"sessionId": "s1"}},
        {"id": f"s{serial}", "type": "user", "content": [{"text": "<state_snapshot>Work.</state_snapshot>"}]},
        {"id": f"a{serial}", "type": "gemini", "content": [{"text": "Got it. Thanks for the additional context!"}]},
        {"$patch": {"removeIds": removed}},
    ]


def test_gemini_gets_it_in_every_request_and_anew_after_an_identical_summary(hook, home, repo):
    secret = "ghp_" + "a1B2" * 9
    start = [{"sessionId": "s1", "projectHash": "p"}, {"id": "1", "type": "user", "content": f"{RULE} Use {secret}"}]
    path = write_lines(repo / "chat.jsonl", start + gemini_compression(1, ["1"]))
    messages = [
        {"role": "user", "content": "<state_snapshot>Work.</state_snapshot>"},
        {"role": "model", "content": "x"},
    ]

    def rewritten(given):
        event = {"session_id": "s1", "transcript_path": str(path), "llm_request": {"messages": given}}
        answer = hook("rewrite gemini-cli", event).out
        return json.loads(answer)["hookSpecificOutput"]["llm_request"]["messages"] if answer else given

    first = rewritten(messages)
    assert (first[0]["content"].count(RULE), first[1:]) == (1, messages[1:])
    assert rewritten(messages) == rewritten(first) == first
    write_lines(
        path, [{"id": "2", "type": "user", "content": "Use pnpm."}, *gemini_compression(2, ["s1", "a1", "2"])], "a"
    )
    assert "\n\n[user]\nUse pnpm.\n" in rewritten(messages)[0]["content"]
    for file in filter(os.path.isfile, home.rglob("*")):
        assert (has_mode(file, 0o600), secret in file.read_text()) == (True, False)


def aider_run(repo, minute, prompt):
    with (repo / ".aider.chat.history.md").open("a") as history:
        history.write(f"\n# aider chat started at 2026-01-05 10:{minute}:00\n\n#### {prompt}  \n\nDone.\n")


@pytest.mark.skipif(os.name == "nt", reason="Aider has no route on Windows")
def test_aiders_file_holds_only_the_running_sessions_words(hook, repo, last):
    path = repo / ".aider.outlast.md"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE, text=True) as first:
        hook(f"reset aider {first.pid}")
        aider_run(repo, 10, RULE)
        hook(f"refresh aider {first.pid}")
        assert (RULE in path.read_text(), path.stat().st_mode & 0o777) == (True, 0o600)
        hook(f"reset aider {os.getpid()}")
        assert path.read_text() == NOTHING_YET
        aider_run(repo, 11, "Use pnpm.")
        hook(f"refresh aider {first.pid}")
        first.communicate("\n")
    hook(f"refresh aider {os.getpid()}")
    assert (path.read_text(), "two sessions" in last("aider")["detail"]) == (NOTHING_YET, True)
    hook(f"reset aider {os.getpid()}")
    aider_run(repo, 12, "Keep it small.")
    hook(f"refresh aider {os.getpid()}")
    assert path.read_text().startswith(OPENING)
    assert [words in path.read_text() for words in (RULE, "Use pnpm.", "Keep it small.")] == [False, False, True]


def test_aiders_file_is_not_filled_from_an_old_history_or_written_through_a_link(hook, home, repo):
    aider_run(repo, 10, RULE)
    os.utime(repo / ".aider.chat.history.md", (0, 0))
    hook("refresh aider")
    path = repo / ".aider.outlast.md"
    assert path.read_text() == NOTHING_YET
    path.unlink()
    path.symlink_to(write_files(home, {".profile": "mine"}) / ".profile")
    hook("reset aider")
    assert path.read_text() == "mine"
