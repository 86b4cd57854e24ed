"""Each kind of finding is reported where it is true, and `check` is quiet where a loss is meant."""

import json
import os

import pytest

from outlast.base.files import MAX_FILE_BYTES
from outlast.findings.lines import MAX_LINES, lines_of
from outlast.findings.opening import open_repository
from outlast.predict.context.limits import MAX_PARSED_BYTES
from tests.support import write_files
from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, filler, harness_options, scoped, skill

CODE = {"db/schema.sql": "select 1;\n"}
CLAUDE_RULE, SKILL = ".claude/rules/db.md", ".claude/skills/ship/SKILL.md"

PRINTING = """echo '{"hookSpecificOutput": {"additionalContext": "Use pnpm."}}'"""


def hook(event, command):
    entry = {"hooks": [{"type": "command", "command": command}]}
    return {".claude/settings.json": json.dumps({"hooks": {event: [entry]}}, indent=1)}


KINDS = {
    "cut-by-budget": ("codex-cli", {"AGENTS.md": filler(CODEX_LIMIT) + RULE}, "error", "AGENTS.md"),
    "broken-import": ("claude-code", {"CLAUDE.md": f"{RULE}@docs/gone.md\n"}, "error", "CLAUDE.md"),
    "malformed-settings": ("claude-code", {".claude/settings.json": '{"a" 1}'}, "error", ".claude/settings.json"),
    "hidden-file": ("claude-code", {"AGENTS.md": RULE, "CLAUDE.md": OTHER}, "warning", "AGENTS.md"),
    "no-instructions": ("gemini-cli", {"AGENTS.md": RULE}, "warning", "AGENTS.md"),
    "unloaded-file": ("codex-cli", {"AGENTS.md": OTHER, "GEMINI.md": RULE}, "warning", "GEMINI.md"),
    "misnamed-file": ("codex-cli", {"agents.md": RULE}, "warning", "agents.md"),
    "dropped-file": ("claude-code", {".claude/agents/a.md": scoped("name: a")}, "warning", ".claude/agents/a.md"),
    "import-refused": (
        "claude-code",
        {"CLAUDE.md": "@1.md\n", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)}, "5.md": RULE},
        "warning",
        "5.md",
    ),
    "lost-at-compaction": ("gemini-cli", {"GEMINI.md": OTHER, "db/GEMINI.md": RULE}, "note", "db/GEMINI.md"),
    "skill-end-cut": ("claude-code", {SKILL: skill("ship", filler(21_000))}, "warning", SKILL),
    "listing-cut": ("claude-code", {SKILL: scoped(f"description: {'Ship it. ' * 300}")}, "warning", SKILL),
    "glob-matches-nothing": ("claude-code", {CLAUDE_RULE: scoped("paths: sql/**")}, "warning", CLAUDE_RULE),
    "foreign-key": ("claude-code", {CLAUDE_RULE: scoped("globs: db/**")}, "warning", CLAUDE_RULE),
    "malformed-front-matter": ("claude-code", {CLAUDE_RULE: scoped("paths:\n- a\n b: [")}, "warning", CLAUDE_RULE),
    "hook-output-dropped": ("claude-code", hook("PreCompact", "echo Use pnpm."), "warning", ".claude/settings.json"),
    "hook-output-cut": (
        "claude-code",
        {**hook("UserPromptSubmit", "cat notes.md"), "notes.md": filler(12_000)},
        "warning",
        "notes.md",
    ),
    "name-taken": (
        "claude-code",
        {SKILL: skill("ship"), ".claude/commands/ship.md": RULE},
        "note",
        ".claude/commands/ship.md",
    ),
    "import-not-followed": ("codex-cli", {"AGENTS.md": f"{OTHER}@a.md\n", "a.md": RULE}, "note", "a.md"),
    "gone-until-triggered": ("claude-code", {CLAUDE_RULE: scoped("paths: db/**")}, "note", CLAUDE_RULE),
}


