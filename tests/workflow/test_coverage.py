"""What one harness gets and another does not, and totals against their limits."""

import os

import pytest

from tests.support import link, posix_only
from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, filler, scoped, skill

TEAM = {"outlast.toml": 'harnesses = ["claude-code", "codex-cli"]\n', "AGENTS.md": OTHER, "CLAUDE.md": "@AGENTS.md\n"}
SKILLS = {f".claude/skills/{name}/SKILL.md": skill(name) for name in ("ship", "test", "lint")}


def test_one_finding_counts_what_a_harness_lacks(repository):
    (finding,) = repository.write(TEAM | SKILLS | {".claude/rules/a.md": RULE, "db/CLAUDE.md": RULE}).findings()
    assert (finding["id"], finding["harness"], len(finding["related"])) == ("coverage-gap", "codex-cli", 4)
    assert "gets 0 of 3 skills, 0 of 1 rule and 0 of 1 nested file that Claude Code gets" in finding["message"]


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({f".agents/skills/{name}/SKILL.md": skill(name) for name in ("ship", "test", "lint")}, None),
        ({f".agents/skills/{name}/SKILL.md": skill(name) for name in ("ship", "test")}, "note"),
        ({"AGENTS.md": "Look in .claude/skills for procedures.\n"}, "note"),
        ({"outlast.toml": TEAM["outlast.toml"] + '[[ignore]]\nid = "coverage-gap"\npath = ".claude/skills"\n'}, None),
    ],
)
def test_copies_small_gaps_and_pointers_are_quiet(repository, files, severity):
    found = repository.write(TEAM | SKILLS | files).found(notes=True)
    assert [each[0] for each in found if each[1] == "coverage-gap"] == [severity] * bool(severity)


@posix_only
@pytest.mark.parametrize(
    ("own", "made"),
    [({}, ".agents/skills"), ({".agents/skills/ship/SKILL.md": skill("ship")}, ".agents/skills/lint")],
)
def test_fix_links_the_skills_and_lists_the_nested_name(repository, own, made):
    fixed = repository.write(TEAM | SKILLS | own | {"db/CLAUDE.md": RULE}).fix()
    assert {each["kind"] for each in fixed["fixes"]} == {"link", "list"}
    assert os.readlink(repository.folder / made).startswith("../")
    assert (repository.found(), repository.fix()["changes"]) == ([], [])


@posix_only
def test_git_applies_the_diff_of_a_link(repository):
    (change,) = repository.write(TEAM | SKILLS).fix(options=())["changes"]
    repository.git("apply", given=change["diff"].encode())
    assert repository.found() == []


def test_fix_makes_a_symlink_where_the_repository_shares_by_symlink(repository):
    link(repository.write({"AGENTS.md": OTHER, "db/AGENTS.md": RULE}).folder / "CLAUDE.md", "AGENTS.md")
    repository.fix("claude-code")
    assert os.readlink(repository.folder / "db/CLAUDE.md") == "AGENTS.md"


def test_an_import_that_is_not_expanded_is_no_instruction(repository):
    found = repository.write({"GEMINI.md": RULE, "AGENTS.md": "@GEMINI.md\n"}).found("--harness", "codex-cli")
    assert found == [("warning", "no-instructions", "GEMINI.md")]


def test_nested_files_that_are_lost_are_one_note(repository):
    repository.write({"GEMINI.md": OTHER, "db/GEMINI.md": RULE, "web/GEMINI.md": RULE})
    (finding,) = repository.findings(notes=True)
    assert (finding["severity"], finding["related"]) == ("note", ["web/GEMINI.md"])


@pytest.mark.parametrize(("size", "found"), [(CODEX_LIMIT - 4000, []), (CODEX_LIMIT - 1000, ["budget-nearly-full"])])
def test_a_budget_that_is_nearly_full_is_noted(repository, size, found):
    repository.write({"AGENTS.md": filler(size - 1000), "db/AGENTS.md": filler(1000)})
    assert [(each["id"], each["starts"]) for each in repository.findings(notes=True)] == [(id, ["db"]) for id in found]


def test_a_ceiling_on_tokens_holds_in_every_folder_and_since_minds_only_growth(repository):
    repository.commit({"AGENTS.md": filler(400), "db/AGENTS.md": filler(800), "outlast.toml": "max_start_tokens = 200"})
    assert repository.found() == [("error", "start-tokens", "db/AGENTS.md")]
    assert repository.write({"AGENTS.md": filler(380)}).found("--since", "HEAD") == []
    assert repository.write({"AGENTS.md": filler(500)}).run("check", "--since", "HEAD").code == 1


def test_a_folders_skills_can_overfill_a_budget_that_the_roots_fit(repository):
    def skills(folder, count):
        front = {f"{folder}{n}": f"name: s{len(folder)}-{n}\ndescription: {'Use it well. ' * 70}" for n in range(count)}
        return {f"{name}/SKILL.md": scoped(text) for name, text in front.items()}

    assert repository.write(skills(".github/skills/s", 10)).found() == []
    found = repository.write(skills("db/.github/skills/t", 10)).findings()
    assert {(each["id"], *each["starts"]) for each in found} == {("listing-cut", "db")}


def test_a_verdict_that_rests_on_an_assumption_names_it_and_can_be_settled(repository):
    front = f"description: {'Use it well. ' * 40}"
    repository.write({f".claude/skills/s{n}/SKILL.md": scoped(front) for n in range(20)})
    assert repository.found() == []
    small = repository.findings("--assume", "window=200000")
    assert {each["id"] for each in small} == {"listing-cut"}
    assert "depends on" in repository.run("predict").out
    assert repository.write({"outlast.toml": "[conditions.claude-code]\nwindow = 200000\n"}).findings() == small


@pytest.mark.parametrize("settings", ["windw = 1", '"env:HOME" = "/"', "claud = {window = 1}", "window = [1]"])
def test_only_known_conditions_can_be_set_by_a_repository(repository, settings):
    ran = repository.write({"CLAUDE.md": RULE, "outlast.toml": f"[conditions]\n{settings}\n"}).run("check")
    assert (ran.code, "conditions." in ran.err) == (2, True)
    assert repository.run("predict").code == 0
