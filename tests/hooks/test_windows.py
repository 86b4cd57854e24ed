"""The commands that are written on Windows. Those for PowerShell are also run, where `pwsh` is installed."""

import json
import os
import shutil
import subprocess

import pytest

from outlast.hooks.install import commands
from tests.hooks.support import HARNESSES, RULE, claude_event, commands_in, context_of, run_in_shell
from tests.support import posix_only, write_files

SETTINGS = ".claude/settings.json"
IN_CMD = ("aider", "kimi-code")
needs_pwsh = pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(commands, "is_windows", lambda: True)


def problems(outlast):
    hooks = json.loads(outlast("hook-status", "--format", "json").out)["hooks"]
    return {hook["harness"]: " ".join(hook["problems"]) for hook in hooks}


def in_powershell(command, event, **options):
    program = [shutil.which("pwsh"), "-NoProfile", "-Command", command]
    return subprocess.run(program, input=json.dumps(event), capture_output=True, text=True, **options)


def test_powershell_quoting_is_recognised_again():
    words = ["C:\\Users\\d'Arc\\python.exe", "-E", "-P", "-m", "outlast.hooks", "rewrite", "gemini-cli"]
    command = commands.shell_command(words, "powershell")
    assert command == "& 'C:\\Users\\d''Arc\\python.exe' -E -P -m outlast.hooks rewrite gemini-cli; exit 0"
    assert (commands.owner(command), commands.program_in(command)) == ("restore", tuple(words[:5]))


def test_each_harness_gets_its_own_shells_command_and_loses_it_again(outlast, windows, home, repo):
    chosen = [f"--harness={harness}" for harness in HARNESSES if harness not in IN_CMD]
    assert outlast("hook-install", "restore", *chosen).code == 0
    (copilot,) = json.loads((home / ".copilot/hooks/outlast.json").read_bytes())["hooks"]["postToolUse"]
    assert (copilot["powershell"][:2], copilot["bash"].endswith("|| exit 0")) == ("& ", True)
    assert (home / ".cline/hooks/PostToolUse.ps1").read_bytes().startswith(b"\xef\xbb\xbf# ")
    assert [harness for harness, problem in problems(outlast).items() if problem] == ["codex-cli"]
    outlast("hook-uninstall", "restore")
    assert os.listdir(home) == [".local"]


@pytest.mark.parametrize(("git_bash", "ending"), [(True, "|| exit 0"), (False, "; exit 0")])
def test_claude_code_uses_git_bash_where_there_is_one(outlast, windows, home, monkeypatch, git_bash, ending):
    write_files(home, {"Git/bin/bash.exe": ""} if git_bash else {})
    monkeypatch.setattr(shutil, "which", lambda _: str(home / "Git/cmd/git.exe"))
    outlast("hook-install", "restore")
    assert commands_in(home / SETTINGS, "SessionStart")[0].endswith(ending)


@pytest.mark.parametrize("harness", IN_CMD)
def test_a_harness_that_uses_cmd_is_refused_with_the_reason(outlast, windows, harness):
    ran = outlast("hook-install", "restore", "--harness", harness)
    assert (ran.code, "needs a POSIX shell" in ran.err) == (2, True)


@posix_only
def test_a_teammates_command_for_sh_is_not_said_to_run_in_powershell(outlast, repo, request):
    outlast("hook-install", "restore", "--project", "--harness=gemini-cli", "--harness=copilot-cli")
    request.getfixturevalue("windows")
    found = problems(outlast)
    assert ["not written for powershell" in found[name] for name in ("gemini-cli", "copilot-cli")] == [True, False]


@needs_pwsh
@posix_only
@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_powershell_runs_the_command_and_sh_runs_a_projects_too(outlast, windows, home, repo, scope):
    outlast("hook-install", "restore", *scope)
    (command,) = commands_in((repo if scope else home) / SETTINGS, "SessionStart")
    environment = {**os.environ, "PATH": f"{home / commands.LAUNCHER_FOLDER}:{os.defpath}"}
    for run in (in_powershell, run_in_shell) if scope else (in_powershell,):
        assert RULE in context_of(run(command, claude_event(repo, [("user", RULE)]), env=environment).stdout)


@needs_pwsh
def test_a_projects_powershell_command_is_silent_without_outlast():
    command = commands.powershell_only(commands.arguments("deliver", "copilot-cli", project=True))
    ran = in_powershell(command, {}, env={**os.environ, "PATH": os.defpath})
    assert (ran.returncode, ran.stdout, ran.stderr, commands.owner(command)) == (0, "", "", "restore")
