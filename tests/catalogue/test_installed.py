"""`ID@installed` is the release of the copy on PATH. Every program here is a stand-in."""

import os

import pytest

from tests.catalogue.support import reported
from tests.support import write_files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    def put(folder, name, script):
        (write_files(folder, {name: f"#!/bin/sh\n{script}\n"}) / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))

    return put


def test_the_program_is_asked_and_pin_records_its_answer(project, install, outlast, tmp_path):
    install(tmp_path / "bin", "claude", "echo '2.1.214 (Claude Code)'")
    (harness,) = reported(outlast, "predict", "--harness", "claude-code@installed")["harnesses"]
    pinned = reported(outlast, "catalogue", "pin", "--harness", "claude-code@installed")["harnesses"]
    assert (harness["version"], pinned["claude-code"]) == ("2.1.214", "2.1.214")


def test_vs_code_itself_is_asked_for_its_copilot(project, install, outlast, tmp_path):
    install(tmp_path / "bin", "code", "echo 1.138.2; echo 0f0d87fa; echo x64")
    (harness,) = reported(outlast, "compact-matrix", "--harness", "copilot-vscode@installed")["harnesses"]
    assert harness["version"] == "1.138.2"


def test_an_npm_package_is_read_and_not_run(project, install, outlast):
    package = write_files(
        project / "node_modules/codex", {"package.json": '{"name":"@openai/codex","version":"0.150.1"}'}
    )
    install(package / "bin", "codex", "exit 1")
    assert (
        reported(outlast, "compact-matrix", "--harness", "codex-cli@installed")["harnesses"][0]["version"] == "0.150.1"
    )


def test_a_repositorys_program_is_not_run(project, install, outlast):
    install(project / "bin", "claude", f"echo 2.1.214 >'{project}/ran'")
    ran = outlast("predict", "--harness", "claude-code@installed")
    assert (ran.code, "is part of this repository" in ran.err, (project / "ran").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("harness", "said"),
    [("claude-code", "gave no release, but 'broken'"), ("aider", "`aider` is not on PATH"), ("cursor", "cannot ask")],
)
def test_a_release_that_cannot_be_found_is_explained(project, install, outlast, tmp_path, harness, said):
    install(tmp_path / "bin", "claude", "echo broken")
    ran = outlast("predict", "--harness", f"{harness}@installed")
    assert (ran.code, said in ran.err, f"{harness}@VERSION" in ran.err) == (2, True, True)
