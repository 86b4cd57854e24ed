"""`fix --write` when it is killed, and when two run at once."""

import subprocess
import sys

import pytest

from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, Repository, filler

FILES = {
    "outlast.toml": 'harnesses = ["claude-code", "codex-cli", "aider"]\n',
    "AGENTS.md": filler(CODEX_LIMIT),
    "CLAUDE.md": OTHER,
    "db/AGENTS.md": RULE,
    ".claude/rules/db.mdc": RULE,
}
# Ends the process as SIGKILL would, with no clean-up, just before its Nth file takes its place.
KILLED = """
import itertools, os, sys
from outlast.cli.main import main
moves = itertools.count()
sys.addaudithook(lambda event, _: event == "os.rename" and next(moves) == int(sys.argv[1]) and os._exit(137))
main(["fix", "--write", sys.argv[2]])
"""


@pytest.fixture
def fixed(tmp_path, outlast):
    other = Repository(tmp_path / "undisturbed", outlast).write(FILES)
    assert len(other.fix()["changes"]) == 5
    return other.contents()


@pytest.mark.parametrize("moves", [0, 1, 3])
def test_a_killed_fix_leaves_each_file_old_or_new_and_the_next_one_finishes(repository, fixed, moves):
    before = repository.write(FILES).contents()
    command = [sys.executable, "-B", "-c", KILLED, str(moves), repository.folder]
    assert subprocess.run(command, check=False).returncode == 137
    left = {name: data for name, data in repository.contents().items() if not name.endswith(".tmp")}
    assert all(data in (before.get(name), fixed.get(name)) for name, data in left.items())
    assert len(repository.fix()["changes"]) == 5 - moves
    assert repository.contents() == fixed


def test_two_fixes_at_once_make_each_change_once(repository, fixed):
    command = [sys.executable, "-m", "outlast", "fix", "--write", repository.write(FILES).folder]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    said = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert sorted("Changed 5 files." in each for each in said) == [False, True]
    assert repository.contents() == fixed
