import json
import os

import pytest

from outlast.carry.handover.page import handover_markdown
from outlast.transcripts.reading import open_transcript
from tests.carry.sessions import Session, under
from tests.support import SHARED, has_mode, needs_shared, valid_document, write_files

HEADINGS = [
    "# Session Handover",
    "## Goal",
    "## What happened",
    "### Timeline",
    "### Files touched",
    "### Uncommitted changes",
    "## Errors encountered",
    "## Open items",
    "## Next steps (for the receiving agent)",
]
KEY = "sk-ant-api03-" + "Ab1" * 20


def open_items(outlast):
    return [item["text"] for item in valid_document(outlast("make", "--format", "json").out)["open_items"]]


def test_the_page_has_the_headings_of_session_handover_and_is_private(outlast, worked, repo):
    write_files(repo, {"api.py": ""})
    worked.edit("api.py").edit("locked.py", output="Permission denied", failed=True)
    assert outlast("make", "--last", "--out", "H.md").out == "Wrote H.md (claude-code / abc123)\n"
    text = (repo / "H.md").read_text()
    assert [line for line in text.splitlines() if line in HEADINGS] == HEADINGS
    assert under(text, "Files touched") == "- `api.py`"
    assert under(text, "Uncommitted changes") == "- `api.py` (untracked)"
    assert "Permission denied" in under(text, "Errors encountered")
    assert "Never push to main." in under(text, "The user's constraints")
    assert has_mode("H.md", 0o600)


def test_the_hook_adds_its_heading(worked):
    text = handover_markdown(open_transcript(worked.path), durable_items=True)
    assert "Never push to main." in text.partition("\n## Durable items the next session must preserve\n")[2]


def test_the_default_session_is_this_projects(outlast, worked, home, tmp_path):
    other = Session(home, tmp_path / "other", "abd999").user("Paint the shed red.")
    os.utime(other.path, (2e9, 2e9))
    assert "abc123" in outlast("make").out
    assert "Paint the shed" in outlast("make", "--session", "abd").out


def test_an_ambiguous_prefix_is_refused_and_no_match_exits_1(outlast, home, repo):
    assert (outlast("make").code, outlast("make").err) == (1, "No sessions found.\n")
    for name in ("abc", "abd"):
        Session(home, repo, name).user("Hello there, world.")
    assert outlast("make", "--session", "ab").code == 2
    ran = outlast("make", "--session", "zz")
    assert (ran.code, ran.err) == (1, "No session matching 'zz'.\n")


def test_the_goal_is_not_the_injected_agents_md(outlast, repo):
    texts = [
        "# AGENTS.md instructions for /srv/x\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>",
        "hi",
        "Fix the login.",
    ]
    messages = [{"type": "message", "role": "user", "content": [{"type": "input_text", "text": t}]} for t in texts]
    records = [("session_meta", {"id": "r1"}), *(("response_item", message) for message in messages)]
    write_files(repo, {"r.jsonl": "".join(json.dumps({"type": t, "payload": p}) + "\n" for t, p in records)})
    assert outlast("make", "r.jsonl", "--out", "H.md").out == "Wrote H.md (codex / r1)\n"
    assert under((repo / "H.md").read_text(), "Goal").endswith("> Fix the login.")


@pytest.mark.parametrize("command", ["make", "make --format json", "ready --all", "ready --format json", "state"])
def test_secrets_and_escape_sequences_reach_no_output(outlast, session, repo, command):
    session.user(f"Always call the API with {KEY} \x1b[2J here.").agent(f"I suspect that `{KEY}` has expired.")
    session.tool("TodoWrite", {"todos": [{"content": f"Rotate {KEY}", "status": "in_progress"}]})
    session.run(f"{'A=1 ' * 18}K={KEY} pytest", f"Error: bad key {KEY}", failed=True)
    shown = outlast(*command.split()).out + "".join(path.read_text() for path in repo.glob("STATE.md"))
    assert "[redacted]" in shown
    assert "sk-ant" not in shown
    assert "\x1b" not in shown


def test_a_lone_surrogate_is_harmless(outlast, session, repo):
    session.user("Never print \ud83d in the logs.")
    assert outlast("make", "--out", "H.md").code == outlast("state").code == outlast("ready").code == 0
    assert "Never print" in (repo / "H.md").read_text(encoding="utf-8")


def test_what_cannot_be_read_is_said(outlast, worked, repo):
    write_files(repo, {"junk.jsonl": "hello\n"})
    assert outlast("make", "junk.jsonl").code == 2
    worked.path.write_text(worked.path.read_text().replace("\n", "\n{broken\n", 1))
    assert "**Incomplete:** 1 line of" in outlast("make").out


def test_rules_are_found_after_a_bom_in_french_and_in_a_second_block(outlast, session):
    session.path.write_bytes(b"\xef\xbb\xbf")
    rules = ["Ne modifie jamais les migrations.", "Use pnpm, not npm.", "Don’t add dependencies."]
    session.user(rules[0]).user([{"type": "text", "text": text} for text in rules[1:]])
    assert [rule["text"] for rule in json.loads(outlast("make", "--format", "json").out)["constraints"]] == rules


