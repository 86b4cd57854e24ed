import json
import os
import shutil

import pytest

from outlast.base.errors import OutlastError
from outlast.transcripts.events import Boundary, HookContext, Message, Todo, ToolCall, ToolResult
from outlast.transcripts.reading import open_transcript
from outlast.transcripts.retention import retained_messages
from tests.transcripts.samples import RECORDED, codex, events, opencode_store, records, triggers, typed, write_records

CHECKPOINT = codex("assistant", "**CONTEXT CHECKPOINT** Use uv.")
HANDOFF = codex("user", "Another language model started to solve this problem.\nUse uv.")
ENCRYPTED = {"type": "response_item", "payload": {"type": "compaction", "encrypted_content": "x"}}
COMPACTED = {"type": "compacted", "payload": {"message": "Use uv."}}


@pytest.fixture
def session(tmp_path):
    return lambda *listed: write_records(tmp_path / "session.jsonl", listed)


@pytest.mark.parametrize(
    "shapes",
    [[CHECKPOINT], [HANDOFF], [ENCRYPTED], [CHECKPOINT, HANDOFF], [CHECKPOINT, COMPACTED], [COMPACTED, HANDOFF]],
)
def test_each_older_codex_shape_is_one_boundary(session, shapes):
    path = session(codex("user", "Hi."), codex("user", "/compact"), *shapes, codex("user", "Go on."))
    (boundary,) = events(path, Boundary)
    assert boundary.summary.endswith("Use uv.") != bool(boundary.unreadable)
    assert [message.text for message in events(path, Message)] == ["Hi.", "Go on."]


def test_a_newer_codex_may_quote_the_older_shapes(session):
    assert triggers(session({"type": "event_msg", "payload": {"type": "task_started"}}, HANDOFF, CHECKPOINT)) == []


def test_codex_turns_that_were_rolled_back_are_not_live(session):
    def back(turns):
        return {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": turns}}

    injected = codex("user", "<turn_aborted>")
    path = session(
        *(codex("user", text) for text in "ABC"), back(1), codex("user", "D"), injected, back(2), codex("user", "E")
    )
    assert typed(path) == ["A", "E"]


def test_the_earliest_codex_format(session):
    path = session({"id": "abc", "instructions": ""}, {"record_type": "state"}, codex("user", "Hi.")["payload"])
    assert (open_transcript(path).session.id, typed(path)) == ("abc", ["Hi."])


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ({"name": "shell", "arguments": '{"command":["bash","-lc","make test"]}'}, ("shell", (), "make test", ())),
        ({"name": "exec", "input": 'tools.exec_command({cmd:"echo \\"a\\""})'}, ("shell", (), 'echo "a"', ())),
        ({"name": "exec_command", "arguments": '{"cmd":"cat \'a b\'"}'}, ("read", ("a b",), "cat 'a b'", ())),
        ({"name": "exec_command", "arguments": '{"cmd":"cat a > b"}'}, ("shell", (), "cat a > b", ())),
        ({"name": "apply_patch", "input": "*** Add File: a\n+1\n*** Update File: b\n"}, ("edit", ("a", "b"), "", ())),
        ({"name": "update_plan", "arguments": '{"plan":[{"step":"A"}]}'}, ("todo", (), "", (Todo("A", "pending"),))),
    ],
)
def test_codex_tools(session, item, expected):
    (call,) = events(session({"type": "response_item", "payload": {"type": "function_call", **item}}), ToolCall)
    assert (call.kind, call.paths, call.command, call.todos) == expected


def test_codex_keeps_a_commands_output_though_a_read_had_the_same_id(session):
    def ran(command):
        call = {"type": "function_call", "call_id": "0", "name": "exec_command", "arguments": f'{{"cmd":"{command}"}}'}
        output = {"type": "function_call_output", "call_id": "0", "output": f"from {command}"}
        return [{"timestamp": "t", "type": "response_item", "payload": item} for item in (call, output)]

    results = events(session(*ran("cat a"), *ran("make")), ToolResult, file_output=False)
    assert [result.text for result in results] == ["from make"]


def prompts(*sizes):
    return [Message("user", "é" * size, turn) for turn, size in enumerate(sizes, 1)]


@pytest.mark.parametrize(
    ("harness", "sizes", "turns"),
    [
        ("copilot-cli", [10] * 20, [*range(1, 21)]),
        ("copilot-cli", [10] * 21, [1, 2, 3, *range(6, 22)]),
        ("copilot-cli", [10, 6000, 10, 24_000, 10], [1, 5]),
        ("codex-cli", [10, 20_000, 20_000], [2, 3]),
        ("claude-code", [10], []),
    ],
)
def test_which_prompts_are_sure_to_stay(harness, sizes, turns):
    assert [message.turn for message in retained_messages(harness, prompts(*sizes))] == turns


def test_copilot_subagents_and_failed_compactions_leave_no_trace(session):
    path = session(
        {"type": "user.message", "data": {"content": "Hi."}},
        {"type": "user.message", "data": {"content": "A brief."}, "agentId": "a"},
        {"type": "session.compaction_complete", "data": {"success": True, "summaryContent": "A."}, "agentId": "a"},
        {"type": "session.compaction_complete", "data": {"success": False}},
    )
    assert events(path) == [Message("user", "Hi.", 1)]


