"""OpenCode 2, Pi, Copilot in VS Code, Kimi Code and Mistral Vibe, as the real harnesses stored them."""

import contextlib
import json
import shutil

import pytest

from outlast.audit.compactions import audit
from outlast.base.errors import OutlastError
from outlast.transcripts.events import Boundary, Instructions, Message, ToolCall, ToolResult
from outlast.transcripts.reading import open_transcript
from tests.transcripts.samples import RECORDED, events, opencode_store, records, triggers, typed, write_records

PI = RECORDED / "pi/twice.jsonl"
VS_CODE = RECORDED / "copilot-vscode/twice.jsonl"
KIMI = RECORDED / "kimi-code/twice.jsonl"
VIBE = RECORDED / "mistral-vibe/twice/meta.json"
MESSAGES = json.loads((RECORDED / "opencode/version2-messages.json").read_bytes())


@pytest.fixture
def upgraded_store(tmp_path):
    with contextlib.closing(opencode_store(tmp_path / "opencode.db")) as store:
        store.executescript("""
            CREATE TABLE session_v2 (id, title, version, directory, time_created, time_updated, parent_id, revert);
            CREATE TABLE session_message (id, session_id, type, seq, data);
            INSERT INTO session_v2 VALUES ('two', 'Refunds', '2.2.5', '/srv/demo/repo', 1, 2000000000000, NULL, NULL);
        """)
        for number, message in enumerate(MESSAGES):
            data = json.dumps({key: value for key, value in message.items() if key not in ("id", "type")})
            store.execute(
                "INSERT INTO session_message VALUES (?, 'two', ?, ?, ?)", (message["id"], message["type"], number, data)
            )
    return tmp_path / "opencode.db"


@pytest.fixture(params=["opencode", PI])
def recording(request):
    return request.getfixturevalue("upgraded_store") if request.param == "opencode" else request.param


def test_the_rules_before_the_tail_are_lost_and_those_in_it_kept(recording):
    first = audit(open_transcript(recording).events())[0]
    assert {item.text: judgement.verdict for item, judgement in first.findings if item.is_rule} == {
        "keep the café's prices in cents.": "dropped",
        "Never push to main.": "dropped",
        "Do not use an ORM.": "kept",
        "Always run the linter before you finish.": "kept",
    }
    retained = [event.text for event in events(recording, Boundary)[0].retained if event.role == "user"]
    assert retained == ["Describe part 5.", "Always run the linter before you finish."]


@pytest.mark.parametrize("recording", ["opencode", PI, KIMI, VIBE], indirect=True)
def test_tools_have_their_kinds_and_outcomes(recording):
    failed = {result.id: result.failed for result in events(recording, ToolResult)}
    assert [(call.kind, call.command or call.path, failed[call.id]) for call in events(recording, ToolCall)][1:6] == [
        ("read", "/srv/demo/repo/db/x.sql", False),
        ("shell", "echo built", False),
        ("edit", "/srv/demo/repo/db/x.sql", False),
        ("edit", "/srv/demo/repo/notes.md", False),
        ("shell", "false", True),
    ]


def test_an_upgraded_opencode_store_has_the_sessions_of_both_versions(upgraded_store):
    (newer, _), (older, _) = open_transcript(upgraded_store).siblings()
    assert (newer, open_transcript(upgraded_store, older).session.version) == ("two", "1.19.5")
    assert triggers(upgraded_store) == ["manual", "auto"]
    assert [(loaded.kind, loaded.name, loaded.path) for loaded in events(upgraded_store, Instructions)] == [
        ("skill", "deploy", "/srv/demo/repo/.agents/skills/deploy/SKILL.md"),
        ("file", "", "/srv/demo/repo/db/AGENTS.md"),
    ]


def test_an_export_of_opencode_2_reads_like_its_store(upgraded_store, tmp_path):
    export = tmp_path / "export.json"
    info = {"id": "two", "location": {"directory": "/srv/demo/repo"}}
    export.write_text(json.dumps({"info": info, "messages": MESSAGES}, indent=2))
    assert (events(export), open_transcript(export).session.cwd) == (events(upgraded_store), "/srv/demo/repo")


def test_pi_follows_only_the_branch_of_its_last_entry(tmp_path):
    listed = records(PI)
    first_reply = next(entry for entry in listed if entry.get("message", {}).get("role") == "assistant")
    skill = '<skill name="deploy" location="/skills/deploy/SKILL.md">\nTag first.\n</skill>\n\nShip it.'
    branch = {
        "type": "message",
        "id": "b1",
        "parentId": first_reply["id"],
        "message": {"role": "user", "content": skill},
    }
    path = write_records(tmp_path / "session.jsonl", [*listed, branch])
    assert (typed(path), triggers(path)) == ([typed(PI)[0], "Ship it."], [])
    assert [(loaded.path, loaded.text, loaded.timing) for loaded in events(path, Instructions)] == [
        ("/srv/demo/repo/AGENTS.md", "Use pnpm, not npm.", "start"),
        ("/skills/deploy/SKILL.md", "Tag first.", "demand"),
    ]


