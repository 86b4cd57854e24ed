"""`outlast list`, and how other commands choose a session."""

import argparse
import os
import re
import shutil

import pytest

from outlast.base.errors import OutlastError
from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from tests.support import valid_document
from tests.transcripts.samples import RECORDED, claude, codex, opencode_store, write_records

STORES = {
    "claude-code/twice.jsonl": ".claude/projects/p/a.jsonl",
    "codex-cli/local.jsonl": ".codex/sessions/2026/12/25/rollout-a.jsonl",
    "gemini-cli/twice.jsonl": ".gemini/tmp/repo/chats/session-a.jsonl",
    "copilot-cli/twice.jsonl": ".copilot/session-state/a/events.jsonl",
    "cline/basic.messages.json": ".cline/data/sessions/a/a.messages.json",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    return tmp_path / "shop"


@pytest.fixture
def stored(home):
    def store(name, cwd, modified):
        path = write_records(
            home / f".claude/projects/p/{name}.jsonl", [claude("user", "Hi.", sessionId=name, cwd=str(cwd))]
        )
        os.utime(path, (modified, modified))
        return path

    return store


def fill(home):
    for age, (source, target) in enumerate(STORES.items()):
        (home / target).parent.mkdir(parents=True)
        os.utime(shutil.copy(RECORDED / source, home / target), (1000 - age, 1000 - age))
    opencode_store(home / ".local/share/opencode/opencode.db").close()


def listed(outlast, *arguments):
    return valid_document(outlast("list", "--format", "json", *arguments).out)["sessions"]


def choose(*arguments):
    parser = argparse.ArgumentParser()
    add_session_arguments(parser)
    return chosen_transcript(parser.parse_args(list(map(str, arguments)))).session.id


def refusal(*arguments):
    with pytest.raises(OutlastError) as raised:
        choose(*arguments)
    return raised.value.exit_code, str(raised.value).splitlines()[0]


def test_an_empty_list_says_where_it_looked(outlast, home):
    ran = outlast("list")
    assert ran.code == 0
    assert ran.out.startswith(f"No sessions found.\nLooked in:\n  {home / '.claude/projects'}\n")


def test_the_table_is_newest_first_in_fixed_columns(outlast, home):
    fill(home)
    header, *rows = outlast("list").out.splitlines()
    assert header == "TOOL         SESSION                  STARTED           MESSAGES"
    assert [row.split()[0] for row in rows] == [
        "opencode",
        "claude-code",
        "codex",
        "gemini-cli",
        "copilot-cli",
        "cline",
    ]
    assert re.fullmatch(r"codex        01a2ab4f-4e72-7940-a972- 2026-12-2\d \d\d:\d\d  8", rows[2])


def test_options(outlast, home, project):
    fill(home)
    shutil.copy(RECORDED / "aider/history.md", project / ".aider.chat.history.md")
    assert len(listed(outlast, "--limit", 2)) == 2
    assert [row["compactions"] for row in listed(outlast, "--harness", "codex-cli")] == [2]
    assert [(row["harness"], row["compactions"]) for row in listed(outlast, "--here")] == [("aider", None)]
    assert outlast("list", "--limit", "-1").code == 2


@pytest.mark.parametrize(
    ("variable", "folder", "harness"),
    [
        ("CLAUDE_CONFIG_DIR", ".claude", "claude-code"),
        ("SESSION_HANDOVER_CLAUDE_DIR", ".claude/projects", "claude-code"),
        ("CODEX_HOME", ".codex", "codex-cli"),
        ("SESSION_HANDOVER_CODEX_DIR", ".codex/sessions", "codex-cli"),
        ("GEMINI_CLI_HOME", ".", "gemini-cli"),
        ("COPILOT_HOME", ".copilot", "copilot-cli"),
        ("XDG_DATA_HOME", ".local/share", "opencode"),
        ("OPENCODE_DB", ".local/share/opencode/opencode.db", "opencode"),
        ("CLINE_DIR", ".cline", "cline"),
        ("CLINE_DATA_DIR", ".cline/data", "cline"),
        ("CLINE_SESSION_DATA_DIR", ".cline/data/sessions", "cline"),
    ],
)
def test_a_variable_moves_one_store(outlast, tmp_path, monkeypatch, variable, folder, harness):
    fill(tmp_path / "ailleurs [é]")
    monkeypatch.setenv(variable, str(tmp_path / "ailleurs [é]" / folder))
    assert [row["harness"] for row in listed(outlast)] == [harness]


def test_subagents_are_left_out(outlast, home):
    write_records(home / ".claude/projects/p/agent-1.jsonl", [claude("user", "Go.", isSidechain=True)])
    meta = {"type": "session_meta", "payload": {"id": "x", "source": {"subagent": "review"}}}
    write_records(home / ".codex/sessions/rollout.jsonl", [meta, codex("user", "Go.")])
    assert listed(outlast) == []


def test_an_unreadable_session_is_named_and_hides_no_other(outlast, stored, project):
    stored("good", project, 1)
    stored("bad", project, 2).write_text("not JSON\n")
    ran = outlast("list")
    assert (ran.code, len(ran.out.splitlines())) == (0, 2)
    assert "bad.jsonl" in ran.err


def test_ids_cannot_act_on_the_terminal(outlast, home):
    write_records(
        home / ".claude/projects/p/a.jsonl", [claude("user", "Hi.", sessionId="\x1b[2J\n\ud83d", timestamp="soon")]
    )
    assert "\\x1b[2J \\ud83d" in outlast("list").out


def test_the_default_is_the_newest_of_this_project(stored, project, monkeypatch):
    (project / "vendor/.git").mkdir(parents=True)
    (project / "src").mkdir()
    for age, (name, cwd) in enumerate(
        {"sibling": f"{project}-2", "nested": project / "vendor", "new": project / "web", "old": project}.items()
    ):
        stored(name, cwd, 100 - age)
    monkeypatch.chdir(project / "src")
    assert choose() == choose("--last") == "new"


def test_another_projects_session_is_never_the_default(stored):
    assert refusal() == refusal("--session", "a") == (1, "No sessions found.")
    stored("abc", "/srv/other", 1)
    assert refusal() == (1, "No sessions found.")
    assert choose("--session", "a") == "abc"


def test_prefixes(stored, project):
    for name in ("abc", "abcd", "abx"):
        stored(name, project, 1)
    assert choose("--session", "abc") == "abc"
    assert refusal("--session", "z") == (1, "No session matching 'z'.")
    assert refusal("--session", "ab") == (2, "'ab' matches 3 sessions: abc, abcd, abx")


def test_a_files_name_stands_for_an_id_unless_it_is_short(home):
    fill(home)
    assert choose("--session", "rollout-a").startswith("01a2ab4f")
    assert refusal("--session", "e")[0] == 1


def test_a_file_and_a_session_within_it(tmp_path):
    opencode_store(path := tmp_path / "opencode.db").close()
    assert choose(path) == choose(path, "--session", "ses_d54") == "ses_d54ae08c0ffe0pjnSlK04uAVTe"
    assert refusal(path, "--session", "z")[0] == 1
    assert refusal(tmp_path / "missing.jsonl")[0] == 2


def test_a_chosen_session_that_is_unreadable_is_an_error(stored, project):
    stored("bad", project, 2).write_text("not JSON\n")
    assert refusal("--session", "bad")[0] == 2


def test_the_long_listing_adds_compactions_project_and_title(outlast, home):
    said = claude("user", "Deploy with\nAPI_KEY=abcd1234efgh5678", sessionId="a", cwd="/srv/shop")
    path = write_records(home / ".claude/projects/p/a.jsonl", [said])
    usual, long = (outlast("list", *flags).out.splitlines() for flags in ([], ["--long"]))
    assert [longer[: len(line)] for line, longer in zip(usual, long, strict=True)] == usual
    assert long[0].split()[4:] == ["COMPACTIONS", "PROJECT", "TITLE"]
    assert (long[1].split()[5:9], "abcd1234" in long[1]) == (["0", "shop", "Deploy", "with"], False)
    write_records(
        path, [said, {"type": "custom-title", "customTitle": "Ship it"}, {"type": "ai-title", "aiTitle": "Hi"}]
    )
    assert listed(outlast)[0]["title"] == "Ship it"