def test_copilot_hook_context_and_answers(session):
    path = session(
        {"type": "hook.end", "data": {"hookType": "sessionStart", "output": {"additionalContext": "Use uv."}}},
        {
            "type": "tool.execution_start",
            "data": {"toolCallId": "c", "toolName": "ask_user", "arguments": {"question": "Port?"}},
        },
        {"type": "tool.execution_complete", "data": {"toolCallId": "c", "result": {"content": "User responded: 6543"}}},
    )
    assert events(path, (HookContext, Message)) == [
        HookContext("sessionStart", "Use uv.", 0),
        Message("user", "6543", 1, "answer", "Port?"),
    ]


def test_gemini_rewinds_reach_the_original_of_a_copied_tail(session):
    listed = records(RECORDED / "gemini-cli/resumed.jsonl")
    end = next(number for number, record in enumerate(listed) if "$patch" in record) + 1
    copy = next(record for record in reversed(listed[:end]) if record.get("type") == "user")
    path = session(*listed[:end], {"$rewindTo": copy["id"]})
    (boundary,) = events(path, Boundary)
    assert typed(path)[-1] == "Explain part 2."
    assert "Explain part 3." not in boundary.texts()


def test_gemini_history_set_again_on_resume_is_no_compaction(session):
    history = [
        {"id": "s", "type": "user", "content": "<state_snapshot>A</state_snapshot>"},
        {"id": "a", "type": "gemini", "content": "Got it. Thanks for the additional context!"},
        {"id": "t", "type": "user", "content": "Hi."},
    ]
    rewrite = [{"$set": {"sessionId": "x"}}, {"$set": {"messages": history}}]
    path = session({"sessionId": "x", "projectHash": "h"}, {**history[2], "id": "u"}, *rewrite, *rewrite)
    assert (len(triggers(path)), typed(path)) == (1, ["Hi."])


@pytest.mark.parametrize("indent", [None, 2])
def test_an_older_gemini_chat_reads_but_cannot_be_audited(tmp_path, indent):
    chat = {"sessionId": "x", "projectHash": "h", "messages": [{"id": "1", "type": "user", "content": "Hi."}]}
    (path := tmp_path / "chat.json").write_text(json.dumps(chat, indent=indent))
    assert typed(path) == ["Hi."]
    assert "record no compaction" in open_transcript(path).unauditable


def test_opencode_is_read_live_copied_and_closed_without_a_change(tmp_path):
    expected = events(RECORDED / "opencode/twice.json")
    live, copy = tmp_path / ("live #1" if os.name == "nt" else "live #1?"), tmp_path / "copy"
    store = opencode_store(live / "opencode.db")
    shutil.copytree(live, copy, ignore=shutil.ignore_patterns("*-shm"))
    assert events(live / "opencode.db") == events(copy / "opencode.db") == expected
    store.close()
    assert events(live / "opencode.db") == expected
    assert [len(list(folder.iterdir())) for folder in (live, copy)] == [1, 2]


def test_opencode_undone_messages_and_failed_summaries_are_not_live(tmp_path):
    store = opencode_store(path := tmp_path / "opencode.db")
    store.execute("UPDATE message SET data = json_set(data, '$.error', 'x') WHERE data ->> 'mode' = 'compaction'")
    assert triggers(path) == []
    (second,) = store.execute("SELECT id FROM message WHERE data ->> 'role' = 'user' LIMIT 1 OFFSET 1").fetchone()
    store.execute("UPDATE session SET revert = ?", (json.dumps({"messageID": second}),))
    assert len(typed(path)) == 1
    store.execute("DROP TABLE part")
    with pytest.raises(OutlastError, match=r"opencode\.db: not a readable OpenCode store"):
        events(path)
    store.close()


def test_a_broken_cline_compaction_file_is_an_error(tmp_path):
    shutil.copytree(RECORDED / "cline", tmp_path / "cline")
    (tmp_path / "cline/basic.compaction.json").write_text('{"messages": [')
    with pytest.raises(OutlastError, match=r"basic\.compaction\.json"):
        events(tmp_path / "cline/basic.messages.json")


def test_aider_sessions_and_headings(tmp_path):
    (path := tmp_path / "history.md").write_text(
        "# aider chat started at 2026-01-01 10:00:00\n\n#### Old.  \n\n"
        "# aider chat started at 2026-01-02 10:00:00\n\n#### /ask One,  \n#### two.  \n\n#### Heading\n> Quote\n\n"
        "> Applied edit to a.py  \n\n#### /tokens  \n"
    )
    assert events(path) == [
        Message("user", "One,\ntwo.", 1),
        Message("assistant", "#### Heading\n> Quote", 2),
        ToolCall("", "edit", "edit", 2, ("a.py",)),
    ]
    assert list(open_transcript(path, "aider-20260101-100000").events()) == [Message("user", "Old.", 1)]


def test_cursor(tmp_path):
    def said(role, text):
        return {"role": role, "message": {"content": [{"type": "text", "text": text}]}}

    listed = [
        said("user", "<user_info>x</user_info>"),
        said("user", "<a/><user_query>\nHi.\n</user_query>"),
        said("assistant", "Yes."),
        {"type": "turn_ended"},
    ]
    transcript = open_transcript(write_records(tmp_path / "srv-my-shop/agent-transcripts/c1/c1.jsonl", listed))
    assert list(transcript.events()) == [Message("user", "Hi.", 1), Message("assistant", "Yes.", 2)]
    assert transcript.unauditable
    assert (transcript.started_in("/srv/my_shop"), transcript.started_in("/srv/my")) == (True, False)