@pytest.mark.parametrize("code", KINDS)
def test_each_kind_is_reported_once_with_its_place_evidence_and_remedy(repository, code):
    harness, files, severity, path = KINDS[code]
    (finding,) = repository.write(files | CODE).findings("--harness", harness, notes=severity == "note")
    assert (finding["id"], finding["severity"], finding["path"]) == (code, severity, path)
    assert 1 <= finding["line"] <= files[path].count("\n") + 1
    assert (finding["harness"], finding["evidence"]) == (harness, "measured")
    assert finding["remedy"]
    assert finding["records"]


def test_a_cut_names_the_first_rule_lost_its_bytes_and_the_files_on_the_same_budget(repository):
    repository.write({"AGENTS.md": filler(CODEX_LIMIT - len(OTHER)), "db/AGENTS.md": OTHER + RULE})
    (finding,) = repository.findings()
    assert (finding["path"], finding["line"], finding["text"]) == ("db/AGENTS.md", 2, RULE.strip())
    assert finding["ranges"] == [[len(OTHER), len(OTHER + RULE)]]
    assert (finding["starts"], finding["related"]) == (["db"], ["AGENTS.md"])


def test_copies_of_a_rule_that_differ_have_drifted(repository):
    repository.write(
        {
            "AGENTS.md": "- Run the tests with `pnpm test` before a commit.\n- Ask Codex to keep changes small.\n",
            "GEMINI.md": "- Ask Gemini to keep\n  changes small.\n- Run the tests with `npm test` before a commit.\n",
        }
    )
    (finding,) = repository.findings()
    assert (finding["id"], finding["path"], finding["line"]) == ("drifted-rule", "GEMINI.md", 3)
    assert "AGENTS.md:1" in finding["message"]
    assert "pnpm" in finding["message"]


@pytest.mark.parametrize(
    ("ours", "theirs", "has_drifted"),
    [
        ("Do what is asked, nothing more or less", "Do what has been asked, nothing more or less", False),
        ("Has a name and one owner", "The package has a name and one owner", False),
        ("Push to main after the review", "Never push to main after the review", True),
        ("Keep lines under 80 characters", "Keep lines under 120 characters", True),
        ("Run the tests before every commit", "Run the tests and lint before every commit", False),
        ("Do not push to the shared branch today", "Never push to the shared branch today", False),
        ("Always push to the shared branch today", "Never push to the shared branch today", True),
        ("Install every new package with pnpm", "Install every new package with pnpm, not npm", False),
        ("Install every new package with pnpm", "Install every new package with yarn", True),
        ("Put every new handler in src/calls/ now", "Put every new handler in src/server/calls/ now", True),
        ("Write every new view with React hooks", "Write every new view with Solid hooks", True),
        ("Check every new view before you merge", "Verify every new view before you merge", False),
        ("Bitte auf den Hauptzweig pushen", "Bitte nicht auf den Hauptzweig pushen", True),
    ],
)
def test_drift_needs_another_negation_number_path_or_name(repository, ours, theirs, has_drifted):
    found = repository.write({"AGENTS.md": f"- {ours}.\n", "GEMINI.md": f"- {theirs}.\n"}).found()
    assert found == [("warning", "drifted-rule", "GEMINI.md")] * has_drifted


@pytest.mark.parametrize("top", ["a\n" * MAX_LINES, "a" * MAX_PARSED_BYTES], ids=["lines", "bytes"])
def test_a_huge_file_is_not_split_to_its_end_yet_a_rule_there_is_not_taken_for_a_copy(repository, top):
    repository.write({"AGENTS.md": top + RULE + OTHER, "CLAUDE.md": top + OTHER})
    assert ("warning", "hidden-file", "AGENTS.md") in repository.found("--harness", "claude-code")
    snapshot = open_repository(str(repository.folder))
    assert len(lines_of(snapshot, f"{snapshot.root}/AGENTS.md")) <= MAX_LINES + 1


def test_what_cannot_be_read_is_an_error(repository):
    os.truncate(repository.write({"AGENTS.md": RULE}).folder / "AGENTS.md", MAX_FILE_BYTES + 1)
    assert repository.found() == [("error", "unreadable", "AGENTS.md")]


