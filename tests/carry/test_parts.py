import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from outlast.base.wording import markdown_prose
from outlast.carry.blocks import block
from outlast.carry.digest.test_runs import checks_in, error_line
from outlast.carry.digest.uncommitted import UncommittedFile, read_worktree
from outlast.carry.ready.lifespans import lifespan
from tests.carry.sessions import commit_all, git
from tests.support import write_files

MARKUP = [
    "<script>",
    "<!--",
    "![a](b)",
    "[a]: b",
    "`",
    "``",
    "```",
    "\\",
    "# ",
    "\n",
    "- ",
    "1. ",
    "> ",
    "x",
    " ",
    "---",
]
TEXTS = st.lists(st.sampled_from(MARKUP) | st.text(max_size=3), max_size=10).map("".join)


@given(TEXTS)
def test_a_line_of_session_text_is_one_paragraph_without_tags_or_links(text):
    tokens = MarkdownIt().parse(markdown_prose(text))
    assert [token.type for token in tokens] in ([], ["paragraph_open", "inline", "paragraph_close"])
    assert not {child.type for token in tokens for child in token.children or ()} & {
        "html_inline",
        "link_open",
        "image",
    }


@given(TEXTS)
def test_a_quotation_cannot_add_or_swallow_a_heading(text):
    lines = [*block(text, 30), "", "## Next"]
    assert [token.type for token in MarkdownIt().parse("\n".join(lines))].count("heading_open") == 1
    assert [line for line in lines if line.startswith("#")] == ["## Next"]


def test_identifiers_are_not_escaped():
    text = "Keep __init__.py, `Vec<T>` and src/*.ts under a < b"
    assert markdown_prose(text) == text


@pytest.mark.parametrize(
    ("command", "purposes"),
    [
        ("cd api && CI=1 uv run pytest -q 2>&1 | tail", ["test"]),
        (".venv/bin/python -m pytest tests/a.py", ["test"]),
        ("mise run lint && pnpm --filter web test:unit", ["lint", "test"]),
        ("./gradlew build", ["build"]),
        ("corepack pnpm run test && pnpm vitest run", ["test", "test"]),
        ("conda run -n api python -m pytest; doppler run -p web -- bun run lint", ["test", "lint"]),
        ("git commit -m 'fix; npm test'", []),
        ("grep -r pytest .", []),
        ("npm install test", []),
        ("cat tests/test_a.py", []),
    ],
)
def test_checks_are_recognised_by_the_program_that_runs(command, purposes):
    assert [check.purpose for check in checks_in(command)] == purposes


def test_the_error_line_of_a_traceback_is_its_last():
    output = "Exit code 1\nTraceback (most recent call last):\n  raise KeyError(x)\n\x1b[31mKeyError: 'due'\x1b[0m"
    assert error_line(output) == "KeyError: 'due'"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Never push to main.", "durable"),
        ("Use pnpm, not npm.", "durable"),
        ("Écris toujours les commits en français.", "durable"),
        ("Never touch the schema until Friday.", "temporary"),
        ("Pour l’instant, ne déploie pas.", "temporary"),
        ("I think we must never exceed 50 requests.", "verify"),
        ("Don't rename the handler.", "verify"),
    ],
)
def test_lifespan(rule, expected):
    assert lifespan(rule) == expected


def test_git_status_runs_nothing_that_the_repository_names(repo, tmp_path):
    write_files(repo, {".gitattributes": "a filter=one\nb filter=two.x\n", "a": "1", "b": "1"})
    commit_all(repo)
    script = (
        write_files(tmp_path, {"post-index-change": f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n"}) / "post-index-change"
    )
    script.chmod(0o755)
    for key in ("core.fsmonitor", "filter.one.clean", "filter.two.x.process", "diff.external", "pager.status"):
        git(repo, "config", key, str(script))
    git(repo, "config", "filter.one.required", "true")
    git(repo, "config", "core.hooksPath", str(tmp_path))
    write_files(repo, {"a": "2", "b": "2", "é n.txt": ""})
    worktree = read_worktree(str(repo))
    assert not (tmp_path / "ran").exists()
    assert worktree.branch == "main"
    assert worktree.changes == (
        UncommittedFile("modified", "a"),
        UncommittedFile("modified", "b"),
        UncommittedFile("untracked", "é n.txt"),
    )


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_without_git_the_changes_are_unknown_and_not_none(tmp_path, monkeypatch):
    assert read_worktree(str(tmp_path)).unknown == "not a git repository"
    monkeypatch.setenv("PATH", "")
    assert read_worktree(str(tmp_path)).unknown == "git is not installed"
