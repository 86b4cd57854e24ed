"""Rules that an agent wrote: in a plan, which Claude Code puts back from a file, and in a teammate's report."""

import json

import pytest

from outlast.audit.compactions import audit
from outlast.audit.detect.messages import message_items
from outlast.transcripts.events import Message
from outlast.transcripts.reading import open_transcript
from tests.audit.sessions import compaction, conversation, record, summary, write_transcript

RULE = "Do not touch the tax tables."
PLAN = f"# Coupons\n- {RULE}"
PASTED = record("user", f"Implement the following plan:\n\n{PLAN}")
APPROVED = PASTED | {"planContent": PLAN}


def edit(name, path="/home/u/.claude/plans/calm-frog.md", **given):
    return record("assistant", [{"type": "tool_use", "id": "t", "name": name, "input": {"file_path": path, **given}}])


def approval(plan):
    text = f"User has approved your plan.\n## Approved Plan:\n{plan}"
    return record("user", [{"type": "tool_result", "tool_use_id": "p", "content": text}])


@pytest.mark.parametrize(
    ("records", "version", "verdict"),
    [
        ([APPROVED], "2.1.45", "kept"),
        ([approval(PLAN)], "2.1.45", "kept"),
        ([APPROVED, edit("Write", "/shop/notes.md", content="Refunds")], "2.1.45", "kept"),
        ([APPROVED, edit("Edit", old_string="Coupons", new_string="Vouchers")], "2.1.45", "kept"),
        ([APPROVED, edit("Edit", old_string=RULE, new_string="")], "2.1.45", "dropped"),
        ([APPROVED, edit("Write", content="# Refunds")], "2.1.45", "dropped"),
        ([APPROVED, approval("# Refunds")], "2.1.45", "dropped"),
        ([PASTED], "2.1.45", "dropped"),
        ([APPROVED], "2.1.358", "dropped"),  # This release would have recorded the plan's return.
    ],
)
def test_an_early_release_puts_back_what_the_plan_file_then_holds(tmp_path, records, version, verdict):
    listed = (each | {"slug": "calm-frog", "version": version} for each in (*records, *compaction("Work goes on.")))
    (audited,) = audit(open_transcript(write_transcript(tmp_path / "session.jsonl", *listed)).events())
    assert [judgement.verdict for item, judgement in audited.findings if item.text == RULE] == [verdict]


def test_a_plan_sets_rules_under_a_heading_and_by_what_it_leaves_alone():
    plan = """## Important
- Work through the tasks one by one
- Fixtures live in tests/data
## Steps
1. Add a column to the invoices table.
2. Run the tests.
No schema changes elsewhere.
## Out of scope
The PDF layout and its fonts.
## Files
| export.py | must be split |"""
    assert {item.text: item.confidence for item in message_items(plan, "plan") if item.kind == "constraint"} == {
        "Work through the tasks one by one": "firm",
        "Fixtures live in tests/data": "possible",
        "No schema changes elsewhere.": "possible",
        "The PDF layout and its fonts.": "possible",
    }


@pytest.mark.parametrize(
    "limit",
    [
        "Scope is limited to the CLI.",
        "The public API does not change.",
        "Use the existing tokens.",
        "Work on a branch.",
    ],
)
def test_a_limit_in_a_plan_needs_no_ban(limit):
    assert [item.text for item in message_items(f"Add a column.\n{limit}", "plan") if item.kind == "constraint"] == [
        limit
    ]


def test_only_an_order_counts_in_a_teammates_report_and_it_is_never_firm():
    report = Message("user", f"The cache must be warm. I tried a trigger and it did not work. {RULE}", 0, "report")
    (audited,) = audit(conversation("Hello.", report, summary("Work goes on.")))
    assert [(item.text, item.speaker, item.confidence) for item, _ in audited.findings] == [(RULE, "lead", "possible")]


def test_another_sessions_message_is_a_report(tmp_path):
    sent = record("user", f'<agent-message from="reviewer">\n{RULE}\n</agent-message>')
    events = open_transcript(write_transcript(tmp_path / "session.jsonl", record("user", "Hello."), sent)).events()
    assert [(event.via, event.text) for event in events] == [("text", "Hello."), ("report", RULE)]


def test_the_log_that_codex_gives_its_reviewer_of_approvals_is_no_brief(tmp_path):
    def messages(subagent):
        said = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": RULE}]}
        meta = {"type": "session_meta", "payload": {"id": "a", "source": {"subagent": subagent}}}
        path = tmp_path / "rollout.jsonl"
        path.write_text(f"{json.dumps(meta)}\n{json.dumps({'type': 'response_item', 'payload': said})}\n")
        return [event.via for event in open_transcript(path).events()]

    assert (messages("review"), messages({"other": "guardian"})) == (["brief"], [])
