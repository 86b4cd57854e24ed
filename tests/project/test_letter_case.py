"""A disk that ignores letter case: in memory everywhere, and on a real one under the `case_blind_disk` marker."""

import json
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.catalogue.loading import load_catalogue
from outlast.predict.evaluate import predict_all
from outlast.predict.scenario import Scenario
from outlast.project.letter_case import disk_ignores_case
from outlast.project.quoting import is_redirected, may_quote
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.project.sources import InMemory
from tests.support import write_files

FOLDER = os.environ.get("OUTLAST_TEST_CASE_BLIND_FOLDER")


def in_memory(files, links=None, ignores_case=True):
    source = InMemory({f"/r/{name}": text.encode() for name, text in files.items()}, links)
    return Snapshot(source, "/r", has_git=True, home=None, ignores_case=ignores_case)


def spellings(name):
    return st.tuples(*(st.sampled_from([letter.lower(), letter.upper()]) for letter in name)).map("".join)


@given(spellings("docs/é/a.md"), spellings("docs/é/a.md"))
def test_every_spelling_leads_to_the_stored_one(stored, asked):
    snapshot = in_memory({stored: ""})
    assert snapshot.file_at(f"/r/{asked}") == f"/r/{stored}"
    assert snapshot.differs_in_case(f"/r/{asked}") == (asked != stored)
    assert bool(in_memory({stored: ""}, ignores_case=False).file_at(f"/r/{asked}")) == (asked == stored)


@pytest.mark.parametrize(("ignores_case", "verdict"), [(True, "survives"), (False, "ignored")])
def test_a_file_has_one_name_and_one_verdict(ignores_case, verdict):
    snapshot = in_memory({"agents.md": "Use tabs.\n"}, ignores_case=ignores_case)
    (prediction,) = predict_all(load_catalogue(), snapshot, [Scenario("codex-cli")])
    assert [(span.path, span.verdict) for span in prediction.spans] == [("agents.md", verdict)]


def test_another_spelling_does_not_get_past_the_boundary():
    snapshot = in_memory({".gitignore": ".env\n", ".env": "", ".git/config": ""}, {"/r/agents.md": ".env"})
    assert not any(may_quote(snapshot, snapshot.file_at(f"/r/{name}")) for name in (".ENV", ".Git/config"))
    assert is_redirected(snapshot, "/r/AGENTS.md")


def test_the_disk_is_asked(tmp_path):
    write_files(tmp_path, {"a.md": ""})
    assert disk_ignores_case(str(tmp_path)) == (tmp_path / "A.MD").exists()


@pytest.fixture
def project():
    """A git repository in $OUTLAST_TEST_CASE_BLIND_FOLDER, or else in the system's temporary folder."""
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        write_files(Path(folder), {".git/HEAD": ""})
        if not Path(folder, ".GIT").exists():
            pytest.skip("this disk tells letter cases apart; run .ci/test-exfat")
        yield write_files(Path(folder).resolve(), {"agents.md": "Never push to main.\n"})


@pytest.mark.case_blind_disk
class TestOnARealDisk:
    def test_a_snapshot_answers_as_the_disk_does_or_as_linux_would(self, project):
        asked = f"{project.as_posix()}/AGENTS.md"
        assert take_snapshot(project).file_at(asked) == f"{project.as_posix()}/agents.md"
        assert take_snapshot(project, exact_case=True).file_at(asked) is None

    def test_predict_lists_the_file_once(self, outlast, project):
        rows = outlast("predict", project, "--harness", "codex-cli").out.splitlines()
        assert [row.split() for row in rows if row.lower().startswith("agents.md ")] == [["agents.md", "survives"]]

    @pytest.mark.skipif("WINEPREFIX" in os.environ, reason="under wine, a rename that changes only case has no effect")
    def test_check_tells_what_linux_loses_and_fix_renames_the_file(self, outlast, project):
        findings = json.loads(outlast("check", project, "--harness", "codex-cli", "--format", "json").out)["findings"]
        assert [(finding["id"], finding["path"]) for finding in findings] == [("misnamed-file", "agents.md")]
        assert outlast("fix", project, "--harness", "codex-cli", "--write").code == 0
        assert sorted(os.listdir(project)) == [".git", "AGENTS.md"]

    def test_fix_overwrites_no_file_that_has_another_spelling(self, outlast, project):
        write_files(project, {".Gemini/Settings.json": '{"theme": "dark"}', "claude.md": "Use tabs.\n"})
        outlast("fix", project, "--harness", "claude-code", "--harness", "gemini-cli", "--write")
        assert "Use tabs." in (project / "CLAUDE.md").read_text()
        assert "dark" in (project / ".gemini/settings.json").read_text()
