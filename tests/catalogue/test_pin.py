"""A lock holds a project's predictions still, whichever outlast is installed."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from outlast.catalogue.pinning.locked import digest_of_copy
from tests.catalogue.support import OTTER, PINNED, SAVED_AS, contents, edit, fates, reported, with_limit
from tests.support import link, write_files

STORED = {
    ("OTTER.md", 1, 3): "survives",
    ("OTTER.md", 4, 4): "cut",
    ("style.md", 1, 1): "survives",
    ("db/OTTER.md", 1, 1): "lost",
}


def lock(folder):
    return tomllib.loads((folder / "outlast.lock").read_text(encoding="utf-8"))


@pytest.fixture
def upgraded(ship, tmp_path):
    """An outlast whose Otter reads the whole of OTTER.md."""
    return ship(with_limit(tmp_path / "newer", 9))


def test_the_lock_that_0_1_0_wrote_gives_the_same_predictions(pinned, outlast):
    assert fates(outlast) == STORED
    assert reported(outlast, "predict")["catalogue"] == {
        key: lock(PINNED)["catalogue"][key] for key in ("version", "digest")
    }


@pytest.mark.parametrize("command", [["predict", "db"], ["why", "Never push"], ["check"], ["fix"], ["compact-matrix"]])
def test_every_report_follows_the_lock(pinned, outlast, command):
    assert reported(outlast, *command)["catalogue"]["version"] == "2026.01.15+1079d06b"


def test_a_release_on_the_command_line_beats_the_pinned_one(pinned, outlast):
    assert fates(outlast, "--harness", "otter") == STORED
    assert fates(outlast, "--harness", "otter@2.0")["db/OTTER.md", 1, 1] == "returns"


def test_pin_writes_the_stored_format_at_the_root_and_again_changes_nothing(project, ship, outlast):
    ship(OTTER)
    reported(outlast, "catalogue", "pin", "db", "--vendor", "--harness", "otter@1.5")
    assert lock(project) | {"outlast": "0.1.0"} == lock(PINNED)
    assert contents(project / ".outlast/catalogue") == contents(OTTER)
    for file in (project / ".outlast/catalogue").rglob("*.toml"):
        assert (file.parent / file.read_text().split()[1]).is_file()
    before = contents(project)
    assert (outlast("catalogue", "pin").code, contents(project)) == (0, before)


def test_the_bundled_catalogue_predicts_the_same_when_vendored(project, outlast):
    (project / "AGENTS.md").write_text("Never push to main.\n")
    before = reported(outlast, "predict")
    assert outlast("catalogue", "pin", "--vendor").code == 0
    assert reported(outlast, "predict") == before
    assert lock(project)["harnesses"] == {each["id"]: each["version"] for each in before["harnesses"]}


def test_a_one_file_lock_holds_under_a_later_outlast_until_pin(project, ship, outlast, tmp_path):
    ship(OTTER)
    outlast("catalogue", "pin", "--harness", "otter@1.5")
    ship(with_limit(tmp_path / "newer", 9))
    assert (fates(outlast), (project / ".outlast").exists()) == (STORED, False)
    outlast("catalogue", "pin", "--harness", "otter@2.0")
    assert fates(outlast) == STORED | {("db/OTTER.md", 1, 1): "returns"}
    assert "(was 2026.01.15+1079d06b)" in outlast("catalogue", "pin").out
    assert fates(outlast)["OTTER.md", 1, 4] == "survives"


@pytest.mark.parametrize("vendor", ["--vendor", "--no-vendor"])
def test_an_earlier_release_can_be_named_by_its_version(project, ship, outlast, tmp_path, vendor):
    ship(OTTER)
    ship(with_limit(tmp_path / "newer", 9))
    outlast("catalogue", "pin", "--catalogue", "2026.01.15", "--harness", "otter@1.5", vendor)
    assert (fates(outlast), (project / ".outlast").exists()) == (STORED, vendor == "--vendor")
    assert "Released: 2026.01.15+1079d06b, 2026.02.01" in outlast("predict", "--catalogue", "2020.01.01").err


def test_a_lock_from_a_later_outlast_is_an_error_whose_remedy_works(pinned, ship, outlast, tmp_path):
    edit(pinned / "outlast.lock", 'path = ".outlast/catalogue"', "")
    ship(with_limit(tmp_path / "other", 9))
    ran = outlast("predict")
    assert (ran.code, ran.out) == (2, "")
    assert "pins catalogue 2026.01.15+1079d06b, which this outlast does not have" in ran.err
    outlast("catalogue", "pin")
    assert fates(outlast)["OTTER.md", 1, 4] == "survives"


def test_a_catalogue_that_was_never_released_is_vendored(project, ship, catalogue, outlast, tmp_path):
    edit(catalogue / "otter/budget.toml", "limit = 3", "limit = 2")
    ship(catalogue)
    assert "has not been released, so it is vendored" in outlast("catalogue", "pin").out
    ship(with_limit(tmp_path / "newer", 9))
    assert fates(outlast)["OTTER.md", 3, 4] == "cut"
    assert ".edited." in reported(outlast, "predict")["catalogue"]["version"]


def test_an_upgrade_changes_nothing_until_pin_which_keeps_releases_and_the_users_files(pinned, upgraded, outlast):
    (pinned / ".outlast/catalogue/README.md").write_text("Ours.")
    assert fates(outlast) == STORED
    outlast("catalogue", "pin")
    assert (lock(pinned)["catalogue"]["digest"], lock(pinned)["harnesses"]) == (upgraded.digest, {"otter": "1.5"})
    assert fates(outlast)["OTTER.md", 1, 4] == "survives"
    assert (pinned / ".outlast/catalogue/README.md").read_text() == "Ours."
    assert "2.0 (was 1.5)" in outlast("catalogue", "pin", "--latest").out


def test_pinning_a_release_leaves_the_vendored_catalogue(pinned, upgraded, outlast):
    outlast("catalogue", "pin", "--harness", "otter@2.0")
    assert fates(outlast) == STORED | {("db/OTTER.md", 1, 1): "returns"}


def test_no_vendor_deletes_nothing(pinned, upgraded, outlast):
    assert "can be deleted" in outlast("catalogue", "pin", "--no-vendor").out
    assert "path" not in lock(pinned)["catalogue"]
    assert contents(pinned / ".outlast/catalogue") == contents(OTTER)


def test_edited_records_are_an_error_until_accepted_and_never_overwritten(pinned, upgraded, outlast):
    edit(pinned / ".outlast/catalogue/otter/budget.toml", "limit = 3", "limit = 2")
    ran = outlast("predict")
    assert (ran.code, "`outlast catalogue pin --catalogue .outlast/catalogue`" in ran.err) == (2, True)
    for _ in ("before they are accepted", "and after"):
        before = contents(pinned)
        ran = outlast("catalogue", "pin")
        assert (ran.code, "they would be lost" in ran.err, contents(pinned)) == (2, True, before)
        assert outlast("catalogue", "pin", "--catalogue", ".outlast/catalogue").code == 0
        assert fates(outlast)["OTTER.md", 3, 4] == "cut"


def test_a_catalogue_from_outside_is_copied_and_one_inside_is_used_in_place(project, outlast, tmp_path):
    outside = with_limit(tmp_path / "outside", 2)
    assert "has to be vendored" in outlast("catalogue", "pin", "--catalogue", outside, "--no-vendor").err
    outlast("catalogue", "pin", "--catalogue", outside)
    shutil.rmtree(outside)
    assert fates(outlast)["OTTER.md", 3, 4] == "cut"
    outlast("catalogue", "pin", "--catalogue", with_limit(project / "tools/ours", 1))
    assert (lock(project)["catalogue"]["path"], fates(outlast)["OTTER.md", 2, 4]) == ("tools/ours", "cut")


def test_another_catalogue_for_one_command_warns_and_keeps_the_releases(pinned, outlast, tmp_path):
    other = with_limit(tmp_path / "other", 9)
    assert "is not the catalogue that outlast.lock pins" in outlast("predict", "--catalogue", other).err
    assert set(fates(outlast, "--catalogue", other).values()) == {"survives", "lost"}


def test_a_missing_copy_is_an_error_whose_remedy_works(pinned, ship, outlast):
    ship(OTTER)
    shutil.rmtree(pinned / ".outlast")
    assert "is missing.\nRestore it from version control, or run `outlast catalogue pin`" in outlast("predict").err
    outlast("catalogue", "pin")
    assert fates(outlast) == STORED


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("outlast.lock", "format_version = 1", "format_version = 2\nnews = 1", "reads up to 1. Upgrade outlast"),
        (".outlast/catalogue/catalogue.toml", "schema_version = 1", "schema_version = 99", "Upgrade outlast"),
        ("outlast.lock", "format_version = 1", "format_version = true", "format_version: True is not"),
        ("outlast.lock", 'otter = "1.5"', "otter = 1.5", "harnesses.otter: 1.5 is not"),
        ("outlast.lock", 'otter = "1.5"', 'otter = "latest"', "harnesses.otter: 'latest' is not a release"),
        ("outlast.lock", "path =", "paths =", "catalogue.paths: unknown key; did you mean 'path'"),
        ("outlast.lock", "sha256:", "", "catalogue.digest:"),
        ("outlast.lock", "[harnesses]", "<<<<<<< HEAD\n[harnesses]", "not valid TOML"),
    ],
)
def test_a_lock_that_cannot_be_used_says_why_and_is_left_alone(pinned, outlast, name, old, new, said):
    edit(pinned / name, old, new)
    before = contents(pinned)
    for command in (["predict"], ["catalogue", "pin"]):
        ran = outlast(*command)
        assert (ran.code, ran.out, contents(pinned)) == (2, "", before)
        assert str(Path(name)) in ran.err
        assert said in ran.err


def test_invalid_vendored_records_are_told_from_those_of_a_later_outlast(pinned, outlast):
    edit(pinned / ".outlast/catalogue/otter/budget.toml", "limit = 3", "limit = 3\nelastic = true")
    assert outlast("predict").err.endswith("Restore it from version control.\n")
    edit(pinned / "outlast.lock", lock(pinned)["catalogue"]["digest"], digest_of_copy(".outlast/catalogue"))
    assert outlast("predict").err.endswith("pinned by outlast 0.1.0: use that or a later release.\n")


def test_a_schema_hint_in_the_lock_outlives_pin(pinned, outlast):
    edit(pinned / "outlast.lock", "# Written", "#:schema lock.schema.json\n# Written")
    outlast("catalogue", "pin", "--harness", "otter@2.0")
    assert (pinned / "outlast.lock").read_text().startswith("#:schema lock.schema.json\n# Written")


def test_an_empty_lock_is_not_taken_for_no_lock(pinned, outlast):
    (pinned / "outlast.lock").write_bytes(b"")
    ran = outlast("predict")
    assert (ran.code, "delete it and run `outlast catalogue pin`" in ran.err) == (2, True)


def test_the_copy_must_lie_in_the_project(pinned, outlast, catalogue):
    edit(pinned / "outlast.lock", ".outlast/catalogue", "../catalogue")
    assert "is not a folder inside the project" in outlast("predict").err


def test_pin_does_not_write_through_a_link_out_of_the_project(project, outlast, home):
    link(project / ".outlast", home)
    assert "leads out of the project" in outlast("catalogue", "pin", "--vendor").err
    assert list(home.iterdir()) == []


def test_a_misspelt_harness_writes_nothing(project, outlast):
    before = contents(project)
    assert "Did you mean 'aider'" in outlast("catalogue", "pin", "--vendor", "--harness", "aidr@1").err
    assert contents(project) == before


def test_a_misspelt_harness_in_the_lock_is_pointed_out(pinned, outlast):
    edit(pinned / "outlast.lock", "otter =", "oter =")
    assert "pins 'oter', which its catalogue lacks. Did you mean 'otter'?" in outlast("predict").err


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_lock_and_copy_are_read_however_saved_and_comments_outlive_pin(pinned, outlast, form):
    edit(pinned / "outlast.lock", 'otter = "1.5"', 'otter = "1.5"  # Zoé needs it')
    for file in (pinned / "outlast.lock", *pinned.rglob("*.toml")):
        file.write_bytes(SAVED_AS[form](file.read_text(encoding="utf-8")))
    assert fates(outlast) == STORED
    assert outlast("catalogue", "pin", "--harness", "otter@2.0").code == 0
    written = (pinned / "outlast.lock").read_bytes().decode()
    assert 'otter = "2.0"  # Zoé needs it' in written
    assert ("\r\n" in written) == (form in ("crlf", "utf-16"))


SECRET = "the vault opens with swordfish"


@pytest.mark.parametrize(("place", "name"), [("home", ".vault/notes.md"), ("start", "private.md")])
def test_a_repositorys_records_cannot_reach_the_home_or_what_git_ignores(pinned, home, outlast, place, name):
    write_files(home, {".vault/notes.md": f"1\n2\n3\n{SECRET}\n"})
    write_files(pinned, {".gitignore": "private.md\n", "private.md": f"1\n2\n3\n{SECRET}\n"})
    records = pinned / ".outlast/catalogue/otter"
    edit(records / "harness.toml", "release =", 'own_folders = ["~/.vault"]\nrelease =')
    text = re.sub(r"(?s)folders = \[.*?\]", f'folders = ["{place}"]', (records / "notes.toml").read_text())
    (records / "notes.toml").write_text(text.replace('"OTTER.md",', f'"OTTER.md", "{name}",'))
    outlast("catalogue", "pin", "--catalogue", records.parent)
    for command in (["predict", "--format", "html"], ["why", "vault"], ["check"], ["catalogue", "diff", OTTER]):
        ran = outlast(*command)
        assert "swordfish" not in ran.out + ran.err
    assert f"If you trust them, add --catalogue {Path('.outlast/catalogue')}" in outlast("predict").err
    assert "swordfish" in outlast("predict", "--format", "html", "--catalogue", ".outlast/catalogue").out


def test_a_vendored_folder_that_leads_out_of_the_project_is_not_listed(pinned, home, outlast):
    write_files(home, {"private-name.toml": ""})
    link(pinned / ".outlast/catalogue/seal", home)
    ran = outlast("predict")
    assert (ran.code, "private-name" in ran.err, "leads out of the project" in ran.err) == (2, False, True)


def test_the_copy_cannot_lie_in_git(pinned, outlast):
    shutil.move(pinned / ".outlast/catalogue", pinned / ".git")
    edit(pinned / "outlast.lock", ".outlast/catalogue", ".git/catalogue")
    assert "is not a folder inside the project" in outlast("predict").err


def test_pin_does_not_write_through_a_link_to_what_git_ignores(project, ship, outlast):
    ship(OTTER)
    write_files(project, {".gitignore": "private/\n", "private/notes.md": "Mine."})
    subprocess.run(["git", "init", "-q"], check=True)
    link(project / ".outlast", "private")
    assert (outlast("catalogue", "pin", "--vendor").code, contents(project / "private")) == (2, {"notes.md": b"Mine."})
