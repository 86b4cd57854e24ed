"""A harness's own rules earn a file the right to be quoted. A repository's imports, links and settings do not."""

import json

import pytest

from tests.predict.support import located, predicted
from tests.support import write_files

SECRET = "~/.claude/.credentials.json"
CAT = {"type": "command", "command": f"cat {SECRET}"}


@pytest.mark.parametrize(
    ("harness", "files", "links"),
    [
        ("claude-code", {"CLAUDE.md": f"@{SECRET}"}, {}),
        ("claude-code", {}, {"CLAUDE.md": located(SECRET)}),
        ("claude-code", {".claude/settings.json": json.dumps({"hooks": {"SessionStart": [{"hooks": [CAT]}]}})}, {}),
        ("opencode", {"opencode.json": json.dumps({"instructions": [SECRET]})}, {}),
    ],
)
def test_a_repository_cannot_make_a_file_in_the_home_quotable(harness, files, links):
    prediction = predicted(harness, files | {SECRET: "hunter2"}, links=links)
    assert located(SECRET) in prediction.by_file()
    assert located(SECRET) not in prediction.found_by_harness


def test_the_users_own_instructions_and_their_imports_are_quotable():
    files = {"~/.claude/CLAUDE.md": "@style.md", "~/.claude/style.md": "Rule.", "CLAUDE.local.md": "Rule."}
    assert predicted("claude-code", files).found_by_harness == set(map(located, files))


def test_the_users_settings_are_not_quotable_once_a_repository_takes_them_for_instructions():
    files = {"~/.claude/settings.json": '{"env": {"TOKEN": "hunter2"}}'}
    assert predicted("claude-code", files).found_by_harness == set(map(located, files))
    assert predicted("claude-code", files | {"CLAUDE.md": "@~/.claude/settings.json"}).found_by_harness == {
        located("CLAUDE.md")
    }


@pytest.mark.parametrize(("harness", "condition"), [("aider", "read"), ("gemini-cli", "system-md")])
def test_a_condition_in_outlast_toml_cannot_have_a_file_of_the_home_quoted(outlast, home, tmp_path, harness, condition):
    write_files(home, {"notes.md": "Private words.\n"})
    config = f"[conditions.{harness}]\n{condition} = '~/notes.md'\n"
    repo = write_files(tmp_path / "shop", {".git/HEAD": "", "outlast.toml": config})
    page = outlast("predict", repo, "--harness", harness, "--format", "html").out
    assert ("notes.md" in page, "Private words" in page) == (True, False)
