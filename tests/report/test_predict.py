import html
import re

import pytest
from markdown_it import MarkdownIt

from outlast.catalogue.loading import load_catalogue
from outlast.cli.main import build_parser
from outlast.cli.options.scenarios import open_session
from outlast.findings.session import forecast
from outlast.report.common.formats import View
from outlast.report.common.terminal import Terminal
from outlast.report.predict import text as predict_text
from tests.support import exact_case_only, valid_document, write_files


def test_json_fits_its_schema_and_names_the_catalogue(outlast):
    document = valid_document(outlast("predict", "--demo", "--format", "json").out)
    assert document["catalogue"] == {"version": load_catalogue().version, "digest": load_catalogue().digest}
    assert len(document["harnesses"]) == 8


def test_text_fits_eighty_columns_and_is_plain_in_a_pipe(outlast):
    out = outlast("predict", "--demo").out
    assert max(map(len, out.splitlines())) <= 80
    assert "\x1b" not in out


def test_colour_changes_nothing_but_colour():
    args = build_parser(["predict"]).parse_args(["predict", "--demo"])
    with open_session(args) as session:
        result = forecast(*session)
    coloured = predict_text.render(result, View(Terminal(colour=True)))
    assert "\x1b[31mcut" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == predict_text.render(result, View())


def test_a_cut_comes_first_with_its_line_its_first_lost_instruction_and_a_remedy(outlast, tmp_path):
    rules = "x" * 32_767 + "\n\n## Database\n\nNever edit an applied migration.\n"
    write_files(tmp_path, {"AGENTS.md": rules, "db/AGENTS.md": "Rule.\n"})
    out = " ".join(outlast("predict", tmp_path).out.split())
    assert re.search(r"1\. Codex CLI: AGENTS.md:5 is cut .*> Never edit an applied migration\. .*project_doc_max", out)


def test_three_hundred_skills_do_not_bury_the_answer(outlast, tmp_path):
    skills = {
        f".claude/skills/s{n}/SKILL.md": f"---\nname: s{n}\ndescription: Use it.\n---\nBody.\n" for n in range(300)
    }
    out = outlast("predict", write_files(tmp_path, skills | {"CLAUDE.md": "Rule.\n"})).out
    assert sum(map(int, re.findall(r"^\.claude/skills/\* \((\d+)\)", out, re.MULTILINE))) == 300
    assert len(out.splitlines()) < 40
    assert ".claude/skills/s299/SKILL.md" in outlast("predict", tmp_path, "--all").out


def test_the_harnesses_that_the_repository_configures_come_first(outlast, tmp_path):
    out = outlast("predict", write_files(tmp_path, {"GEMINI.md": "Rule.\n"})).out
    assert out.splitlines()[2].split()[0] == "gemini"


def test_an_empty_folder_says_so(outlast, tmp_path):
    ran = outlast("predict", tmp_path)
    assert (ran.code, ran.err) == (0, "")
    assert "No instruction files found." in ran.out


def test_no_home_leaves_out_the_users_files_even_above_the_project(outlast, home):
    write_files(home, {".claude/CLAUDE.md": "Mine.\n", "project/AGENTS.md": "Rule.\n"})
    assert "~/.claude/CLAUDE.md" in outlast("predict", home / "project").out
    assert "CLAUDE.md" not in outlast("predict", home / "project", "--no-home").out


def test_a_skill_that_does_not_exist_is_warned_of(outlast):
    assert (
        "no skill called 'deplyo'" in outlast("predict", "--demo", "--harness", "claude-code", "--skill", "deplyo").err
    )


@pytest.mark.parametrize("text", ["<img src=x> | [a](b) *c*", "`a` `` <b>"])
def test_markdown_shows_names_and_text_as_written(outlast, tmp_path, text):
    write_files(tmp_path, {f"{text}/GEMINI.md": f"{text}\n", "GEMINI.md": "Rule.\n"})
    page = MarkdownIt().enable("table").render(outlast("predict", tmp_path, "--format", "markdown").out)
    assert f"<td>{html.escape(text)}/GEMINI.md</td>" in page
    assert f"<p>{html.escape(text)}</p>" in page
    assert not re.search("<(img|a|b)[ >]", page)


