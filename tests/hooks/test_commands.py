"""The installed command lines, run by a shell as a harness runs them."""

import json
import os
import site
import subprocess
import sys
import venv

import pytest

from outlast.hooks.install import commands
from tests.hooks.support import PROJECT_HARNESSES, RULE, claude_event, commands_in, context_of, run_in_shell
from tests.support import PROJECT, posix_only, write_files

SETTINGS = ".claude/settings.json"
HEAVY = {"attrs", "tomllib", "argparse", "outlast.transcripts", "outlast.carry", "outlast.audit"}


@pytest.mark.parametrize("scope", [[], ["--project"]])
@posix_only
def test_an_environment_whose_path_has_spaces_and_quotes(tmp_path, home, repo, scope):
    """Here outlast is found through PYTHONPATH alone, which the harness does not have."""
    folder = tmp_path / 'l\'été "a" $HOME `b`'
    venv.create(folder, symlinks=True)
    packages = folder / "packages"
    packages.mkdir()
    for library in site.getsitepackages():
        for name in set(os.listdir(library)) - {"outlast"} if os.path.isdir(library) else ():
            (packages / name).symlink_to(os.path.join(library, name))
    (packages / "outlast").symlink_to(PROJECT / "src/outlast")
    (folder / "catalogue").symlink_to(PROJECT / "catalogue")  # A checkout keeps it two folders above the package.
    python = [folder / "bin/python", "-m", "outlast"]
    environment = {"HOME": str(home), "PYTHONPATH": str(packages)}
    subprocess.run([*python, "hook-install", "restore", *scope], env=environment, check=True)
    (command,) = commands_in((repo if scope else home) / SETTINGS, "SessionStart")
    event = claude_event(repo, [("user", RULE)])
    assert RULE in context_of(run_in_shell(command, event, env={"HOME": str(home), "PATH": os.defpath}).stdout)
    assert b"installed, can run" in subprocess.check_output([*python, "hook-status"], env=environment)


def test_no_module_comes_from_the_projects_folder(outlast, home, repo):
    trap = f"open({str(repo / 'ran')!r}, 'w')"
    write_files(repo, dict.fromkeys(["json.py", "re.py", "sitecustomize.py", "outlast/__init__.py"], trap))
    outlast("hook-install", "restore")
    (command,) = commands_in(home / SETTINGS, "SessionStart")
    ran = run_in_shell(command, claude_event(repo, [("user", RULE)]), env={**os.environ, "PYTHONPATH": "."})
    assert RULE in context_of(ran.stdout)
    assert not (repo / "ran").exists()


def test_a_projects_files_name_no_path_and_do_nothing_without_outlast(outlast, tmp_path, repo):
    outlast("hook-install", "restore", "--project", *(f"--harness={harness}" for harness in PROJECT_HARNESSES))
    for file in filter(os.path.isfile, repo.rglob("*")):
        assert not any(str(path) in file.read_text() for path in (tmp_path, sys.prefix, PROJECT)), file
    (command,) = commands_in(repo / SETTINGS, "SessionStart")
    ran = run_in_shell(command, {}, env={"HOME": str(tmp_path / "teammate"), "PATH": os.defpath})
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


def test_a_removed_environment_does_not_block_the_harness(tmp_path):
    command = commands.shell_command([str(tmp_path / "python"), "-E", "-P", "-m", "outlast.hooks", "steer", "x"])
    assert run_in_shell(command, {}).returncode == 0


@pytest.mark.parametrize(
    "arguments",
    [
        "inject claude-code",
        "rewrite gemini-cli",
        "repeat opencode",
        *(f"deliver {h}" for h in ("copilot-cli", "cline")),
    ],
)
def test_an_idle_hook_imports_nothing_heavy_and_never_opens_the_transcript(arguments, repo, last):
    messages = [{"role": "user", "content": "Hello"}]
    event = {"session_id": "s1", "transcript_path": "/missing", "llm_request": {"messages": messages}}
    script = "import sys; old = set(sys.modules); from outlast.hooks.run.entry import main; main();"
    script += "print(*{*sys.modules} - old)"
    command = [sys.executable, "-c", script, *arguments.split()]
    for _ in ("the first run may parse the record", "the second does not"):
        imported = subprocess.check_output(command, input=json.dumps(event), text=True).split()
    assert ("outlast.hooks.run.actions" in imported, HEAVY & set(imported)) == (True, set())
    assert last(arguments.split()[1]) is None
