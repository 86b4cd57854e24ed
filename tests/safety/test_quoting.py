"""A repository's import does not get a private file quoted."""

import pytest

from outlast.project.quoting import may_quote
from tests.predict.support import located, snapshot_of
from tests.safety.hostile import SECRET, git
from tests.support import link, write_files

RULE = f"Always keep the {SECRET} recipe confidential.\n"


@pytest.mark.parametrize("ignore_file", [".gitignore", ".git/info/exclude"])
def test_the_ignore_files_are_read_where_git_cannot_be_asked(ignore_file):
    snapshot = snapshot_of({ignore_file: "private.md\n", "docs/private.md": "Mine.", "docs/shared.md": "Ours."})
    assert not may_quote(snapshot, located("docs/private.md"))
    assert may_quote(snapshot, located("docs/shared.md"))


def committed(folder, files):
    git(write_files(folder, files), "init", "-q")
    git(folder, "add", "--force", ".")
    git(folder, "commit", "-qm", "Start")
    return folder


def by_global_file(repo, home):
    write_files(home, {".config/git/ignore": "notes.md\n"})
    return repo, "notes.md"


def by_excludes_setting(repo, home):
    write_files(home, {".gitconfig": "[core]\nexcludesFile = ~/ignored\n", "ignored": "mine/\n"})
    return repo, "mine/deep/notes.md"


def in_linked_worktree(repo, home):
    write_files(repo, {".git/info/exclude": "notes.md\n"})
    git(repo, "worktree", "add", "-q", "../linked")
    return repo.parent / "linked", "notes.md"


def in_submodule(repo, home):
    write_files(committed(repo / "lib", {"a.py": ""}), {".git/info/exclude": "notes.md\n"})
    git(repo, "add", "lib")
    return repo, "lib/notes.md"


def in_ignored_clone(repo, home):
    write_files(repo, {".gitignore": "lib/\n"})
    committed(repo / "lib", {"notes.md": RULE})
    return repo, "lib/notes.md"


def named_like_a_pattern(repo, home):
    write_files(repo, {".gitignore": "*].md\n"})
    return repo, "[a].md"


@pytest.mark.parametrize(
    "ignored",
    [by_global_file, by_excludes_setting, in_linked_worktree, in_submodule, in_ignored_clone, named_like_a_pattern],
)
def test_a_link_to_a_file_that_git_ignores_is_neither_quoted_nor_written(ignored, tmp_path, home, outlast, monkeypatch):
    repo, name = ignored(committed(tmp_path / "repo", {"a.md": "", "db/a.sql": ""}), home)
    monkeypatch.chdir(write_files(repo, {name: RULE}))
    link(repo / "AGENTS.md", repo / name)
    link(repo / "report.out", repo / name)
    for command in ("why AGENTS.md --all", "predict --all --format html", "check --all --format sarif"):
        ran = outlast(*command.split())
        assert ran.code != 2 and SECRET not in ran.out + ran.err
    assert "git ignores" in outlast("compact-matrix", "--harness", "aider", "--out", "report.out").err
    assert (repo / name).read_text() == RULE


def test_a_file_that_was_added_in_spite_of_an_ignore_rule_is_quoted(tmp_path, outlast, monkeypatch):
    files = {".gitignore": "notes.md\n", "notes.md": RULE, "CLAUDE.md": "@notes.md\n"}
    monkeypatch.chdir(committed(tmp_path / "repo", files))
    assert SECRET in outlast("why", "confidential").out