def advice(outlast, tmp_path, files, *harnesses):
    project = write_files(tmp_path / "project", {".git/HEAD": "", **files})
    out = outlast("predict", project, *(f"--harness={harness}" for harness in harnesses)).out
    return " ".join(out.partition("What matters most")[2].partition("\n\n")[0].split())


@exact_case_only
def test_one_fault_in_several_harnesses_is_told_once(outlast, tmp_path):
    told = advice(outlast, tmp_path, {"agents.md": "Rule.\n"}, "codex-cli", "opencode")
    assert told.startswith("1. Codex CLI, OpenCode: agents.md:1 does not load: the name must be spelt AGENTS.md.")
    assert "2." not in told


@exact_case_only
def test_a_page_of_documentation_is_not_taken_for_a_misnamed_file(outlast, tmp_path):
    pages = dict.fromkeys(["docs/agents.md", "docs/context.md", "docs/install.md", "api/agents.md"], "Text.\n")
    told = advice(outlast, tmp_path, pages, "codex-cli", "opencode")
    assert "api/agents.md:1" in told
    assert "docs/" not in told
    assert "Likewise" not in told


def test_an_adapter_and_a_silent_hook_are_no_losses(outlast, tmp_path):
    hooks = '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "git fetch"}]}]}}'
    files = {"AGENTS.md": "A.\n", "CLAUDE.md": "@AGENTS.md\n", ".gemini/settings.json": hooks, "web/GEMINI.md": "B.\n"}
    told = advice(outlast, tmp_path, files, "opencode", "gemini-cli")
    assert told.startswith("1. Gemini CLI: web/GEMINI.md:1 is gone for good after a compaction. [")
    assert "CLAUDE.md" not in told
    assert "settings.json" not in told


def test_an_import_written_from_the_root_says_where_paths_start(outlast, tmp_path):
    told = advice(outlast, tmp_path, {".claude/CLAUDE.md": "@docs/a.md\n", "docs/a.md": "A.\n"}, "claude-code")
    assert "`@docs/a.md` names no file from .claude/, where its paths start" in told


@pytest.mark.parametrize(
    ("label", "short"),
    [
        ("docs/ai/SYSTEM_ARCHITECTURE.md", ".../SYSTEM_ARCHITECTU..."),
        (".claude/skills/release-checklist/SKILL.md", ".../release-checklist/"),
        (".claude/skills/deploy/SKILL.md", ".../deploy/SKILL.md"),
        ("**/.agents/skills/* (105)", "**/.agents/skills (105)"),
    ],
)
def test_a_long_path_keeps_what_tells_it_apart(label, short):
    assert predict_text.shortened(label, 24) == short


def test_it_leads_with_an_error_that_shows_only_from_another_start_folder(outlast, tmp_path):
    told = advice(outlast, tmp_path, {"AGENTS.md": "A rule.\n" * 2000, "db/AGENTS.md": "More.\n" * 4000}, "codex-cli")
    assert re.match(r"1\. Codex CLI: db/AGENTS.md:\d+ is cut .* when started in db/", told)
    assert outlast("predict", tmp_path / "project").out.splitlines()[1] == "1 error: cut-by-budget (Codex CLI)."


def test_it_quotes_a_rule_and_not_the_opening(outlast, tmp_path):
    opening = "# Agents\n\nThis file provides guidance to agents.\n\nThe shop sells tea.\n\n- Never push to main.\n"
    assert "> - Never push to main." in advice(
        outlast, tmp_path, {"AGENTS.md": opening, "CLAUDE.md": "B.\n"}, "claude-code"
    )


def test_rows_have_distinct_labels(outlast, tmp_path):
    names = [f"packages/{'very-long-' * 4}{number}/{'same-' * 9}/{name}" for number in "ab" for name in ("AGENTS.md",)]
    rules = {f".claude/rules/r{n}.md": "---\npaths: packages/**\n---\n" * (n % 2) + "Rule.\n" for n in range(12)}
    table = outlast("predict", write_files(tmp_path, dict.fromkeys(names, "Rule.\n") | rules)).out.split("\n\n")[1]
    labels = [
        label for line in table.splitlines()[1:] if (label := re.split(r" +(?:survives|returns|ignored)", line)[0])
    ]
    assert len(set(labels)) == len(labels) == 4
