"""What the cases cannot show: long sessions, verdicts, reasons, and the environment."""

import pytest

from outlast.api import Scenario, load_catalogue, predict
from tests.predict.support import ROOT, predicted, problems, snapshot_of, verdicts

NESTED = {"db/AGENTS.md": "Rule.\n", "db/GEMINI.md": "Rule.\n", "db/a.py": ""}
SKILL = "---\nname: {0}\ndescription: Use it.\n---\n{1}\n"


@pytest.mark.parametrize(
    ("harness", "path", "verdict"),
    [
        ("codex-cli", "db/AGENTS.md", "ignored"),
        ("claude-code", "db/AGENTS.md", "returns"),
        ("opencode", "db/AGENTS.md", "returns"),
        ("gemini-cli", "db/GEMINI.md", "lost"),
        ("copilot-cli", "db/AGENTS.md", "lost"),
        ("cursor", "db/AGENTS.md", "unknown"),
        ("cline", "db/AGENTS.md", "ignored"),
        ("aider", "db/AGENTS.md", "ignored"),
    ],
)
def test_a_nested_file_in_a_long_session(harness, path, verdict):
    assert verdicts(predicted(harness, NESTED), path) == [verdict]


def test_an_empty_read_list_leaves_on_demand_files_dormant():
    assert verdicts(predicted("gemini-cli", NESTED, read=()), "db/GEMINI.md") == ["dormant"]


def test_slots_restore_in_a_short_session_and_are_taken_in_a_long_one():
    files = {"db/CLAUDE.md": "Rule.\n", "db/a.py": "pass\n"}
    assert verdicts(predicted("claude-code", files, read=("db/a.py",)), "db/CLAUDE.md") == ["survives"]
    assert verdicts(predicted("claude-code", files), "db/CLAUDE.md") == ["returns"]


def test_a_cut_falls_on_the_exact_byte():
    prediction = predicted("codex-cli", {"AGENTS.md": "x" * 32_000, "db/AGENTS.md": "é\n" * 400}, "db")
    spans = [(span.bytes, span.lines, span.verdict) for span in prediction.spans if span.path == "db/AGENTS.md"]
    assert spans == [((0, 768), (1, 256), "survives"), ((768, 1200), (257, 400), "cut")]
    assert [(use.limit, use.wanted) for use in prediction.budgets] == [(32_768, 33_200)]
    assert prediction.start_tokens == (32_000 + 512) // 4


def test_a_skill_has_a_listing_and_a_body_with_fates_of_their_own():
    prediction = predicted("gemini-cli", {".gemini/skills/a/SKILL.md": SKILL.format("a", "Body.")})
    assert {span.part: span.verdict for span in prediction.spans if not span.is_markup} == {
        "listing": "survives",
        "body": "returns",
    }


def test_a_file_reached_by_two_routes_keeps_both():
    prediction = predicted("copilot-cli", {"AGENTS.md": "Rule.\n", "CLAUDE.md": "@AGENTS.md\n"})
    assert sorted(span.via for span in prediction.spans if span.path == "AGENTS.md") == ["AGENTS.md", "CLAUDE.md"]


def test_a_hidden_file_that_is_imported_is_not_reported_as_ignored():
    prediction = predicted("claude-code", {"AGENTS.md": "Rule.\n", "CLAUDE.md": "@AGENTS.md\n"})
    assert [span.verdict for span in prediction.spans if span.path == "AGENTS.md"] == ["survives"]


@pytest.mark.parametrize(
    ("harness", "files", "path", "reason"),
    [
        ("claude-code", {"AGENTS.md": "a", "CLAUDE.md": "b"}, "AGENTS.md", "hidden by CLAUDE.md"),
        ("claude-code", {"AGENTS.md": "a", "CLAUDE.md": "[a](AGENTS.md)"}, "AGENTS.md", "link to it loads nothing"),
        ("codex-cli", {"AGENTS.md": "a", "AGENTS.override.md": ""}, "AGENTS.md", "the empty AGENTS.override.md"),
        ("codex-cli", {"agents.md": "a"}, "agents.md", "must be spelt AGENTS.md"),
        ("codex-cli", {"AGENTS.md": "@docs/a.md", "docs/a.md": "a"}, "docs/a.md", "imports are not expanded"),
        ("cursor", {".cursor/rules/a.md": "a"}, ".cursor/rules/a.md", "must end in .mdc"),
        ("aider", {"CONVENTIONS.md": "a"}, "CONVENTIONS.md", "only what `read` lists"),
    ],
)
def test_an_ignored_file_has_its_reason(harness, files, path, reason):
    (span,) = (span for span in predicted(harness, files).spans if span.path == path)
    assert span.verdict == "ignored"
    assert reason in span.reason