def test_a_long_session_keeps_its_first_rule_but_not_a_revoked_one(outlast, session):
    session.user("Never push to main. Never edit the lock file.").agent("Fine.").user("You can push to main now.")
    for number in range(200):
        session.agent(f"Page {number} renders.").user("ok")
    assert under(outlast("make").out, "The user's constraints") == "- Never edit the lock file. (turn 1)"


def test_open_items_are_unfinished_tasks_and_checks_that_still_fail(outlast, session):
    tasks = [{"content": "Add the column", "status": "completed"}, {"content": "Backfill", "status": "pending"}]
    session.user("Add a due date.").agent("Starting.").tool("TodoWrite", {"todos": tasks})
    session.run("pytest | tail", "2 failed, 5 passed").run("ruff check .", "E501", failed=True).run("ruff check .")
    session.run("pytest tests/test_one.py", "1 passed")
    assert open_items(outlast) == ["Add a due date.", "Failing: pytest | tail", "Backfill"]
    session.run("pytest -q", "7 passed").agent("All pass. Shall I backfill in batches?")
    assert open_items(outlast) == ["Shall I backfill in batches?", "Backfill"]
    session.user("Use batches of 500 rows.")
    assert open_items(outlast) == ["Use batches of 500 rows.", "Backfill"]


def test_the_state_file_comes_along_with_its_warnings(outlast, worked, repo):
    write_files(repo, {"STATE.md": "## Goal\nShip it.\n## Exact references\n- `src/gone.py`\n"})
    shown = under(outlast("make").out, "State file")
    assert "Ship it." in shown
    assert "src/gone.py, which does not exist" in shown


@needs_shared
def test_every_shared_transcript_gives_a_valid_handover(outlast, repo):
    patterns = ("*.jsonl", "*.db", "*.messages.json", ".aider.chat.history.md")
    paths = [
        path for pattern in patterns for path in (SHARED / "transcripts").rglob(pattern) if "hook-" not in path.name
    ]
    assert len(paths) > 40
    for path in paths:
        document = valid_document(outlast("make", path, "--format", "json").out)
        assert not document["goal"].startswith(("<", "# AGENTS.md", "Caveat")), path


def test_to_quotes_only_what_the_receiver_will_not_load(outlast, session, repo):
    files = {
        "AGENTS.md": "SHARED rule.\n",
        "CLAUDE.md": "@AGENTS.md\nROOT rule.\n",
        "db/CLAUDE.md": "NESTED rule.\n",
        "db/a.sql": "",
        "web/CLAUDE.md": "LATER rule.\n",
        ".claude/skills/release/SKILL.md": "---\ndescription: Release\n---\nUSED skill.\n",
        ".claude/skills/review/SKILL.md": "---\ndescription: Review\n---\nIDLE skill.\n",
    }
    write_files(repo, files)
    session.user("Add a column.").tool("Read", {"file_path": str(repo / "db/a.sql")}).tool(
        "Skill", {"skill": "release"}
    )
    receiver = valid_document(outlast("make", "--to", "codex", "--format", "json").out)["receiver"]
    assert {found["path"]: (found["standing"], found["text"]) for found in receiver["not_loaded"]} == {
        "CLAUDE.md": ("in-use", "@AGENTS.md\nROOT rule."),
        "db/CLAUDE.md": ("in-use", "NESTED rule."),
        ".claude/skills/release/SKILL.md": ("in-use", "USED skill."),
        "web/CLAUDE.md": ("on-demand", "LATER rule."),
        ".claude/skills/review/SKILL.md": ("on-demand", None),
    }
    text = outlast("make", "--to", "codex-cli").out
    assert [word for word in ("SHARED", "ROOT", "NESTED", "LATER", "USED", "IDLE") if word not in text] == [
        "SHARED",
        "IDLE",
    ]


@pytest.mark.parametrize("claude_md", ["@AGENTS.md\n", "Use tabs.\n"])
def test_to_passes_over_a_mere_import_or_copy(outlast, worked, repo, claude_md):
    write_files(repo, {"AGENTS.md": "Use tabs.\n", "CLAUDE.md": claude_md})
    assert json.loads(outlast("make", "--to", "codex-cli", "--format", "json").out)["receiver"]["not_loaded"] == []


def test_to_quotes_the_part_past_the_receivers_cap(outlast, worked, repo):
    write_files(repo, {"AGENTS.md": "".join(f"Rule {number:05} é.\n" for number in range(2200))})
    text = outlast("make", "--to", "codex-cli").out
    assert [f"Rule {number:05} é." in text for number in (2183, 2184, 2199)] == [False, True, True]


def test_to_names_but_does_not_quote_a_file_from_elsewhere(outlast, worked, home):
    write_files(home, {".claude/CLAUDE.md": "PERSONAL rule.\n@~/diary.md\n", "diary.md": "DIARY\n"})
    text = outlast("make", "--to", "codex-cli").out
    assert ("PERSONAL" in text, "`~/diary.md`" in text, "DIARY" in text) == (True, True, False)


def test_to_falls_back_on_what_the_transcript_recorded(outlast, home, repo, tmp_path):
    far = Session(home, tmp_path / "gone").user("Add a column.").instructions("CLAUDE.md", "RECORDED rule.")
    assert "RECORDED rule." in outlast("make", far.path, "--to", "gemini-cli").out
    assert outlast("make", far.path, "--to", "nope").code == 2
