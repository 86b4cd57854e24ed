import re

import pytest

from tests.support import valid_document, write_files


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = "# Rules\n\nDon’t push\nto **main**.\n\n<!-- Keep it short. -->\n"
    return write_files(tmp_path, {"CLAUDE.md": "@docs/rules.md\n", "docs/rules.md": rules, "README.md": "Hello.\n"})


def verdicts(ran):
    (passage,) = valid_document(ran.out)["passages"]
    return {each["id"]: [span["verdict"] for span in each["spans"]] for each in passage["harnesses"]}


@pytest.mark.parametrize("asked", ["don't push to main", "docs/rules.md:3", "docs/rules.md"])
def test_a_passage_is_found_by_words_line_or_file(outlast, project, asked):
    found = verdicts(outlast("why", asked, "--format", "json"))
    assert (set(found["claude-code"]), found["codex-cli"]) == ({"survives"}, ["ignored"])


def test_it_gives_the_route_the_record_and_the_evidence(outlast, project):
    out = " ".join(outlast("why", "push to main", "--harness", "claude-code", "--all").out.split())
    assert re.match(r"Survives in Claude Code [\d.]+ docs/rules.md:3 > Don’t push", out)
    for expected in (
        "at start through CLAUDE.md",
        "claude-code/imports [measured]",
        "case claude-code/imports",
        "2026-12-25",
    ):
        assert expected in out


def test_a_stripped_comment_is_explained(outlast, project):
    assert "a comment that stands alone" in outlast("why", "keep it short", "--harness", "claude-code").out


def test_any_file_can_be_asked_about(outlast, project):
    assert set(map(tuple, verdicts(outlast("why", "README.md:1", "--format", "json")).values())) == {("ignored",)}


@pytest.mark.parametrize(
    ("asked", "message"), [("never said", "no instruction file"), ("CLAUDE.md:9", "no line 9"), (" ", "Give")]
)
def test_what_cannot_be_found_is_an_error(outlast, project, asked, message):
    ran = outlast("why", asked)
    assert ran.code == 2
    assert message in ran.err


def test_it_opens_with_one_line_says_whom_it_covers_and_fits_a_screen(outlast):
    lines = outlast("why", "never push", "--demo").out.splitlines()
    assert re.fullmatch(r"Survives in .*; cut in codex; ignored in .*\.", lines[0])
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert lines[-2].startswith("For the main conversation")


def test_a_subagent_can_be_asked_about(outlast, project):
    ran = outlast("why", "push to main", "--harness", "claude-code", "--subagent", "Explore")
    assert ran.out.startswith("Ignored in Claude Code")
    assert "For the Explore subagent" in ran.out


def test_a_near_miss_is_found_with_its_true_cause(outlast, project):
    write_files(project, {".claude/skills/ship.md": "---\ndescription: Ships.\n---\nTag before you publish.\n"})
    out = " ".join(outlast("why", "tag before", "--harness", "claude-code").out.split())
    assert "it must be .claude/skills/ship/SKILL.md" in out


def test_an_answer_for_a_release_that_was_not_measured_says_so_first(outlast, project):
    out = outlast("why", "CLAUDE.md", "--harness", "claude-code@2.0.1").out
    assert out.splitlines()[0] == "Not known for Claude Code 2.0.1 (in later releases: survives)."
    assert "[measured]" not in out
    assert "2.0.1 was not measured" in " ".join(outlast("predict", "--harness", "claude-code@2.0.1").out.split())