@pytest.mark.parametrize(
    ("front_matter", "verdict"),
    [
        ("alwaysApply: true\nglobs: none/**", "survives"),
        ("globs: **/*.ts,**/*.tsx", "unknown"),
        ("globs: *.ts", "dormant"),
    ],
)
def test_cursor_takes_unquoted_globs(front_matter, verdict):
    prediction = predicted("cursor", {".cursor/rules/a.mdc": f"---\n{front_matter}\n---\nRule.\n", "src/a.ts": ""})
    assert verdicts(prediction, ".cursor/rules/a.mdc") == [verdict]
    assert "measured" not in {span.evidence for span in prediction.spans}


def test_a_glob_that_matches_nothing_and_a_foreign_key_are_located():
    files = {
        ".claude/rules/a.md": "---\nname: a\npaths: gone/**\n---\nA",
        ".claude/rules/b.md": "---\nglobs: a\n---\nB",
    }
    assert problems(predicted("claude-code", files)) == [
        ("glob-matches-nothing", ".claude/rules/a.md", 3),
        ("foreign-key", ".claude/rules/b.md", 2),
    ]


def test_only_what_is_meant_as_a_file_is_a_broken_import():
    prediction = predicted("claude-code", {"CLAUDE.md": "Ask @dana about @scope/package.\n\n@docs/gone.md\n"})
    assert problems(prediction) == [("broken-import", "CLAUDE.md", 3)]


def test_a_home_variable_moves_the_users_files():
    files = {"~/.codex/AGENTS.md": "Usual.\n", "~/other/AGENTS.md": "Moved.\n"}
    prediction = predicted("codex-cli", files, environ={"CODEX_HOME": "/top/home/other"})
    assert [span.path for span in prediction.spans] == ["~/other/AGENTS.md"]


def test_the_users_own_file_does_not_hide_agents_md_in_a_project_inside_the_home():
    snapshot = snapshot_of({"../.claude/CLAUDE.md": "Mine.\n", "AGENTS.md": "Rule.\n"}, home="/top")
    prediction = predict(load_catalogue(), snapshot, Scenario("claude-code"))
    assert {span.path: span.verdict for span in prediction.spans} == {
        "~/.claude/CLAUDE.md": "survives",
        "AGENTS.md": "survives",
    }


def test_a_project_cannot_trust_itself():
    config = f'developer_instructions = "Rule."\n[projects."{ROOT}"]\ntrust_level = "trusted"\n'
    files = {".codex/config.toml": config}
    assert verdicts(predicted("codex-cli", files), ".codex/config.toml") == ["ignored"]
    assert verdicts(predicted("codex-cli", files, trusted=True), ".codex/config.toml") == ["survives"]


def test_a_hook_that_changed_since_its_approval_does_not_run():
    hooks = '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo Rule."}]}]}}'
    approval = '[hooks.state."/top/home/.codex/hooks.json:session_start:0:0"]\ntrusted_hash = "sha256:00"\n'
    prediction = predicted("codex-cli", {"~/.codex/hooks.json": hooks, "~/.codex/config.toml": approval})
    assert [span.cause for span in prediction.spans] == ["unapproved"]


def test_a_release_without_evidence_is_extrapolated():
    files = {"AGENTS.md": "Rule.\n"}
    assert [span.extrapolated for span in predicted("codex-cli", files).spans] == [False]
    assert [span.extrapolated for span in predicted("codex-cli@9.0.0-nightly.1.g7f", files).spans] == [True]
