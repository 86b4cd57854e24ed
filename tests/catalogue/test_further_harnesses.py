"""Where the opt-in harnesses appear, and the facts about Cursor that no case can hold."""

import pytest

from tests.catalogue.support import reported
from tests.support import write_files

RULE = "Never edit an applied migration.\n"


def predicted_for(outlast):
    return {harness["id"] for harness in reported(outlast, "predict")["harnesses"]}


@pytest.mark.parametrize(
    ("sign", "harness"),
    [
        (".github/copilot-instructions.md", "copilot-vscode"),
        (".pi/APPEND_SYSTEM.md", "pi"),
        (".kilocode/rules/a.md", "kilo"),
        (".vibe/config.toml", "mistral-vibe"),
        (".kimi-code/AGENTS.md", "kimi-code"),
    ],
)
def test_a_harness_appears_once_a_repository_configures_it(project, outlast, sign, harness):
    write_files(project, {"AGENTS.md": RULE})
    usual = predicted_for(outlast)
    write_files(project, {sign: "\n"})
    assert predicted_for(outlast) - usual == {harness}


def test_both_copilots_fit_in_80_columns(project, outlast):
    write_files(project, {".github/instructions/db.instructions.md": f'---\napplyTo: "db/**"\n---\n{RULE}'})
    table = [line for line in outlast("predict").out.splitlines() if "copilot" in line and "vscode" in line]
    assert table
    assert max(map(len, table)) <= 80


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({".cursorrules": RULE}, "survives"),
        ({"CLAUDE.local.md": RULE}, "survives"),
        ({"AGENTS.md": "A note.\n" * 13_000 + RULE}, "cut"),
        ({"AGENTS.md": RULE, ".cursorignore": "AGENTS.md\n"}, "ignored"),
        ({".cursor/rules/db.mdc": RULE}, "dormant"),
    ],
)
def test_cursor_is_predicted_as_its_loader_reads(project, outlast, files, verdict):
    write_files(project, files)
    assert f"Cursor: {verdict}" in outlast("why", "Never edit", "--harness", "cursor").out
