"""A project opened from Python gives what the commands print as JSON."""

import subprocess

import pytest

from outlast import api
from tests.catalogue.support import edit, reported
from tests.support import PROJECT, write_files

TRANSCRIPT = PROJECT / "tests/transcripts/recorded/claude-code/twice.jsonl"
PAIRS = [
    (lambda project: project.predict(), ["predict"]),
    (lambda project: project.predict(harnesses="otter@2.0"), ["predict", "--harness", "otter@2.0"]),
    (
        lambda project: project.predict(read=["db/OTTER.md"], skills=[], trusted=False),
        ["predict", "--read", "db/OTTER.md", "--skill", "--trust", "no"],
    ),
    (lambda project: project.why("Never push"), ["why", "Never push"]),
    (lambda project: project.why("OTTER.md:4"), ["why", "OTTER.md:4"]),
    (lambda project: project.check(), ["check"]),
    (lambda project: project.audit(TRANSCRIPT), ["audit-compact", TRANSCRIPT]),
    (lambda project: project.audit(TRANSCRIPT, kinds=["value"]), ["audit-compact", TRANSCRIPT, "--kind", "value"]),
]

pytestmark = pytest.mark.filterwarnings("ignore::outlast.api.OutlastWarning")


@pytest.mark.parametrize(("call", "command"), PAIRS, ids=lambda value: value[0] if isinstance(value, list) else "")
def test_a_pinned_projects_result_equals_the_json_from_any_folder(pinned, outlast, monkeypatch, home, call, command):
    expected = reported(outlast, *command)
    monkeypatch.chdir(write_files(home / "elsewhere", {"OTTER.md": "Another.\n", "db/OTTER.md": "Another.\n"}))
    assert call(api.open_project(pinned)) == expected


def test_an_unpinned_project_with_a_home_and_a_base_revision(tmp_path, home, outlast):
    write_files(home, {".codex/AGENTS.md": "Be brief.\n"})
    root = write_files(tmp_path / "shop", {"AGENTS.md": "Never push to main.\n", "db/AGENTS.md": "Name indexes.\n"})
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-C", root, "-c", "user.name=T", "-c", "user.email=t@example.com", *step], check=True)
    project = api.open_project(root / "db")
    write_files(root, {"AGENTS.md": "Keep each module tidy.\n" * 2000})
    assert project.predict() == reported(outlast, "predict", root / "db")
    assert api.open_project(root, home=False).predict() == reported(outlast, "predict", root, "--no-home")
    checked = project.check(since="HEAD")
    assert (checked, checked["counts"]["error"] > 0) == (reported(outlast, "check", root, "--since", "HEAD"), True)


def test_errors_are_raised_and_warnings_are_not_printed(pinned, capsys):
    edit(pinned / "outlast.lock", "otter =", "oter =")
    with pytest.warns(api.OutlastWarning) as caught:
        project = api.open_project()
    assert ("Did you mean 'otter'" in str(caught[-1].message), capsys.readouterr()) == (True, ("", ""))
    with pytest.raises(api.OutlastError, match="Unknown harness"):
        project.predict(harnesses=["seal"])
    with pytest.raises(TypeError, match="'harness'"):
        project.predict(harness="otter")


def test_the_earlier_names_still_take_their_catalogue_as_given(pinned):
    snapshot = api.take_snapshot(".")
    assert api.predict(api.load_catalogue(), snapshot, api.Scenario("codex-cli")).release.id == "codex-cli"
    spans = api.predict(api.open_project().catalogue, snapshot, api.Scenario("otter")).spans
    assert "cut" in {span.verdict for span in spans}