QUIET = {
    "import": {"AGENTS.md": RULE, "CLAUDE.md": f"@AGENTS.md\n{OTHER}"},
    "import-in-a-sentence": {"AGENTS.md": RULE, "CLAUDE.md": "Our rules are in @AGENTS.md\n", "opencode.json": "{}"},
    "always-applied": {"AGENTS.md": scoped("globs: db/**\nalwaysApply: true"), "CLAUDE.md": "@AGENTS.md\n", **CODE},
    "subagent-for-people": {
        "AGENTS.md": RULE,
        ".github/copilot-instructions.md": OTHER,
        ".github/agents/a.md": scoped("name: a\ndescription: Ships.\ndisable-model-invocation: true", "Ship it.\n"),
    },
    "identical-copy": {"AGENTS.md": RULE, "CLAUDE.md": RULE.replace("\n", "\r\n")},
    "path-scoped-rule": {CLAUDE_RULE: scoped("paths: db/**"), **CODE},
    "scoped-rule-that-is-lost": {".github/instructions/db.instructions.md": scoped("applyTo: db/**"), **CODE},
    "both-tools-keys": {CLAUDE_RULE: scoped("paths: db/**\nglobs: db/**"), **CODE},
    "template": {"AGENTS.md": RULE, "templates/AGENTS.md": filler(CODEX_LIMIT)},
    "ignored-folder": {"AGENTS.md": RULE, ".gitignore": "build/\n", "build/AGENTS.md": filler(CODEX_LIMIT)},
    "another-repository": {"AGENTS.md": RULE, "lib/.git": "gitdir: x\n", "lib/AGENTS.md": filler(CODEX_LIMIT)},
    "optional-import": {"CLAUDE.md": f"{RULE}@mine.md\n", ".gitignore": "mine.md\n"},
    "import-from-home": {"CLAUDE.md": f"{RULE}@~/notes/mine.md\n"},
    "mentions": {"CLAUDE.md": "Ask @alice, or write to a@example.com. Use @types/node and @tanstack/react-query.\n"},
    "page-about-agents": {"AGENTS.md": RULE, "docs/agents.md": OTHER},
    "empty-files": {"AGENTS.md": "", "CLAUDE.md": "", "db/AGENTS.md": "\n"},
    "pointer": {"AGENTS.md": "Please read `./CLAUDE.md` for context.\n", "CLAUDE.md": RULE},
    "near-copy": {"AGENTS.md": filler(2000) + RULE, "CLAUDE.md": filler(2000)},
    "installed-skill": {SKILL: skill("ship", filler(21_000)), ".claude/skills/ship/LICENSE.txt": ""},
    "rules-on-request": {"AGENTS.md": RULE, **{f".cursor/rules/{n}.mdc": scoped("description: Db.") for n in "abc"}},
    "nothing": {},
}


@pytest.mark.parametrize("layout", QUIET)
def test_a_sound_layout_has_no_error_or_warning(repository, layout):
    assert repository.write(QUIET[layout]).found() == []


@pytest.mark.parametrize(
    ("command", "severity"),
    [("git config core.hooksPath .githooks", None), (PRINTING, "warning")],
)
def test_a_start_hook_is_a_loss_only_if_it_is_seen_to_print(repository, command, severity):
    (settings,) = hook("SessionStart", command).values()
    found = repository.write({".gemini/settings.json": settings}).found(notes=True)
    assert found == [(severity, "lost-at-compaction", ".gemini/settings.json")] * bool(severity)


def test_a_silent_start_hook_does_not_hide_one_that_prints(repository):
    commands = ("git fetch", PRINTING)
    groups = [{"hooks": [{"type": "command", "command": command}]} for command in commands]
    found = repository.write({".gemini/settings.json": json.dumps({"hooks": {"SessionStart": groups}})}).found()
    assert found == [("warning", "lost-at-compaction", ".gemini/settings.json")]


def test_a_tracked_file_is_the_teams_even_if_gitignore_covers_it(repository):
    repository.write({".gitignore": "CLAUDE.md\n", "CLAUDE.md": RULE, "db/CLAUDE.md": "@gone.md\n"})
    report = repository.check()
    assert (report["findings"], report["left_out"]) == ([], ["db/CLAUDE.md"])
    repository.git("add", "-f", "db/CLAUDE.md")
    assert repository.found() == [("error", "broken-import", "db/CLAUDE.md")]


