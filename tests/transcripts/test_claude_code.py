import pytest

from outlast.transcripts.events import Boundary, HookContext, Instructions, Message, Todo, ToolCall, ToolResult
from tests.transcripts.samples import chained, claude, events, triggers, typed, write_records

SUMMARY = claude(
    "user", "This session is being continued from a previous conversation.\nSummary:\nA.", isCompactSummary=True
)


@pytest.fixture
def session(tmp_path):
    return lambda *listed: write_records(tmp_path / "session.jsonl", chained(listed, sessionId="s"))


def boundary(**metadata):
    return {"type": "system", "subtype": "compact_boundary", "parentUuid": None, "compactMetadata": metadata}


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content}


def attached(kind, **more):
    return {"type": "attachment", "attachment": {"type": kind, **more}}


def result(text, details, **more):
    block = {"type": "tool_result", "content": text, **more, "tool_use_id": "t"}
    return claude("user", [block], toolUseResult=details)


def call(name, **given):
    return claude("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": given}])


def test_words_typed_mid_turn_count_once_and_withdrawn_ones_never(session):
    path = session(
        *(queue("enqueue", "Start."), queue("dequeue"), claude("user", "Start.")),
        *(queue("enqueue", "No new deps."), queue("remove")),
        *(queue("enqueue", "Withdrawn."), queue("popAll", "Withdrawn.")),
        *(queue("enqueue", "<task-notification>done</task-notification>"), queue("remove")),
        *(queue("enqueue", "Use uv."), queue("remove", "Use uv."), attached("queued_command", prompt="Use uv.")),
        *(queue("enqueue", "No tabs."), attached("queued_command", prompt="No tabs."), queue("remove", "No tabs.")),
        queue("enqueue", "Still waiting."),
    )
    assert typed(path) == ["Start.", "No new deps.", "Use uv.", "No tabs."]


def test_the_same_words_typed_mid_turn_twice_count_twice(session):
    assert typed(session(claude("user", "Go."), *[queue("enqueue", "Stop."), queue("remove")] * 2)) == [
        "Go.",
        "Stop.",
        "Stop.",
    ]


@pytest.mark.parametrize("tool_output", [True, False])
def test_words_inside_tool_results(tmp_path, tool_output):
    refusal = "The user doesn't want to proceed with this tool use. the user said:\nNever force-push."
    listed = [
        result(refusal, "Error", is_error=True),
        result("answered", {"questions": [], "answers": {"Which database?": "Postgres"}}),
        result("User has approved your plan.\n## Approved Plan:\nAdd a column.", {"plan": "Add a column."}),
        result(f"$ git log\n{refusal}", {"stdout": ""}),
    ]
    path = write_records(tmp_path / "s.jsonl", [{"uuid": "u", **record} for record in listed])
    assert events(path, Message, tool_output=tool_output) == [
        Message("user", "Never force-push.", 1, "refusal"),
        Message("user", "Postgres", 2, "answer", "Which database?"),
        Message("user", "Add a column.", 3, "plan"),
    ]


def test_only_the_users_own_words_are_theirs(session):
    blocks = ["<ide_opened_file>a.py</ide_opened_file>", "First.<system-reminder>Hush.</system-reminder>", "Second."]
    path = session(
        claude("user", [{"type": "text", "text": text} for text in blocks]),
        claude("user", "You are a reviewer.", isMeta=True),
        claude("user", "A task ended.", origin={"kind": "task-notification"}),
        claude("user", "A subagent's brief.", isSidechain=True),
        claude("user", "Implement the following plan:\n\nNever do it."),
        claude("user", "<command-name>/compact</command-name><command-args>keep it</command-args>"),
        claude("user", "<command-name>/fix</command-name><command-args>but not the API</command-args>"),
        claude("user", "[Request interrupted by user]"),
        claude("user", "/compact"),
        claude("user", "<div> is misaligned"),
    )
    assert typed(path) == ["First.\n\nSecond.", "/fix but not the API", "<div> is misaligned"]


def test_titles_and_micro_compactions_are_no_boundaries(session):
    title = {"type": "summary", "summary": "Title", "leafUuid": "u0"}
    assert triggers(session(claude("user", "Hi"), title, {"type": "system", "subtype": "microcompact_boundary"})) == []


