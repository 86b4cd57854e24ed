"""An opt-in harness, such as Qwen Code, changes nothing for a project that does not use it."""

import shutil

import pytest

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.pinning.choice import for_project
from tests.catalogue.support import edit, reported
from tests.support import PROJECT, write_files

RULE = "Never edit an applied migration.\n"
FILES = {
    "AGENTS.md": RULE,
    "CLAUDE.md": "Run the tests.\n",
    "db/AGENTS.md": RULE,
    # Only Qwen Code knows these names, but below the root they do not show that it is in use.
    "db/QWEN.md": RULE,
    "db/.qwen/rules/sql.md": RULE,
}
COMMANDS = (["predict"], ["why", "Never edit"], ["check"], ["fix"], ["compact-matrix"])


def bundled_without(folder, *harnesses):
    return shutil.copytree(PROJECT / "catalogue", folder, ignore=shutil.ignore_patterns("cases", *harnesses))


@pytest.fixture
def shop(project):
    return write_files(project, FILES)


def predicted_for(outlast, *arguments):
    return [harness["id"] for harness in reported(outlast, "predict", *arguments)["harnesses"]]


def test_a_pinned_project_is_unchanged_even_if_it_has_qwens_files(shop, ship, outlast, tmp_path):
    # Each command validates the vendored copy, so it is kept small.
    others = {path.name for path in (PROJECT / "catalogue").glob("*/") if path.is_dir()} - {"codex-cli", "qwen-code"}
    write_files(shop, {"QWEN.md": RULE})
    ship(bundled_without(tmp_path / "earlier", "qwen-code", *others))
    outlast("catalogue", "pin", "--vendor")
    before = [reported(outlast, *command) for command in COMMANDS]
    ship(bundled_without(tmp_path / "later", *others))
    assert [reported(outlast, *command) for command in COMMANDS] == before
    assert "which has no qwen-code.\nRun `outlast catalogue pin`" in outlast("predict", "--harness", "qwen-code").err
    assert "added    the harness qwen-code" in outlast("catalogue", "diff").out
    outlast("catalogue", "pin")
    assert "qwen-code" in predicted_for(outlast)


def test_an_unpinned_project_sees_only_a_new_catalogue_version(shop, ship, outlast, tmp_path):
    def reports():
        return [reported(outlast, *command) | {"catalogue": None} for command in COMMANDS]

    with_qwen = reports()
    ship(bundled_without(tmp_path / "earlier", "qwen-code"))
    assert reports() == with_qwen


def test_it_is_reported_only_when_asked_for(shop, outlast):
    assert outlast("compact-matrix", "--out", "matrix.md").out == "Wrote matrix.md (8 harnesses)\n"
    assert "qwen-code" not in reported(outlast, "catalogue", "pin")["harnesses"]
    assert predicted_for(outlast, "--harness", "qwen-code") == ["qwen-code"]
    assert "Qwen Code" in outlast("compact-matrix", "--compare", "gemini-cli", "qwen-code").out
    assert "opt-in" in outlast("catalogue", "show").out


@pytest.mark.parametrize("sign", ["QWEN.md", ".qwen/rules/a.md"])
def test_a_repository_that_configures_it_gets_it_from_any_folder(shop, outlast, sign):
    write_files(shop, {sign: RULE})
    assert "qwen-code" in predicted_for(outlast, "db")
    assert "qwen-code" in outlast("check", "--format", "json").out


def test_a_team_can_choose_it_for_check(shop, outlast):
    write_files(shop, {"outlast.toml": 'harnesses = ["qwen-code"]\n'})
    assert [harness["id"] for harness in reported(outlast, "check")["harnesses"]] == ["qwen-code"]


def test_the_record_decides(project, catalogue, outlast):
    seal = shutil.copytree(catalogue / "otter", catalogue / "seal")
    for file in seal.rglob("*.toml"):
        file.write_text(file.read_text().replace("otter", "seal").replace("OTTER", "SEAL"))
    assert predicted_for(outlast, "--catalogue", catalogue) == ["otter", "seal"]
    edit(seal / "harness.toml", "release =", "opt_in = true\nrelease =")
    assert predicted_for(outlast, "--catalogue", catalogue) == ["otter"]


OPT_IN = [each for each in map(load_catalogue().release, load_catalogue().known_harness_ids) if each.harness.opt_in]


@pytest.mark.parametrize("release", OPT_IN, ids=lambda release: release.id)
def test_each_opt_in_harness_is_brought_in_by_each_of_its_paths_and_by_no_common_file(tmp_path, release):
    def covered(folder, *files):
        return for_project(
            load_catalogue(), str(write_files(tmp_path / folder, dict.fromkeys(files, RULE)))
        ).harness_ids

    assert release.id not in covered("common", "AGENTS.md", "CLAUDE.md", ".github/workflows/ci.yml")
    assert release.harness.configured_by
    for number, path in enumerate(release.harness.configured_by):
        assert release.id in covered(str(number), path)


@pytest.mark.parametrize("sign", [".github/copilot-instructions.md", ".github/instructions/sql.instructions.md"])
def test_a_repository_with_copilots_files_is_told_about_both_unless_it_pinned_before(shop, outlast, sign):
    write_files(shop, {sign: RULE})
    both = {"copilot-cli", "copilot-vscode"}
    assert both <= {harness["id"] for harness in reported(outlast, "check")["harnesses"]}
    assert both <= set(predicted_for(outlast))
    shutil.copy(PROJECT / "tests/catalogue/fixtures/locks-0.1.0/plain.lock", shop / "outlast.lock")
    assert both & set(predicted_for(outlast)) == {"copilot-cli"}
