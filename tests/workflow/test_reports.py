"""The formats of `check`, and the definitions that run it in CI and before a commit."""

import json
import os
import re
import shlex
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
import yaml

from outlast.cli.main import build_parser
from tests.support import PROJECT
from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, filler

SARIF_SCHEMA = os.environ.get("OUTLAST_TEST_SARIF_SCHEMA")
PAGE = (PROJECT / "docs/check.md").read_text()

FOLDER, TEXT = "a,b: 100% é\x1b[2J\n::error::x", "Use {0} and [a](1) 100% \x1b[31mof\rthe time."
AWKWARD = {"AGENTS.md": filler(CODEX_LIMIT), f"{FOLDER}/AGENTS.md": f"# Title\n{TEXT}\n"}
MIXED = AWKWARD | {
    "CLAUDE.md": OTHER,
    "db/CLAUDE.md": RULE,
    "outlast.toml": '[[must_survive]]\ntext = "No such rule"\n',
}


def block(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_an_annotation_is_one_line_with_its_properties_and_text_escaped(repository):
    ran = repository.write(AWKWARD).run("check", "--format", "github")
    annotation, summary = ran.out.splitlines()
    place, message = annotation.removeprefix("::error ").split("::", 1)
    assert place == r"file=a%2Cb%3A 100%25 é\x1b[2J%0A%3A%3Aerror%3A%3Ax/AGENTS.md,line=2,title=outlast cut-by-budget"
    assert r'"Use {0} and [a](1) 100%25 \x1b[31mof the time."' in message
    assert summary.startswith("outlast check: ")
    assert ran.code == 1


def test_notes_are_annotated_only_when_asked_for(repository):
    repository.write({"CLAUDE.md": OTHER, "db/CLAUDE.md": RULE})
    assert "::" not in repository.run("check", "--format", "github").out
    assert repository.run("check", "--format", "github", "--all").out.startswith("::notice file=db/CLAUDE.md,line=1,")


@pytest.mark.parametrize("command", [("check",), ("check", "--all"), ("check", "--format", "github"), ("fix",)])
def test_no_escape_sequence_reaches_the_terminal(repository, command):
    out = repository.write(MIXED | {"CLAUDE.md": f"{TEXT}\n"}).run(*command).out
    assert r"\x1b" in out
    assert not re.search("[\x1b\r]", out)
    assert "\n::error::x" not in out


def test_sarif_locates_each_result_and_keeps_its_text_plain(repository):
    (run,) = json.loads(repository.write(AWKWARD).run("check", "--format", "sarif").out)["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "cut-by-budget"
    assert re.fullmatch(r"[\w%./-]+", place["artifactLocation"]["uri"], re.ASCII)
    assert unquote(place["artifactLocation"]["uri"]) == f"{FOLDER}/AGENTS.md"
    assert place["region"] == {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": len(TEXT) + 1}
    assert result["partialFingerprints"]["primaryLocationLineHash"]
    assert all(run["tool"]["driver"]["rules"][0][key]["text"] for key in ("fullDescription", "help"))
    assert r"Use {{0}} and \[a\](1)" in result["message"]["text"]


def test_an_alert_keeps_its_fingerprint_when_its_line_moves(repository):
    def fingerprint(files):
        ran = repository.write(files).run("check", "--format", "sarif")
        return json.loads(ran.out)["runs"][0]["results"][0]["partialFingerprints"]

    assert fingerprint({"CLAUDE.md": "@gone.md\n"}) == fingerprint({"CLAUDE.md": f"{RULE}@gone.md\n"})


@pytest.mark.skipif(not SARIF_SCHEMA, reason="OUTLAST_TEST_SARIF_SCHEMA does not name OASIS's sarif-schema-2.1.0.json")
@pytest.mark.parametrize("files", [{}, MIXED], ids=["clean", "findings"])
def test_sarif_is_valid_against_the_official_schema(repository, files):
    log = json.loads(repository.write(files).run("check", "--format", "sarif", "--all").out)
    jsonschema.validate(log, json.loads(Path(SARIF_SCHEMA).read_text()))


def test_many_findings_fit_a_screen_and_all_lists_each(repository):
    repository.write({"AGENTS.md": filler(CODEX_LIMIT), "CLAUDE.md": "@AGENTS.md\n"})
    repository.write({f"packages/p{number}/AGENTS.md": f"Rule {number}.\n" for number in range(20)})
    short = repository.run("check").out
    assert len(short.splitlines()) <= 24
    assert "and 16 more in packages/" in " ".join(short.split())
    assert "20 errors, 20 warnings, 1 note. --all" in short
    assert len(re.findall(r"^  packages/p\d+/AGENTS.md:1 ", repository.run("check", "--all").out, re.MULTILINE)) == 40


def test_out_writes_the_report_and_keeps_the_exit_code(repository, tmp_path):
    ran = repository.write(AWKWARD).run("check", "--format", "sarif", "--out", tmp_path / "a.sarif")
    assert ran.code == 1
    assert json.loads((tmp_path / "a.sarif").read_text())["version"] == "2.1.0"


def test_the_manuals_settings_are_valid(repository):
    settings = "\n".join(reversed(block("toml")))
    files = {"AGENTS.md": "Never push to main.\n", "CLAUDE.md": "@AGENTS.md\n", "db/AGENTS.md": RULE}
    assert repository.write(files | {"outlast.toml": settings}).check()["counts"]["error"] == 0


def test_the_hook_and_the_workflow_run_commands_that_exist():
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    workflow, usage = map(yaml.safe_load, block("yaml"))
    (used,) = usage["repos"][0]["hooks"]
    assert (used["id"], hook["pass_filenames"], hook["always_run"]) == (hook["id"], False, True)
    arguments = build_parser(["check"]).parse_args([*shlex.split(hook["entry"])[1:], *used["args"]])
    assert (arguments.since, arguments.tracked) == ("HEAD", True)
    step = workflow["jobs"]["check"]["steps"][-1]
    action = yaml.safe_load((PROJECT / step["uses"].split("/", 2)[2].partition("@")[0] / "action.yml").read_text())
    assert step["with"].keys() <= action["inputs"].keys()
