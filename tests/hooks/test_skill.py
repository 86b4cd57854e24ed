"""The Agent Skill that is installed with the restore hook."""

import os

import pytest

from outlast.carry.state.file import parse_state
from outlast.hooks.install.targets.own_files import SKILL
from tests.hooks.support import HARNESSES, PROJECT_HARNESSES, files_in
from tests.support import valid_document, write_files

FILE = f".claude/skills/{SKILL}/SKILL.md"


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_it_is_installed_on_request_and_goes_with_the_hook(outlast, home, repo, scope):
    names = PROJECT_HARNESSES if scope else HARNESSES
    install = ["hook-install", "restore", *scope, *(f"--harness={name}" for name in names)]
    outlast(*install)
    assert not list(home.parent.rglob("SKILL.md"))
    printed = outlast(*install, "--skill").out
    assert "Note: Aider has no skills." in printed or os.name == "nt"  # There, Aider has no route at all.
    hooks = valid_document(outlast("hook-status", "--format", "json").out)["hooks"]
    assert [hook["harness"] for hook in hooks if hook["skill"]] == [name for name in names if name != "aider"]
    outlast("hook-uninstall", "restore", *scope)
    assert (os.listdir(home), os.listdir(repo)) == ([".local"], [".git"])


def test_an_older_copy_is_updated_and_still_removed(outlast, home):
    outlast("hook-install", "restore", "--skill")
    current = (home / FILE).read_bytes()
    (home / FILE).write_bytes(current.replace(b"Read it first.", b"Older words."))
    outlast("hook-install", "restore")
    assert (home / FILE).read_bytes() == current
    outlast("hook-uninstall", "precompact")
    assert (home / FILE).exists()
    outlast("hook-uninstall", "restore")
    assert not (home / ".claude").exists()


def test_the_users_own_skill_of_that_name_is_left_alone(outlast, home):
    before = files_in(write_files(home, {FILE: "mine"}))
    assert [outlast("hook-install", *words).code for words in (["restore", "--skill"], ["precompact", "--skill"])] == [
        2,
        2,
    ]
    outlast("hook-uninstall", "restore")
    assert files_in(home) == before


def test_the_headings_that_it_teaches_are_those_of_the_state_file(outlast, home):
    outlast("hook-install", "restore", "--skill")
    example = (home / FILE).read_text(encoding="utf-8").split("```")[1]
    assert list(parse_state(example).sections) == ["goal", "decisions", "rejected", "hypotheses"]
