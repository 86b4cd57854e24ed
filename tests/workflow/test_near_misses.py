"""A file that nearly loads gets its true cause, and a remedy that fits it."""

import pytest

from outlast.catalogue.pinning.choice import choose_for_project
from outlast.findings.session import SessionOptions, forecast
from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory
from tests.support import link
from tests.workflow.support import OTHER, RULE, scoped, skill

SKILL = skill("ship")
MOVES = [
    ("claude-code", ".claude/skills/ship.md", SKILL, ".claude/skills/ship/SKILL.md"),
    ("codex-cli", ".agents/skills/ship.md", SKILL, ".agents/skills/ship/SKILL.md"),
    ("codex-cli", "AGENT.md", RULE, "AGENTS.md"),
    ("codex-cli", ".codex/AGENTS.md", RULE, "AGENTS.md"),
    ("claude-code", "CLAUDE.txt", RULE, "CLAUDE.md"),
    ("copilot-cli", "copilot-instructions.md", RULE, ".github/copilot-instructions.md"),
    ("cursor", ".cursor/db.mdc", scoped("alwaysApply: true"), ".cursor/rules/db.mdc"),
]


@pytest.mark.parametrize(("harness", "path", "text", "right"), MOVES)
def test_a_file_in_the_wrong_place_is_named_with_the_right_one_and_moved(repository, harness, path, text, right):
    (finding,) = repository.write({path: text, ".github/CODEOWNERS": ""}).findings("--harness", harness)
    assert (finding["id"], finding["remedy"]) == ("misnamed-file", f"Move {path} to {right}.")
    repository.fix(harness)
    assert (repository.read(right), repository.found("--harness", harness)) == (text.encode(), [])


@pytest.mark.parametrize(
    ("path", "remedy"),
    [
        (".claude/skills/team/ship/SKILL.md", "Move .claude/skills/team/ship to .claude/skills/ship."),
        (".claude/skill/ship/SKILL.md", "Move .claude/skill to .claude/skills."),
        (".claude/rule/db.md", "Move .claude/rule to .claude/rules."),
    ],
)
def test_a_folder_in_the_wrong_place_is_named_even_if_another_harness_finds_it(repository, path, remedy):
    found = repository.write({path: SKILL}).findings("--harness", "claude-code", "--harness", "opencode")
    assert [(each["harness"], each["remedy"]) for each in found[:1]] == [("claude-code", remedy)]


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/README.md": RULE, ".claude/skills/ship/SKILL.md": SKILL},
        {".claude/skills/ship/SKILL.md": SKILL, ".claude/skills/ship/examples/a/SKILL.md": SKILL},
        {"AGENTS.md": RULE, "AGENT.md": OTHER, "claude": "#!/bin/sh\n", ".codex/config.toml": ""},
    ],
)
def test_what_only_resembles_a_near_miss_is_left_alone(repository, files):
    found = repository.write(files).found("--harness", "claude-code", "--harness", "codex-cli")
    assert [each for each in found if each[1] != "coverage-gap"] == []


@pytest.mark.parametrize(
    ("harness", "files", "rule", "path"),
    [
        (
            "cursor",
            {".cursor/rules/a.mdc": f"---\nalwaysApply: true\n{RULE}"},
            "malformed-front-matter",
            ".cursor/rules/a.mdc",
        ),
        ("claude-code", {"AGENTS.md": RULE, "CLAUDE.md": "AGENTS.md"}, "link-as-text", "CLAUDE.md"),
        (
            "claude-code",
            {".agents/skills/a/SKILL.md": SKILL, ".claude/skills": "../.agents/skills"},
            "link-as-text",
            ".claude/skills",
        ),
        ("codex-cli", {"AGENTS.md": "Read [the rules](docs/gone.md#top).\n"}, "dead-link", "AGENTS.md"),
        ("copilot-cli", {"AGENTS.md": RULE, "docs/agents.md": OTHER}, "loads-by-accident", "docs/agents.md"),
    ],
)
def test_the_true_cause_is_the_only_finding(repository, harness, files, rule, path):
    assert repository.write(files).found("--harness", harness, notes=True) == [("warning", rule, path)]


def test_links_that_work_or_are_examples_are_not_dead(repository):
    links = "[a](a.md) [b](/db/a.md) [c](db/a.md) [d](https://x.org/a.md) `[e](gone.md)` [f](path/to/x.md) [g](mine.md)"
    files = {"db/AGENTS.md": f"{links}\n```\n[h](gone.md)\n```\n", "db/a.md": "", ".gitignore": "mine.md\n"}
    assert repository.write(files).found(notes=True) == []


def test_a_rule_linked_under_a_refused_suffix_is_reported_and_no_import_is_advised(repository):
    repository.write({"rules/a.mdc": scoped("alwaysApply: true"), ".claude/rules/x": "", ".cursor/rules/x": ""})
    for tool in (".claude", ".cursor"):
        link(repository.folder / tool / "rules/a.mdc", "../../rules/a.mdc")
    assert repository.found() == [("warning", "misnamed-file", ".claude/rules/a.mdc")]
    (finding,) = repository.write({".cursor/rules/b.mdc": RULE}).findings("--harness", "claude-code")[1:]
    assert "does not import `.mdc`" in finding["remedy"]


@pytest.mark.parametrize(
    ("path", "text", "advice"),
    [
        (".claude/rules/db.md", scoped("paths: db/**"), 'set `paths: "**"`'),
        ("db/CLAUDE.md", RULE, "import it from the root's CLAUDE.md"),
    ],
)
def test_advice_on_an_on_demand_file_names_only_keys_that_it_has(repository, path, text, advice):
    (finding,) = repository.write({path: text, "db/a.sql": ""}).findings("--harness", "claude-code", notes=True)
    assert finding["remedy"] == f"If it must always hold, {advice}."


@pytest.mark.parametrize(
    ("harness", "files", "advice"),
    [
        ("aider", {".aider.conf.yaml": "read: AGENTS.md\n"}, "settings to .aider.conf.yml"),
        ("gemini-cli", {".gemini/settings.json": '{"context": {"filename": "AGENTS.md"}}'}, "spelt `context.fileName`"),
    ],
)
def test_a_setting_that_was_nearly_right_is_named(repository, harness, files, advice):
    found = repository.write({"AGENTS.md": RULE} | files).findings("--harness", harness)
    (finding,) = (each for each in found if each["path"] == "AGENTS.md")
    assert advice in finding["remedy"]


def test_predict_says_what_loads_only_because_the_disk_ignores_case():
    source = InMemory({"/p/agents.md": RULE.encode()})
    snapshot = Snapshot(source, "/p", has_git=True, home=None, ignores_case=True)
    options = SessionOptions(start="/p", harnesses=["codex-cli"])
    (finding,) = forecast(choose_for_project(None, None, print), snapshot, options).findings
    assert (finding.rule.id, finding.path) == ("letter-case", "agents.md")
    assert "on Linux it does not load" in finding.message
