"""`outlast probe`, with the toy harness standing in for Claude Code."""

import shutil
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest

from outlast.catalogue.loading import load_catalogue
from tests.support import PROJECT, valid_document, write_files

RULE = "Never edit an applied migration.\n"


@pytest.fixture
def probe(outlast, toy):
    return lambda *arguments: outlast("probe", *arguments, "--harness", "claude-code", "--bin", toy)


@pytest.fixture
def case_file(tmp_path):
    def write(text, more=""):
        head = 'id = "claude-code/mine"\nversion = "2.1.358"\ndate = 2026-12-25\n'
        return write_files(tmp_path, {"mine.toml": f'{head}[files]\n"repo/AGENTS.md" = "{text}"\n{more}'}) / "mine.toml"

    return write


def test_a_right_expectation_passes_and_confirms_its_records(probe, case_file):
    ran = probe("--case", case_file("{{YYYY}}"), "--format", "json")
    document = valid_document(ran.out)
    assert (ran.code, document["checked"], document["disagreements"], document["contradicted"]) == (0, 1, [], [])
    assert "claude-code/agents-md" in document["confirmed"]
    assert "[1/1] claude-code/mine" in ran.err


def test_a_wrong_expectation_fails(probe, case_file):
    ran = probe("--case", case_file("{{YY.Y}}"))
    assert ran.code == 1
    assert "YYYY  YY.Y      YYYY       repo/AGENTS.md:1" in ran.out


def test_a_run_that_matches_its_case_and_contradicts_the_prediction_fails(probe, case_file):
    ran = probe("--case", case_file("{{YYYY}}", '"repo/ALWAYS.md" = "{{YYYY}}"'))
    assert (ran.code, "1 disagreement." in ran.out) == (1, True)


def test_a_repository_that_fills_the_context_is_checked_with_fewer_reads(probe, tmp_path):
    files = {"AGENTS.md": f"{RULE}holds-six-reads\n", **{f"part{number}/AGENTS.md": RULE for number in range(9)}}
    document = valid_document(probe(write_files(tmp_path / "shop", files), "--format", "json").out)
    assert any(note.startswith("4 of 9 files") for note in document["notes"])


def test_a_question_is_answered_and_recorded(probe, case_file, tmp_path):
    ran = probe("--case", case_file("{{????}}", '"repo/README.md" = "{{????}}"'), "--record", "--out", tmp_path / "out")
    recorded = tomllib.loads((tmp_path / "out/claude-code/cases/mine.toml").read_text())
    assert (ran.code, recorded["files"]) == (0, {"repo/AGENTS.md": "{{YYYY}}", "repo/README.md": "{{....}}"})


def test_a_repository_that_behaves_as_predicted_is_left_as_it_was(probe, tmp_path):
    repo = write_files(tmp_path / "café shop", {"AGENTS.md": RULE, "GEMINI.md": RULE, ".git/HEAD": ""})
    before = {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in repo.rglob("*")}
    ran = probe(repo, "--format", "json")
    seen = {canary["path"]: canary["observed"]["compacted"] for canary in valid_document(ran.out)["canaries"]}
    assert (ran.code, seen) == (0, {"AGENTS.md": True, "GEMINI.md": False})
    assert before == {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in repo.rglob("*")}


def test_a_disagreement_becomes_a_minimal_case_that_fits_the_catalogue(probe, tmp_path):
    files = {"CLAUDE.md": "# Secret plans\n\n" + RULE * 9, "GEMINI.md": RULE, "docs/CLAUDE.md": ""}
    catalogue = shutil.copytree(PROJECT / "catalogue", tmp_path / "catalogue")
    ran = probe(write_files(tmp_path / "repo", files), "--record", "--out", catalogue, "--format", "json")
    document = valid_document(ran.out)
    assert (ran.code, {each["path"] for each in document["disagreements"]}) == (1, {"CLAUDE.md"})
    assert "claude-code/project-memory" in document["contradicted"]
    assert "claude-code/startup-fate" not in document["contradicted"]
    case = tomllib.loads(Path(document["recorded"][0]).read_text())
    assert (case["files"], "read" in case) == ({"repo/CLAUDE.md": "{{....}}"}, False)
    evidence = load_catalogue(catalogue).records["claude-code/project-memory"].era_at("2.1.358").evidence[-1]
    assert (evidence.case, evidence.agrees, evidence.tag) == (case["id"], False, "measured")


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("never-compacts {{????}}", [], "did not compact"),
        ("hangs {{????}}", ["--timeout", "3"], "timed out (3 s)"),
        ("No canary.", [], "has no canary"),
        ('{{????}}"\n"../escape" = "', [], "outside the probe's scratch folder"),
        ("{{????}}", ["--case", "skils"], "Did you mean 'skills'?"),
        ("{{????}}", ["--trust", "no"], "for a repository"),
        ("{{????}}", ["--out", "there"], "add --record"),
    ],
)
def test_what_cannot_be_measured_is_an_error(probe, case_file, text, arguments, message):
    ran = probe("--case", case_file(text), *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize(
    ("harness", "message"),
    [
        ("codex-cli", "is not codex-cli"),
        ("gemini-cli", "is not gemini-cli"),
        ("claude-code@2.0.0", "is release 2.1.358, not 2.0.0"),
        ("cursor", "no driver for 'cursor'"),
    ],
)
def test_the_program_must_be_the_harness_that_was_named(outlast, toy, harness, message):
    ran = outlast("probe", "--catalogue", "--harness", harness, "--bin", toy)
    assert (ran.code, message in ran.err) == (2, True)


def test_a_repository_without_instructions_is_not_reported_clean(probe, tmp_path):
    ran = probe(write_files(tmp_path / "repo", {"main.py": ""}))
    assert (ran.code, "Nothing to check" in ran.err) == (2, True)


def test_without_a_sandbox_it_says_what_to_install(outlast, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    ran = outlast("probe", "--catalogue", "--harness", "claude-code")
    assert (ran.code, "bubblewrap" in ran.err) == (2, True)


def processes_naming(folder):
    def names_it(file):
        try:
            return str(folder).encode() in file.read_bytes()
        except OSError:
            return False

    return [file for file in Path("/proc").glob("[0-9]*/cmdline") if names_it(file)]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_no_process_or_folder_outlives_an_interruption(toy, case_file, scratch, name):
    number = getattr(signal, name)
    command = [sys.executable, "-m", "outlast", "probe", "--harness", "claude-code", "--bin", toy]
    with subprocess.Popen(
        [*command, "--case", case_file("hangs {{????}}")],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as running:
        while running.poll() is None and not list(scratch.glob("*/run/home/hanging")):
            time.sleep(0.05)
        assert processes_naming(scratch)
        running.send_signal(number)
        assert (running.communicate()[1], running.returncode) == (b"", 128 + number)
    assert processes_naming(scratch) == []
