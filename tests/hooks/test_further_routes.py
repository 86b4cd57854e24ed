"""VS Code, Kimi Code and Mistral Vibe. No event announces a compaction there, so the hook looks in their stores."""

import json
import shutil
import tomllib

import pytest

from outlast.hooks.install.status import restores
from tests.hooks.support import RULE, files_in, write_lines
from tests.support import posix_only, write_files
from tests.transcripts.samples import RECORDED, records

THEIRS = '[[hooks]] # mine\nevent = "Stop"\ncommand = "say done"\n'
TOML_FILES = {"kimi-code": ".kimi-code/config.toml", "mistral-vibe": ".vibe/hooks.toml"}


def test_vs_code_gets_it_once_after_the_chat_is_saved(hook, repo, last):
    copy = repo / "storage/GitHub.copilot-chat/transcripts/s1.jsonl"
    event = {"hook_event_name": "PostToolUse", "session_id": "s1", "transcript_path": str(copy)}
    assert (hook("deliver copilot-vscode", event).out, last("copilot-vscode")) == ("", None)
    write_lines(repo / "storage/chatSessions/s1.jsonl", records(RECORDED / "copilot-vscode/twice.jsonl"))
    answer = json.loads(hook("deliver copilot-vscode", event).out)["hookSpecificOutput"]
    assert (answer["hookEventName"], "Never push to main." in answer["additionalContext"]) == ("PostToolUse", True)
    assert hook("deliver copilot-vscode", event).out == ""


def test_kimi_gets_it_once_for_each_compaction(hook, home, repo):
    wire = home / ".kimi-code/sessions/wd_repo/s1/agents/main/wire.jsonl"
    write_lines(wire, [{"type": "context.append_message", "message": {"role": "user", "content": RULE}}])
    write_files(home, {".kimi-code/sessions/wd_z/s2/agents/main/wire.jsonl": ""})
    for _ in range(2):
        assert hook("deliver kimi-code", {"session_id": "s1"}).out == ""
        write_lines(wire, [{"type": "context.apply_compaction", "summary": "Work."}], "a")
        assert hook("deliver kimi-code", {"session_id": "s3"}).out == ""
        assert RULE in hook("deliver kimi-code", {"session_id": "s1"}).out


def test_vibe_gets_it_for_a_compaction_in_the_snapshot_and_for_one_in_the_journal(hook, repo):
    folder = shutil.copytree(RECORDED / "mistral-vibe/twice", repo / "s1")
    (journal,) = folder.glob("journal/*")
    entry = {"id": "c", "kind": "compaction", "message": "Context compacted", "details": {"summaryLength": 5}}
    event = {"session_id": "s1", "transcript_path": str(folder)}
    for _ in range(2):
        answer = json.loads(hook("deliver mistral-vibe", event).out)
        assert "Always tag before deploying." in answer["hook_specific_output"]["additional_context"]
        assert answer["system_message"].startswith("outlast restored")
        assert hook("deliver mistral-vibe", event).out == ""
        write_lines(journal, [{"payload": {"delta": [{"op": "append_entry", "entry": entry}]}}], "a")


@pytest.mark.parametrize("harness", [pytest.param("kimi-code", marks=posix_only), "mistral-vibe"])
@pytest.mark.parametrize(
    "text", ["", "hooks = []\n", 'model = "k"', THEIRS, f"{THEIRS}\n[models.k]\nsize = 1\n".replace("\n", "\r\n")]
)
def test_toml_settings_get_one_entry_and_their_bytes_back(outlast, home, harness, text):
    path = home / TOML_FILES[harness]
    before = files_in(write_files(path.parent, {path.name: text.encode()}))
    for _ in range(2):
        assert outlast("hook-install", "restore", "--harness", harness).code == 0
    *theirs, ours = tomllib.loads(path.read_text())["hooks"]
    assert (theirs, f"deliver {harness}" in ours["command"]) == (tomllib.loads(text).get("hooks", []), True)
    outlast("hook-uninstall", "restore")
    assert files_in(path.parent) == before


@posix_only
def test_kimi_has_no_hooks_for_a_project(outlast, repo):
    ran = outlast("hook-install", "restore", "--project", "--harness", "kimi-code")
    assert (ran.code, "reads no hooks from a project" in ran.err) == (2, True)
    outlast("hook-install", "restore", "--harness", "kimi-code")
    assert (restores("kimi-code", str(repo)), outlast("hook-status", "--harness", "kimi-code").code) == (True, 0)


@pytest.mark.parametrize("harness", ["copilot-vscode", "mistral-vibe"])
def test_a_projects_hook_counts_only_at_its_root(outlast, repo, harness):
    (repo / "app").mkdir()
    outlast("hook-install", "restore", "--project", "--harness", harness)
    assert [restores(harness, str(folder)) for folder in (repo, repo / "app")] == [True, False]
