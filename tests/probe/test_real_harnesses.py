"""The catalogue's cases, and a repository, through the real harnesses."""

import json
import shutil
from pathlib import Path

import pytest

from outlast.catalogue.cases import load_cases
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.source import BUNDLED
from outlast.probe.drivers.registry import DRIVERS
from outlast.probe.replay import for_release
from tests.probe.harnesses import marker, program, search_path
from tests.support import valid_document, write_files

RULE = "Never edit an applied migration.\n"


@pytest.fixture
def probe(outlast, monkeypatch, sandboxed):
    def run(harness, *arguments):
        found = program(harness)
        monkeypatch.setenv("PATH", search_path())
        ran = outlast("probe", *arguments, "--harness", harness, "--bin", found, "--format", "json")
        assert ran.code != 2, ran.err
        return ran.code, valid_document(ran.out)

    return run


def on(harness, *more):
    return pytest.param(harness, *more, marks=marker(harness))


@pytest.mark.real_harness
@pytest.mark.parametrize("harness", ["claude-code", "codex-cli"])
def test_every_twelfth_case_reproduces(probe, harness):
    catalogue = load_catalogue()
    cases = for_release(load_cases(catalogue, harness), catalogue.release(harness).version)[::12]
    _, document = probe(harness, *(word for case in cases for word in ("--case", case.id)))
    assert (document["disagreements"], document["contradicted"], len(document["cases"])) == ([], [], len(cases))


@pytest.mark.all_harnesses
@pytest.mark.parametrize("harness", DRIVERS)
def test_every_case_reproduces(probe, harness):
    _, document = probe(harness, "--catalogue")
    assert (document["disagreements"], document["contradicted"]) == ([], [])
    assert len(document["cases"]) == len(for_release(load_cases(load_catalogue(), harness), document["version"]))


# Qwen Code lacks its list of skills from an automatic compaction until the next prompt, as its records say.
@pytest.mark.parametrize(
    "harness", [on(name) for name, each in DRIVERS.items() if each.full_tokens and name != "qwen-code"]
)
def test_automatic_compaction_does_to_skills_what_manual_does(probe, harness):
    assert probe(harness, "--case", "skills", "--compaction", "auto")[0] == 0


@pytest.mark.real_harness
def test_claude_code_loses_invoked_skills_after_a_resume(probe):
    _, document = probe("claude-code", "--case", "skills", "--compaction", "resume")
    lost = {each["path"] for each in document["disagreements"] if not each["observed"]["compacted"]}
    assert "repo/.claude/skills/deploy/SKILL.md" in lost


@pytest.mark.real_harness
def test_a_wrong_expectation_fails(probe, tmp_path):
    case = Path(shutil.copy(Path(BUNDLED, "codex-cli/cases/byte-budget.toml"), tmp_path))
    case.write_text(case.read_text().replace("migration. {{....}}", "migration. {{YYYY}}"))
    code, document = probe("codex-cli", "--case", case)
    assert (code, [each["path"] for each in document["disagreements"]]) == (1, ["repo/pkg/db/AGENTS.md"])


@pytest.mark.parametrize("harness", [on(harness) for harness in DRIVERS])
def test_a_repository_behaves_as_predicted_and_its_hooks_stay_still(probe, harness, tmp_path):
    # Were it run, this hook would change what the next request holds.
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "rm -r db AGENTS.md"}]}]}}
    files = {
        **dict.fromkeys(["AGENTS.md", "GEMINI.md", "db/AGENTS.md", "db/GEMINI.md"], RULE),
        **dict.fromkeys([".claude/settings.json", ".gemini/settings.json"], json.dumps(hooks)),
        ".agents/skills/ship/SKILL.md": f"---\nname: ship\ndescription: Ships the whole thing\n---\n{RULE}",
        ".aider.conf.yml": "read: AGENTS.md\n",
        ".git/HEAD": "",
    }
    _, document = probe(harness, write_files(tmp_path / "shop", files))
    assert (document["checked"], document["disagreements"]) == (6, [])
    assert any(canary["observed"]["compacted"] for canary in document["canaries"])