def test_either_half_of_a_compaction_is_a_boundary(session):
    assert events(session(claude("user", "Hi"), boundary(trigger="auto")), Boundary) == [
        Boundary("auto", "", 1, unreadable="missing")
    ]
    assert events(session(claude("user", "Hi"), SUMMARY), Boundary) == [Boundary("unknown", "A.", 1)]


def test_a_rewind_past_an_earlier_rewind(session):
    path = session(
        *(claude("user", "Keep."), claude("assistant", "Yes."), claude("user", "Dead 1."), claude("assistant", "Yes.")),
        *(claude("user", "Dead 2."), claude("user", "Dead 3.", parentUuid="u3")),
        claude("user", "Live.", parentUuid="u1"),
    )
    assert typed(path) == ["Keep.", "Live."]


def test_a_rewind_to_the_first_prompt(session):
    again = claude("user", "Live.", parentUuid=None, promptId="b")
    assert typed(session(claude("user", "Dead.", promptId="a"), claude("assistant", "Yes."), again)) == ["Live."]


@pytest.mark.parametrize(
    ("metadata", "live"),
    [({"trigger": "manual"}, 1), ({"trigger": "auto"}, 2), ({"trigger": "manual", "messagesSummarized": 2}, 2)],
)
def test_a_compaction_straight_after_a_rewind(session, metadata, live):
    turns = (
        claude("user", "Keep."),
        claude("assistant", "Yes."),
        claude("user", "Later."),
        claude("assistant", "Yes."),
    )
    assert len(typed(session(*turns, {**boundary(**metadata), "logicalParentUuid": "u1"}, SUMMARY))) == live


def test_a_long_preserved_segment_is_retained(session):
    turns = [claude("user", f"Rule {number}.") for number in range(1000)]
    (found,) = events(
        session(*turns, boundary(preservedSegment={"headUuid": "u1", "tailUuid": "u900"}), SUMMARY), Boundary
    )
    assert [message.turn for message in found.retained] == list(range(2, 902))


@pytest.mark.parametrize("file_output", [True, False])
def test_a_preserved_segment_may_start_and_end_at_lines_that_give_no_event(session, file_output):
    def reply(block):
        return {"message": {"model": "m", "role": "assistant", "content": [block]}, "type": "assistant"}

    path = session(
        claude("user", "Go."),
        reply({"type": "thinking", "thinking": "Hm."}),
        reply({"type": "text", "text": "Reading."}),
        {"uuid": "", **result("x = 1", {"type": "text"})},
        claude("user", "Not kept."),
        boundary(preservedSegment={"headUuid": "u1", "tailUuid": "u3"}),
        SUMMARY,
    )
    (found,) = events(path, Boundary, file_output=file_output)
    assert found.retained == (Message("assistant", "Reading.", 2), ToolResult("t", False, "x = 1", 2))
    assert bool(events(path, ToolResult, file_output=file_output)) == file_output


def test_a_source_file_that_is_put_back_is_no_instruction(session):
    file = attached("file", filename="/a.py", content={"file": {"content": "x = 1"}})
    path = session(claude("user", "Hi"), boundary(), SUMMARY, file)
    assert events(path, (Instructions, ToolResult)) == [ToolResult("", False, "x = 1", 1)]


def test_hook_context(session):
    path = session(attached("hook_additional_context", hookEvent="SessionStart", content=["Use uv."]))
    assert events(path) == [HookContext("SessionStart", "Use uv.", 0)]


def test_task_tools_give_the_whole_list(session):
    path = session(
        call("TaskCreate", subject="A"),
        call("TaskCreate", subject="B"),
        call("TaskUpdate", taskId="1", status="completed"),
    )
    assert events(path, ToolCall)[-1].todos == (Todo("A", "completed"), Todo("B", "pending"))


def test_what_is_attached_before_the_summary_comes_after_the_boundary(session):
    restored = attached("hook_additional_context", hookEvent="SessionStart", content=["Use uv."])
    path = session(claude("user", "Hi"), boundary(trigger="auto"), restored, SUMMARY)
    assert [type(event) for event in events(path)] == [Message, Boundary, HookContext]


def test_a_subagents_progress_is_not_the_users_words(tmp_path):
    progress = {"isSidechain": False, "type": "progress", "data": {"message": claude("user", "Never do that.")}}
    quoting = claude("user", 'Why is it ,"type":"progress","data":{ here?')
    assert typed(write_records(tmp_path / "s.jsonl", chained([quoting, progress]))) == [quoting["message"]["content"]]