@pytest.mark.parametrize(
    ("link", "target", "severity"),
    [
        ("CLAUDE.md", "gone.md", "error"),
        ("db/CLAUDE.md", "CLAUDE.md", "error"),
        (".claude/skills", "../gone", "error"),
        (".claude/skills/ship", "../../gone", "error"),
        ("CLAUDE.md", "mine.md", "note"),
        ("CLAUDE.md", "../elsewhere.md", "note"),
        ("GEMINI.md", "gone.md", None),
    ],
)
def test_a_symlink_that_leads_nowhere_is_reported_where_a_chosen_harness_looks(repository, link, target, severity):
    (repository.write({".gitignore": "mine.md\n"}).folder / link).parent.mkdir(parents=True, exist_ok=True)
    (repository.folder / link).symlink_to(target)
    assert repository.found("--harness", "claude-code", notes=True) == [(severity, "broken-import", link)] * bool(
        severity
    )


def test_an_import_from_a_submodule_that_was_not_fetched_is_a_note(repository):
    (repository.commit({"CLAUDE.md": "@lib/RULES.md\n"}).folder / "lib").mkdir()
    assert repository.found() == [("error", "broken-import", "CLAUDE.md")]
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{repository.git('rev-parse', 'HEAD')},lib")
    assert repository.found(notes=True) == [("note", "broken-import", "CLAUDE.md")]


def test_skills_that_cannot_all_outlast_a_compaction_are_notes(repository):
    repository.write({f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", filler(19_000)) for n in range(7)})
    assert {each[:2] for each in repository.found(notes=True)} == {("note", "skills-crowded-out")}


def test_a_symlink_shares_one_file(repository):
    (repository.write({"AGENTS.md": RULE}).folder / "CLAUDE.md").symlink_to("AGENTS.md")
    assert repository.found(notes=True) == []


def test_the_remedy_never_edits_the_document_behind_a_symlink(repository):
    repository.write({"AGENTS.md": RULE, "CONTRIBUTING.md": OTHER})
    (repository.folder / "CLAUDE.md").symlink_to("CONTRIBUTING.md")
    (finding,) = repository.findings()
    assert finding["remedy"] == (
        "CLAUDE.md is a symlink to CONTRIBUTING.md, so add the line `@../AGENTS.md` to .claude/CLAUDE.md."
    )


def test_the_harnesses_are_those_asked_for_else_listed_else_configured(repository):
    def checked(*harnesses):
        return [each["id"] for each in repository.check(*harness_options(harnesses))["harnesses"]]

    assert checked() == []
    repository.write({"db/GEMINI.md": RULE})
    assert checked() == ["gemini-cli"]
    repository.write({"CLAUDE.md": RULE})
    assert checked() == ["claude-code"]
    repository.write({"outlast.toml": 'harnesses = ["aider", "cline"]\n'})
    assert checked() == ["aider", "cline"]
    assert checked("opencode") == ["opencode"]


def test_nothing_in_the_home_or_above_the_root_counts(repository, home, tmp_path):
    repository.write({"AGENTS.md": filler(CODEX_LIMIT) + RULE, ".claude/settings.json": "{}"})
    before = repository.check()
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text("project_doc_max_bytes = 99999\n")
    (tmp_path / "CLAUDE.md").write_text("@gone.md\n")
    assert repository.check() == before


def test_any_folder_of_the_repository_gives_the_same_report(repository, outlast):
    repository.write({"AGENTS.md": filler(CODEX_LIMIT) + RULE, **CODE})
    assert outlast("check", repository.folder / "db") == repository.run("check")


def test_an_agent_that_stops_the_harness_is_one_error(outlast, tmp_path):
    files = {".git/HEAD": "", "AGENTS.md": RULE, ".opencode/agents/a.md": scoped("color: blue")}
    ran = outlast("check", write_files(tmp_path / "shop", files), "--harness", "opencode", "--format", "json")
    assert [(each["id"], each["severity"]) for each in json.loads(ran.out)["findings"]] == [
        ("malformed-settings", "error")
    ]
