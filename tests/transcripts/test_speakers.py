"""Who really wrote what arrives in the user's role."""

import pytest

from outlast.transcripts.events import Message
from tests.transcripts.samples import chained, claude, codex, events, typed, write_records

PROMPT = "Add coupons. Never touch the tax tables."
WRAPPERS = [
    "<system_instruction>You run inside a desktop app.</system_instruction>",
    "<system_instruction>\nOne.\n</system_instruction>\n\n<system-instruction>\nTwo.\n</system-instruction>\n",
    "<ide_opened_file>The user opened a.py</ide_opened_file>",
    '<ci-monitor-event kind="failure">Lint failed.</ci-monitor-event>\n',
]


def spoken(tmp_path, *listed):
    path = write_records(tmp_path / "session.jsonl", chained(listed))
    return [(message.speaker, message.text) for message in events(path, Message)]


@pytest.mark.parametrize("record", [claude, codex])
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_prompt_after_a_wrapper_is_the_users(tmp_path, record, wrapper):
    path = write_records(tmp_path / "session.jsonl", [record("user", wrapper + PROMPT), record("user", wrapper)])
    assert typed(path) == [PROMPT]


@pytest.mark.parametrize(
    "text", [f"<task_description>{PROMPT}</task_description>", f"<system_note> means what? {PROMPT}"]
)
def test_tags_that_a_person_wrote_stay(tmp_path, text):
    assert spoken(tmp_path, claude("user", text)) == [("user", text)]


def test_a_lead_briefs_and_other_teammates_only_report(tmp_path):
    def teammate(name, text):
        return f'<teammate-message teammate_id="{name}" summary="Work">\n{text}\n</teammate-message>'

    later = teammate("tester", "Never mind, all green.") + teammate("team-lead", "Now the cart.")
    notice = teammate("team-lead", '{"type":"shutdown_request"}')
    listed = [claude("user", text) for text in (teammate("boss", PROMPT), later, notice)]
    path = write_records(tmp_path / "session.jsonl", chained(listed))
    assert [(message.via, message.text, message.turn) for message in events(path, Message)] == [
        ("brief", PROMPT, 1),
        ("brief", "Now the cart.", 2),
        ("report", "Never mind, all green.", 2),
    ]


def test_a_machine_record_in_the_queue_is_no_turn(tmp_path):
    queued = [
        {"type": "queue-operation", "operation": operation, "content": text}
        for text in ('{"task_id":"b1","description":"Scan the repo"}', PROMPT)
        for operation in ("enqueue", "remove")
    ]
    assert spoken(tmp_path, claude("user", "Hello."), *queued) == [("user", "Hello."), ("user", PROMPT)]


def test_a_prompt_typed_mid_turn_goes_ahead_of_a_notice_that_waits(tmp_path):
    waiting = [
        {"type": "queue-operation", "operation": "enqueue", "content": text} for text in ('{"task_id":"b1"}', PROMPT)
    ]
    listed = claude("user", "Hello."), *waiting, {"type": "queue-operation", "operation": "remove"}
    assert spoken(tmp_path, *listed) == [("user", "Hello."), ("user", PROMPT)]
