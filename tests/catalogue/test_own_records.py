"""A project adds or overrides a few records in .outlast/records, without a copy of the rest."""

from pathlib import Path

import pytest

from tests.catalogue.support import OTTER, edit, fates, reported, with_limit
from tests.support import link, write_files


@pytest.fixture
def own(project, ship):
    """The project's own copy of Otter's budget, which lets two lines through."""
    ship(OTTER)
    budget = (OTTER / "otter/budget.toml").read_text().replace("limit = 3", "limit = 2")
    return write_files(project / ".outlast/records", {"otter/budget.toml": budget})


def test_an_override_applies_and_the_version_says_so(own, outlast):
    assert fates(outlast)["OTTER.md", 3, 4] == "cut"
    assert reported(outlast, "check")["catalogue"]["version"].startswith("2026.01.15+1079d06b.edited.")
    assert outlast("predict").err == ""


def test_the_lock_stays_one_file_and_the_override_outlives_an_upgrade(own, project, ship, outlast, tmp_path):
    assert reported(outlast, "catalogue", "pin")["catalogue"]["path"] is None
    ship(with_limit(tmp_path / "newer", 9))
    assert reported(outlast, "catalogue", "diff")["effects"] == []
    outlast("catalogue", "pin")
    assert fates(outlast)["OTTER.md", 3, 4] == "cut"


def test_a_record_that_says_where_to_look_reaches_the_home_only_if_trusted(own, home, outlast):
    write_files(home, {"diary.md": "Dear diary.\n"})
    added = (OTTER / "otter/notes.toml").read_text().replace("otter/notes", "otter/diary")
    added = added.replace('"OTTER.md",', '"diary.md",').replace('"chain",', '"home",')
    write_files(own, {"otter/diary.toml": added})
    ran = outlast("predict", "--all")
    assert ("diary" in ran.out, f"add --catalogue {Path('.outlast/records')}" in ran.err) == (False, True)
    assert fates(outlast, "--catalogue", ".outlast/records")["~/diary.md", 1, 1] == "survives"


def test_a_fault_names_the_file_in_every_command_and_in_lint(own, outlast):
    assert outlast("catalogue", "lint").out == "No faults in 1 record and 0 cases (all replayed).\n"
    edit(own / "otter/budget.toml", '"otter/notes"', '"otter/nots"')
    for command, code in ((["predict"], 2), (["catalogue", "lint"], 1)):
        ran = outlast(*command)
        assert (ran.code, str(Path("otter/budget.toml")) in ran.out + ran.err) == (code, True)
        assert "Did you mean 'otter/notes'?" in ran.out + ran.err


def test_records_that_lead_out_of_the_project_are_refused(project, home, outlast):
    (project / ".outlast").mkdir()
    link(project / ".outlast/records", home)
    assert "leads out of the project" in outlast("predict").err


def test_a_limit_cannot_be_made_to_show_a_variable(own, outlast, monkeypatch):
    monkeypatch.setenv("PIN", "918273")
    edit(own / "otter/budget.toml", 'per = "member"', 'per = "total"\nscales_with = { "env:PIN" = 2 }')
    assert "918273" not in outlast("predict", "--format", "json").out
    assert "918273" in outlast("predict", "--format", "json", "--catalogue", own).out
