"""`check` as a required gate: it fails for what matters, and never passes blind."""

import pytest

from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, filler

SINCE = ("--since", "HEAD")
TEAM = 'harnesses = ["claude-code", "codex-cli"]\n'
SHARED = {"AGENTS.md": RULE, "CLAUDE.md": "@AGENTS.md\n"}
REQUIRED = '[[must_survive]]\ntext = "Never edit"\n'


def errors(repository):
    return {each["harness"] for each in repository.findings(*SINCE) if each["severity"] == "error"}


@pytest.mark.parametrize("settings", [{}, {"outlast.toml": 'harnesses = ["codex-cli"]\n'}], ids=["detected", "named"])
@pytest.mark.parametrize("target", ["AGENT.md", "docs/AGENTS.md"])
def test_moving_the_main_file_out_of_reach_fails(repository, settings, target):
    repository.commit({"AGENTS.md": RULE, "docs/a.md": ""} | settings).git("mv", "AGENTS.md", target)
    assert errors(repository) == {"codex-cli"}


@pytest.mark.parametrize(
    ("before", "change", "losers"),
    [
        (SHARED, {"CLAUDE.md": "`@AGENTS.md`\n"}, {"claude-code"}),
        (SHARED, {"AGENTS.md": ""}, {"claude-code", "codex-cli"}),
        (SHARED, {"AGENTS.override.md": OTHER}, {"codex-cli"}),
        ({"CLAUDE.md": "@a.md\n", "a.md": RULE}, {"CLAUDE.md": "See a.md.\n"}, {"claude-code"}),
        (SHARED, {"AGENTS.md": OTHER}, set()),
        (SHARED, {"CLAUDE.md": RULE}, set()),
    ],
    ids=["import-quoted", "emptied", "hidden", "import-dropped", "rewritten", "copied"],
)
def test_only_a_harness_that_loses_the_main_instructions_fails(repository, before, change, losers):
    assert errors(repository.commit(before | {"outlast.toml": TEAM}).write(change)) == losers


def test_a_removal_that_is_declared_passes_and_is_shown(repository):
    repository.commit({"AGENTS.md": RULE, "outlast.toml": TEAM}).git("rm", "AGENTS.md")
    declared = '[[ignore]]\nid = "instructions-lost"\npath = "AGENTS.md"\nreason = "Moved to the wiki."\n'
    ran = repository.write({"outlast.toml": TEAM + declared}).run("check", *SINCE, "--fail-on", "warning")
    assert (ran.code, "Moved to the wiki." in " ".join(ran.out.split())) == (0, True)


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (TEAM + REQUIRED, TEAM, "drops or narrows"),
        (TEAM + REQUIRED, TEAM + REQUIRED + 'harnesses = ["codex-cli"]\n', "drops or narrows"),
        (TEAM, TEAM + '[severity]\ncut-by-budget = "note"\n', "lowers `cut-by-budget`"),
        (TEAM, TEAM + '[[ignore]]\npath = "**"\n', "ignores every finding"),
        (TEAM, 'harnesses = ["codex-cli"]\n', "no longer checks claude-code"),
        (TEAM, TEAM + 'sample_folders = ["src"]\n', "src"),
        (TEAM + "max_start_tokens = 900\n", TEAM, "max_start_tokens"),
    ],
)
def test_a_branch_that_loosens_the_gate_is_named(repository, before, after, said):
    (finding,) = repository.commit(SHARED | {"outlast.toml": before}).write({"outlast.toml": after}).findings(*SINCE)
    assert (finding["id"], said in finding["message"]) == ("gate-loosened", True)


def test_the_base_rates_a_loosened_gate_and_the_report_names_what_it_hides(repository):
    repository.commit({"AGENTS.md": RULE, "outlast.toml": '[severity]\ngate-loosened = "error"\n'})
    change = {"AGENTS.md": RULE + filler(CODEX_LIMIT), "outlast.toml": '[[ignore]]\npath = "**"\n'}
    found = repository.write(change).findings(*SINCE)
    assert {(each["id"], each["severity"]) for each in found} == {("gate-loosened", "error")}
    assert any("cut-by-budget in AGENTS.md" in each["remedy"] for each in found)


def test_a_git_filter_that_a_branch_adds_is_named_and_hides_nothing(repository):
    repository.commit({"AGENTS.md": RULE}).write(
        {"AGENTS.md": RULE + filler(CODEX_LIMIT), ".gitattributes": "*.md filter=x\n"}
    )
    assert [each[1] for each in repository.found(*SINCE)] == ["cut-by-budget", "gate-loosened"]


def test_moving_to_another_release_shows_what_it_makes_worse(repository):
    repository.commit({"AGENTS.md": RULE, "outlast.toml": 'harnesses = ["claude-code"]\n'})
    repository.write({"outlast.toml": 'harnesses = ["claude-code@2.0.31"]\n'})
    assert errors(repository) == {"claude-code"}
    assert "moves the check to claude-code@2.0.31" in repository.run("check", *SINCE).out


def test_a_release_older_than_all_evidence_gives_no_error(repository):
    ran = repository.write({"AGENTS.md": filler(CODEX_LIMIT) + RULE}).run("check", "--harness", "codex-cli@0.1.0")
    assert (ran.code, "was not measured" in " ".join(ran.out.split())) == (0, True)


def test_warnings_fail_only_when_asked(repository):
    repository.write({"AGENTS.md": RULE, "CLAUDE.md": OTHER})
    assert [repository.run("check", *options).code for options in ((), ("--fail-on", "warning"))] == [0, 1]


def test_git_is_asked_what_it_ignores_and_its_absence_is_named(repository, monkeypatch, home):
    big = {"AGENTS.md": RULE, "lib/AGENTS.md": filler(CODEX_LIMIT)}
    assert repository.write(big | {".git/info/exclude": "lib/\n"}).found() == []
    repository.write({".gitignore": "lib/\n"}).git("add", "-f", "lib")
    monkeypatch.setenv("PATH", str(home))
    (finding,) = repository.findings()
    assert (finding["id"], "git is not installed" in finding["message"]) == ("not-judged", True)


def test_an_untracked_file_does_not_block_a_commit(repository, monkeypatch):
    repository.commit({"AGENTS.md": RULE}).write({"scratch/AGENTS.md": filler(CODEX_LIMIT), "CLAUDE.md": "@gone.md\n"})
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert repository.found(*SINCE) == []
    repository.git("add", "scratch")
    assert repository.found(*SINCE) == [("error", "cut-by-budget", "scratch/AGENTS.md")]


@pytest.mark.parametrize(
    ("written", "is_there"), [("under 50.", True), ("under 500", False), ("under 50,000", False), ("thunder 50", False)]
)
def test_required_text_is_matched_by_whole_words(repository, written, is_there):
    repository.write({"AGENTS.md": f"Stay {written}\n", "outlast.toml": '[[must_survive]]\ntext = "under 50"\n'})
    assert (repository.found() == []) is is_there


def test_markdown_keeps_a_repositorys_text_as_text(repository):
    out = (
        repository.write({"AGENTS.md": "Use <b>[a](b)\n", "CLAUDE.md": OTHER}).run("check", "--format", "markdown").out
    )
    assert "### warning `hidden-file`: Claude Code" in out
    assert r"> Use \<b\>\[a\](b)" in out
