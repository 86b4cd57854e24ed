from outlast.carry.handover.handoff import failed_handoff, read_handoff
from outlast.transcripts.reading import open_transcript
from tests.carry.sessions import under
from tests.support import valid_document

KEYS = ["format", "format_version", "session_id", "ended_at", "transcript", "goal"]
LISTS = ["unfinished_tasks", "key_decisions", "follow_ups"]
NAMES = [f"b{first}{second}x" for first in "acdeghikmou" for second in "acdeghikmou"]


def handoff(session):
    return read_handoff(open_transcript(session.path))


def test_the_document_has_the_keys_of_session_handover_in_order(worked):
    worked.tool("TodoWrite", {"todos": [{"content": "Write the migration", "status": "pending"}]}).agent("Planned.")
    document = valid_document(handoff(worked).to_json())
    assert list(document) == [*KEYS, *LISTS, "turns_scanned"]
    assert document["unfinished_tasks"] == [{"kind": "todo", "text": "Write the migration", "turn": 6}]
    assert document["follow_ups"][0] == {"kind": "rule", "text": "Never push to main.", "turn": 1}
    assert "plain column" in document["key_decisions"][0]["text"]
    assert document["turns_scanned"] == 7


def test_markdown_has_the_headings_of_session_handover(worked):
    text = handoff(worked).to_markdown()
    titles = [line.lstrip("# ") for line in text.splitlines() if line.startswith("#")]
    assert titles == ["Session Handoff", "Goal", "Unfinished tasks", "Key decisions", "Follow-ups & constraints"]
    assert "**[rule]** (turn 1) Never push to main." in under(text, "Follow-ups & constraints")


def test_limits_hold_and_keep_the_first_and_last_rule(session):
    session.user("Rewrite the importer " + "and so on " * 100)
    for name in NAMES:
        session.user(f"Never edit the {name} table.").agent("Fine.")
    document = valid_document(handoff(session).to_json())
    rules = [item["text"] for item in document["follow_ups"]]
    assert (len(rules), rules[0], rules[-1]) == (25, "Never edit the baax table.", "Never edit the buux table.")
    assert document["turns_scanned"] == 200


def test_a_window_that_is_set_bounds_the_rules_too(worked, monkeypatch):
    monkeypatch.setenv("SESSION_HANDOVER_SESSIONEND_WINDOW", "4")
    found = handoff(worked)
    assert ([rule.turn for rule in found.follow_ups], found.turns_scanned) == ([3], 4)
    monkeypatch.setenv("SESSION_HANDOVER_SESSIONEND_WINDOW", "many")
    assert handoff(worked).turns_scanned == 6


def test_a_failure_is_a_note_and_does_not_read_as_nothing_to_do():
    failed = failed_handoff("abc", "x.jsonl", "x.jsonl: permission denied")
    assert valid_document(failed.to_json())["note"] == "x.jsonl: permission denied"
    assert "None found" not in failed.to_markdown()
