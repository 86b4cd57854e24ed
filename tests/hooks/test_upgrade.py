"""Hooks that outlast 0.1.0 installed, after the package was upgraded in place. Never regenerate the fixture."""

import hashlib
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from outlast.carry.restore.text import OPENING
from outlast.hooks.run.call import HOOKS
from tests.hooks.support import RULE, claude_event, commands_in, context_of, files_in, run_in_shell, write_lines
from tests.support import PROJECT, posix_only, write_files

OLD = tomllib.loads((Path(__file__).parent / "fixtures/installed-0.1.0.toml").read_text(encoding="utf-8"))
SETTINGS = ".claude/settings.json"

pytestmark = posix_only  # The fixture is what was installed on Linux.


@pytest.fixture(autouse=True)
def installed(tmp_path, repo):
    files = dict(OLD["files"])
    for settings, receipt in OLD["receipts"].items():
        name = hashlib.sha256(bytes((tmp_path / settings).resolve())).hexdigest()[:32]
        files[f"home/.local/state/outlast/receipts/{name}.json"] = receipt
    for name, text in files.items():
        write_files(tmp_path, {name: text.replace("@ROOT@", str(tmp_path)).replace("@PYTHON@", sys.executable)})
    for name in OLD["executable"]:
        (tmp_path / name).chmod(0o755)


@pytest.mark.parametrize("scope", ["home", "repo"])
def test_the_commands_still_restore_and_save(tmp_path, home, repo, scope):
    event = claude_event(repo, [("user", RULE)])
    (restore,) = commands_in(tmp_path / scope / SETTINGS, "SessionStart")
    assert RULE in context_of(run_in_shell(restore, event).stdout)
    (save,) = commands_in(tmp_path / scope / SETTINGS, "SessionEnd")
    run_in_shell(save, event)
    assert "applied migration" in (home / ".cache/session-handover/sessionend/HANDOFF.s1.json").read_text()


def test_the_program_still_runs_by_its_path():
    program = [sys.executable, "-E", "-P", PROJECT / "src/outlast/hooks/__main__.py", "check"]
    assert subprocess.check_output(program, text=True) == "ready\n"


def test_a_marker_left_before_the_upgrade_is_still_answered(hook, home, repo):
    said = [
        {"type": "user.message", "data": {"content": text}} for text in ("1", "2", "3", RULE, *"abcdefghijklmnopqrst")
    ]
    done = {"type": "session.compaction_complete", "data": {"success": True, "summaryContent": "Work."}}
    marker = home / ".local/state/outlast/sessions/copilot-cli.s1/session.json"
    log = write_lines(repo / "events.jsonl", [*said, done])
    marker.write_text(marker.read_text().replace("/x/events.jsonl", str(log)))
    assert RULE in hook("deliver copilot-cli", {"sessionId": "s1"}).out


def test_a_leftover_copy_of_a_route_is_not_read(hook, home, repo):
    write_files(
        home,
        {".local/state/outlast/routes/claude-code.json": OLD["files"]["home/.local/state/outlast/routes/cline.json"]},
    )
    assert RULE in context_of(hook("inject claude-code", claude_event(repo, [("user", RULE)])).out)


def test_the_old_plugin_still_knows_restored_text():
    assert json.dumps(OPENING) in OLD["files"]["repo/.opencode/plugins/outlast-restore.js"]


@pytest.mark.parametrize(("version", "can_run"), [("1.19.5", True), ("2.2.5", False)])
def test_the_old_plugin_is_not_said_to_run_in_opencode_2(outlast, home, version, can_run):
    def status():
        return json.loads(outlast("hook-status", "--harness=opencode", "--format=json").out)["hooks"][0]["can_run"]

    export = {"info": {"id": "s", "version": version}, "messages": []}
    write_files(home, {".local/share/opencode/opencode.db": json.dumps(export)})
    assert status() == can_run
    outlast("hook-install", "restore", "--harness=opencode")
    assert status()


def test_they_are_listed_and_uninstall_to_the_original_bytes(outlast, home, repo):
    hooks = json.loads(outlast("hook-status", "--format", "json").out)["hooks"]
    assert len(hooks) == 20
    assert {hook["harness"] for hook in hooks if not hook["can_run"]} == {"codex-cli", "cursor"}
    for name in HOOKS:
        assert [outlast("hook-uninstall", name, *scope).code for scope in ([], ["--project"])] == [0, 0]
    left = {name: data for name, data in files_in(home).items() if data and not name.startswith(".local")}
    assert (left, os.listdir(repo)) == ({SETTINGS: b'{ "model": "x" }'}, [".git"])