def test_in_vs_code_only_the_summary_outlasts_a_compaction():
    assert open_transcript(VS_CODE).session.cwd == "/srv/demo/repo"
    assert [(each.trigger, each.summary, each.retained) for each in events(VS_CODE, Boundary)] == [
        ("manual", "Understood.", ()),
        ("manual", "The user wants a refunds table. No ORM is to be used.", ()),
    ]
    assert typed(VS_CODE)[-3:] == ["Carry on.", "Thanks. Now add an index.", "Go on."]
    assert [call.kind for call in events(VS_CODE, ToolCall)] == ["read", "read", "read", "edit"]
    assert events(VS_CODE, ToolResult)[1].text == "select 1;\n"


def test_a_prompt_that_was_edited_in_vs_code_replaces_what_followed_it(tmp_path):
    again = {"kind": 2, "k": ["requests"], "i": 1, "v": [{"message": {"text": "Stop."}, "response": [{"value": "Ok"}]}]}
    path = write_records(tmp_path / "chat.jsonl", [*records(VS_CODE), again, {"kind": 1, "k": ["requests", 7, "x"]}])
    transcript = open_transcript(path)
    assert [event.text for event in transcript.events() if isinstance(event, Message)][1:] == ["End-1.", "Stop.", "Ok"]
    assert transcript.skipped_lines == 1


def test_vs_code_chats_are_listed_and_their_copies_are_not_taken_for_a_clean_audit(outlast, home, tmp_path):
    write_records(home / ".config/Code/User/workspaceStorage/a/chatSessions/b.jsonl", records(VS_CODE))
    (session,) = json.loads(outlast("list", "--format", "json").out)["sessions"]
    assert (session["harness"], session["compactions"]) == ("copilot-vscode", 2)
    copy = write_records(tmp_path / "b.jsonl", [{"type": "session.start", "data": {"vscodeVersion": "1.139.1"}}])
    assert outlast("audit-compact", copy, "--fail-on-drop").code == 2


def loaded(path):
    return [(each.name or each.path, each.text, each.timing) for each in events(path, Instructions)]


def test_kimi_keeps_the_prompts_that_it_counts_but_not_one_that_it_cut():
    first, second = ([event.text for event in boundary.retained] for boundary in events(KIMI, Boundary))
    assert (first, second, typed(KIMI)[6][:16]) == (typed(KIMI)[:4], typed(KIMI)[:6], "Here is the log:")
    assert loaded(KIMI) == [
        ("/srv/demo/repo/AGENTS.md", "Use pnpm, not npm.", "start"),
        ("deploy", "Always tag before deploying.", "demand"),
    ]
    assert [todo.text for call in events(KIMI, ToolCall) for todo in call.todos] == ["Add index"]


@pytest.mark.parametrize(
    ("change", "left"),
    [({"type": "context.undo", "count": count}, left) for count, left in ((1, 8), (2, 7), (3, 9))]
    + [({"type": "context.clear"}, 0)],
)
def test_kimi_takes_back_prompts_but_not_across_a_compaction(tmp_path, change, left):
    assert typed(write_records(tmp_path / "wire.jsonl", [*records(KIMI), change])) == typed(KIMI)[:left]


def test_vibe_has_every_prompt_with_its_journal_but_only_the_last_summary():
    assert typed(VIBE) == typed(KIMI)
    assert [(each.summary, each.unreadable) for each in events(VIBE, Boundary)] == [
        ("", "missing"),
        ("The user wants a refunds table. No ORM is to be used.", ""),
    ]
    assert loaded(VIBE) == [
        ("deploy", "Always tag before deploying.", "demand"),
        ("/srv/demo/repo/db/AGENTS.md", "Never edit an applied migration.", "demand"),
    ]


@pytest.mark.parametrize("content", [None, b"[{"])
@pytest.mark.parametrize("pattern", ["CURRENT", "chunks/ad*", "generations/*/manifest.json"])
def test_a_vibe_session_with_a_part_missing_or_damaged_names_the_part(tmp_path, pattern, content):
    (part,) = shutil.copytree(VIBE.parent, tmp_path / "session").glob(pattern)
    part.write_bytes(content) if content else part.unlink()
    with pytest.raises(OutlastError, match=part.name):
        events(tmp_path / "session/meta.json")


def test_sessions_of_kimi_and_vibe_are_listed_without_subagents(outlast, home):
    agents = home / ".kimi-code/sessions/wd/session_a/agents"
    write_records(agents / "main/wire.jsonl", records(KIMI))
    write_records(agents / "agent-0/wire.jsonl", [record | {"agentId": "agent-0"} for record in records(KIMI)])
    shutil.copytree(VIBE.parent, home / ".vibe/logs/session/unified/b")
    sessions = json.loads(outlast("list", "--format", "json").out)["sessions"]
    found = sorted((session["harness"], session["id"][:9], session["compactions"]) for session in sessions)
    assert found == [("kimi-code", "session_a", 2), ("mistral-vibe", "79da7d31-", 2)]
