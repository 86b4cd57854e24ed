"""Session commands that are killed, and sessions whose every text would drive a terminal."""

import itertools
import json
import os
import re
import signal
import sys

import pytest

from outlast.cli.main import main
from tests.carry.sessions import Session
from tests.support import write_files

ESCAPES = "\x1b]0;x\x07\x1b[2J\x9b2J\u202e"
SETTINGS = '// mine\r\n{ "model": "x" }'
NOTES = "## Goal\n\nShip it, in my own words.\n"
CHANGES_THE_DISK = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")


def killed_at(step, *arguments):
    """Runs a command in a child that is killed just before its change number `step`. Whether it got that far."""
    if not (child := os.fork()):
        steps = itertools.count()

        def watch(event, details):
            is_change = event in CHANGES_THE_DISK or (event == "open" and details[2] & os.O_CREAT)
            if is_change and "__pycache__" not in str(details[0]) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        try:
            main([str(argument) for argument in arguments])
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize("command", ["hook-install", "hook-uninstall"])
def test_settings_come_back_whole_after_a_kill_at_any_step(outlast, home, repo, command):
    path = home / ".claude/settings.json"
    write_files(home, {path: SETTINGS.encode()})
    outlast("hook-install", "restore")
    installed = path.read_bytes()
    for step in itertools.count():
        outlast("hook-uninstall" if command == "hook-install" else "hook-install", "restore")
        was_killed = killed_at(step, command, "restore")
        assert path.read_bytes() in (SETTINGS.encode(), installed)
        assert (outlast("hook-uninstall", "restore").code, path.read_bytes()) == (0, SETTINGS.encode())
        if not was_killed:
            break
    assert step > 2


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize("command", ["state --state", "make --out", "audit-compact --out", "snapshot --out"])
def test_a_file_is_the_old_one_or_the_whole_new_one_after_a_kill_at_any_step(outlast, worked, repo, command):
    path, arguments = repo / "out.md", [*command.split(), "out.md"]
    path.write_text(NOTES)
    outlast(*arguments)
    whole = len(path.read_text().splitlines())
    for step in itertools.count():
        path.write_text(NOTES)
        if not killed_at(step, *arguments):
            break
        assert path.read_text() == NOTES
        for scratch in repo.glob(".outlast-*.tmp"):
            scratch.unlink()
    assert (step > 1, len(path.read_text().splitlines())) == (True, whole)


def test_no_command_lets_an_escape_sequence_reach_the_terminal(outlast, home, tmp_path, monkeypatch):
    repo, bad = tmp_path / f"r{ESCAPES}", ESCAPES
    skill = f".claude/skills/s{bad}/SKILL.md"
    state = f"## Constraints\n- Keep {bad}\n## Exact references\n- `src/{bad}/gone.py`\n"
    write_files(repo, {skill: f"Old {bad}", "CLAUDE.md": f"Rule {bad}", "STATE.md": state, ".git/HEAD": ""})
    write_files(home, {".claude/settings.json": f'// {bad}\n{{"a": 1}}'})
    monkeypatch.chdir(repo)
    session = Session(home, repo, f"id{bad}").user(f"Fix {bad} it. Never print {bad} in `a_{bad}b` logs.")
    session.agent(f"I tried {bad} and it didn't work. The cause might be {bad} skew. I chose {bad} for the cache.")
    session.invoke(f"s{bad}", f"Old {bad}").edit(f"a{bad}.py").tool("Read", {"file_path": f"b{bad}.py"})
    session.tool("TodoWrite", {"todos": [{"content": bad, "status": "in_progress"}]})
    session.run(f"pytest {bad}", f"Error: {bad}", failed=True).compact(f"Print {bad} in logs.").agent(f"Now {bad}?")
    session.tool("Read", {"file_path": f"b{bad}.py"}).run(f"pytest {bad}", f"Error: {bad}", failed=True)
    entry = dict.fromkeys(("time", "session", "outcome", "detail"), bad) | {"harness": "claude-code", "hook": "restore"}
    write_files(home, {".local/state/outlast/hooks.log": json.dumps(entry)})
    outlast("snapshot", "-o", "before.json")
    write_files(repo, {skill: "", "CLAUDE.md": f"Rule {bad}\nNew {bad}"})
    reports = [
        *("list", "audit-compact", "audit-compact --all", "make", "make --to codex-cli", "ready --all"),
        *("state --check", "state --dry-run", "state", "audit --snapshot before.json --with-summary"),
        *("hook-install restore --dry-run", "hook-install restore --project", "hook-status"),
        "hook-uninstall restore --project",
    ]
    others = ["snapshot", "audit-compact --format markdown", f"make {bad}", f"ready --session {bad}"]
    for line in [*reports, *(f"{report} --format json" for report in reports), *others, f"make --out {bad}.md"]:
        ran = outlast(*line.split())
        assert ran.out or line in others, ran.err
        assert re.findall("[\x1b\x07\x9b\u202e]", ran.out + ran.err) == [], line
