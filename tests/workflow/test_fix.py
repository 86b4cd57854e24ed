"""`fix`: what each kind changes, what it keeps, and what it leaves to a person."""

import os

import pytest

from outlast.base.errors import OutlastError
from outlast.fix.pending import FileChange, write_changes
from tests.support import has_mode
from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, filler, scoped

HIDDEN = {"AGENTS.md": RULE, "CLAUDE.md": OTHER}
CUT = {"AGENTS.md": filler(CODEX_LIMIT), "db/AGENTS.md": RULE}
CODE = {"db/schema.sql": "select 1;\n"}
REQUIRED = {"outlast.toml": '[[must_survive]]\ntext = "Never edit a migration"\n', **CODE}
CLAUDE_RULE, CURSOR_RULE = ".claude/rules/db.md", ".cursor/rules/db.mdc"
GEMINI, AIDER, CODEX = ".gemini/settings.json", ".aider.conf.yml", ".codex/config.toml"


def kinds(report):
    return [fix["kind"] for fix in report["fixes"]]


def test_a_hidden_file_survives_once_it_is_fixed(repository):
    assert repository.write(HIDDEN).verdicts("claude-code", "AGENTS.md") == {"ignored"}
    assert repository.run("fix", "--harness", "claude-code", "--write").code == 0
    assert repository.verdicts("claude-code", "AGENTS.md") == {"survives"}
    assert repository.read("CLAUDE.md").decode() == f"@AGENTS.md\n\n{OTHER}"
    assert "Nothing to change." in repository.run("fix", "--write").out


def test_without_write_it_shows_the_diff_and_the_cost_and_changes_nothing(repository):
    before = repository.write(HIDDEN | {"AGENTS.md": filler(4000)}).contents()
    ran = repository.run("fix", "--harness", "claude-code")
    assert ran.code == 0
    assert "+++ b/CLAUDE.md\n@@ -1 +1,3 @@\n+@AGENTS.md\n" in ran.out
    assert "Claude Code: 7 to 1,010 (+1,003)" in ran.out
    assert "Nothing was written" in ran.out
    assert repository.contents() == before


def test_one_source_reaches_every_harness(repository):
    harnesses = ("claude-code", "codex-cli", "gemini-cli", "aider", "opencode", "copilot-cli", "cline")
    report = repository.write(HIDDEN | {"GEMINI.md": OTHER}).fix(*harnesses)
    assert [change["path"] for change in report["changes"]] == [AIDER, GEMINI, "CLAUDE.md"]
    assert all(repository.verdicts(harness, "AGENTS.md") == {"survives"} for harness in harnesses)
    assert repository.verdicts("gemini-cli", "GEMINI.md") == {"survives"}


EDITS = {
    "import-keeps-bom-and-crlf": (
        ("claude-code", "import", HIDDEN, "CLAUDE.md"),
        "\ufeff# Règles\r\n",
        "\ufeff\r\n@AGENTS.md\r\n\r\n# Règles\r\n",
    ),
    "import-keeps-latin-1": (("claude-code", "import", HIDDEN, "CLAUDE.md"), b"R\xe8gle", b"@AGENTS.md\n\nR\xe8gle"),
    "import-avoids-front-matter-and-an-open-fence": (
        ("claude-code", "import", HIDDEN, "CLAUDE.md"),
        "---\ntitle: a\n---\n```\ncode\n",
        "---\ntitle: a\n---\n@AGENTS.md\n\n```\ncode\n",
    ),
    "list-in-json": (
        ("gemini-cli", "list", HIDDEN, GEMINI),
        '{\r\n  // Ours.\r\n  "context": {"fileName": "TEAM.md"}\r\n}\r\n',
        '{\r\n  // Ours.\r\n  "context": {"fileName": ["TEAM.md", "AGENTS.md"]}\r\n}\r\n',
    ),
    "list-in-yaml": (
        ("aider", "list", HIDDEN | {"STYLE.md": OTHER}, AIDER),
        "# Ours.\nread:\n  - STYLE.md  # Why.\nmodel: a\n",
        "# Ours.\nread:\n  - STYLE.md  # Why.\n  - AGENTS.md\nmodel: a\n",
    ),
    "budget": (
        ("codex-cli", "budget", CUT, CODEX),
        "# Ours.\r\nproject_doc_max_bytes = 100 # Why.\r\n[tui]\r\nnotifications = true\r\n",
        "# Ours.\r\nproject_doc_max_bytes = 40960 # Why.\r\n[tui]\r\nnotifications = true\r\n",
    ),
    "unscope-keeps-the-scope-as-a-comment": (
        ("claude-code", "unscope", REQUIRED, CLAUDE_RULE),
        scoped("paths:\n  # Why.\n  - db/**\nowner: a"),
        scoped('paths: "**"\n# paths:\n  # Why.\n#   - db/**\nowner: a'),
    ),
    "unscope-by-a-switch": (
        ("cursor", "unscope", REQUIRED, CURSOR_RULE),
        scoped("globs: db/**\nalwaysApply: false"),
        scoped("globs: db/**\nalwaysApply: true"),
    ),
    "key": (
        ("cursor", "key", CODE, CURSOR_RULE),
        scoped("paths: db/**"),
        scoped("paths: db/**\nglobs: db/**"),
    ),
    "glob": (
        ("claude-code", "glob", CODE, CLAUDE_RULE),
        scoped('paths: ["./db/**"]  # Why.'),
        scoped('paths: ["db/**"]  # Why.'),
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_keeps_all_else_in_the_file_and_its_mode(repository, name):
    (harness, kind, files, path), before, after = EDITS[name]
    (repository.write(files | {path: before}).folder / path).chmod(0o750)
    assert kinds(repository.fix(harness)) == [kind]
    assert repository.read(path) == (after if isinstance(after, bytes) else after.encode())
    assert has_mode(repository.folder / path, 0o750)
    assert repository.fix(harness)["changes"] == []


def test_git_applies_the_diffs_with_the_same_result(repository):
    files = HIDDEN | {"CLAUDE.md": "\ufeffRègle\r\nfin", "my répo/AGENTS.md": RULE, f"{CLAUDE_RULE}c": OTHER}
    files |= {'a\n"é"/AGENTS.md': RULE}
    report = repository.commit(files).fix("claude-code", "aider")
    assert sorted(kinds(report)) == ["import", "import", "import", "list", "rename"]
    repository.git("apply", "--reverse", given="".join(change["diff"] for change in report["changes"]).encode())
    assert repository.git("status", "--porcelain") == ""


def test_a_key_that_would_make_a_rule_load_less_often_needs_asking_for(repository):
    report = repository.write({CLAUDE_RULE: scoped("globs: db/**"), **CODE}).fix()
    assert report["changes"] == []
    assert "--narrow" in report["refused"][0]["reason"]
    assert kinds(repository.fix(options=("--write", "--narrow"))) == ["key"]
    assert repository.verdicts("claude-code", CLAUDE_RULE) == {"returns"}


@pytest.mark.parametrize("path", ["CLAUDE.md", "db/CLAUDE.md"])
def test_no_import_is_added_for_a_rule_that_it_would_not_save(repository, path):
    report = repository.write(REQUIRED | {"CLAUDE.md": OTHER} | {path: f"{OTHER}\n<!-- {RULE} -->\n"}).fix()
    assert report["changes"] == []
    assert [each["remedy"] for each in report["remaining"]] == ["Move it into the file's ordinary text."]


def test_two_releases_of_a_harness_share_one_import(repository):
    assert kinds(repository.write(HIDDEN).fix("claude-code", "claude-code@2.1.300")) == ["import"]
    assert repository.read("CLAUDE.md").decode() == f"@AGENTS.md\n\n{OTHER}"


def test_a_symlink_that_was_checked_out_as_text_is_not_edited(repository):
    report = repository.write({"AGENTS.md": RULE, "CLAUDE.md": "AGENTS.md"}).fix("claude-code")
    assert [change["path"] for change in report["changes"]] == [".claude/CLAUDE.md"]


def test_a_symlinked_file_is_passed_over_for_an_import(repository):
    repository.write({"AGENTS.md": RULE, "CONTRIBUTING.md": OTHER})
    (repository.folder / "CLAUDE.md").symlink_to("CONTRIBUTING.md")
    assert [change["path"] for change in repository.fix()["changes"]] == [".claude/CLAUDE.md"]
    assert (repository.folder / "CLAUDE.md").is_symlink()
    assert "survives" in repository.verdicts("claude-code", "AGENTS.md")


def test_symlinked_settings_stay_a_symlink(repository):
    repository.write({"AGENTS.md": RULE, "config/aider.yml": "model: a\n"})
    (repository.folder / AIDER).symlink_to("config/aider.yml")
    assert [change["path"] for change in repository.fix("aider")["changes"]] == ["config/aider.yml"]
    assert (repository.folder / AIDER).is_symlink()


@pytest.mark.parametrize(
    ("link", "target"),
    [(".gemini", "../home"), (".gemini", ".git"), (GEMINI, "../../home/a.json"), (GEMINI, "../../home/gone.json")],
)
def test_nothing_is_written_outside_the_work_tree(repository, home, link, target):
    (home / "a.json").write_text("{}")
    (repository.write({"AGENTS.md": RULE}).folder / link).parent.mkdir(exist_ok=True)
    (repository.folder / link).symlink_to(target)
    before = repository.contents()
    repository.fix("gemini-cli")
    assert repository.contents() == before | {"GEMINI.md": b"@AGENTS.md\n"}
    assert {path.name: path.read_text() for path in home.glob("*.json")} == {"a.json": "{}"}


REFUSALS = {
    "malformed-settings": ("aider", {"AGENTS.md": RULE, AIDER: "read: [\n"}, AIDER),
    "utf-16": ("aider", {"AGENTS.md": RULE, AIDER: "model: a\n".encode("utf-16")}, "UTF-16"),
    "utf-16-unmarked": ("aider", {"AGENTS.md": RULE, AIDER: "model: a\n".encode("utf-16-le")}, "UTF-16"),
    "latin-1-settings": ("aider", {"AGENTS.md": RULE, AIDER: b"# \xe9\n"}, "UTF-8"),
    "no-way-in": ("cline", {"CLAUDE.md": RULE}, "no import or setting"),
    "too-large": ("codex-cli", {"AGENTS.md": filler(9 * CODEX_LIMIT)}, "shorten the files"),
    "name-taken": ("claude-code", {f"{CLAUDE_RULE}c": RULE, CLAUDE_RULE: OTHER}, "exists already"),
    "name-in-use": ("claude-code", {f"{CLAUDE_RULE}c": RULE, "CLAUDE.md": "See db.mdc.\n"}, "refers to it"),
    "harms-another": (
        "codex-cli",
        {"CLAUDE.md": filler(CODEX_LIMIT), "db/AGENTS.md": RULE},
        "less of db/AGENTS.md when started in db/",
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_cannot_be_done_safely_is_left_to_a_person_with_the_reason(repository, name):
    harness, files, reason = REFUSALS[name]
    before = repository.write(files).contents()
    ran = repository.run("fix", "--harness", harness, "--write")
    assert reason in " ".join(ran.out.partition("Needs a person")[2].split())
    assert (ran.code, repository.contents()) == (0, before)


def test_a_file_that_a_symlink_leads_to_keeps_its_name(repository):
    (repository.write({"agents.md": RULE}).folder / "GEMINI.md").symlink_to("agents.md")
    report = repository.fix("cline")
    assert report["changes"] == []
    assert "GEMINI.md is a symlink to it" in [each["reason"] for each in report["refused"]]


def test_what_the_team_ignores_is_not_fixed(repository):
    ignored = '[[ignore]]\nid = "hidden-file"\n[[ignore]]\nid = "cut-by-budget"\n'
    assert repository.write(HIDDEN | CUT | {"outlast.toml": ignored}).fix()["changes"] == []


def test_it_says_when_git_would_not_share_a_change(repository):
    repository.write({"AGENTS.md": RULE, ".gitignore": ".aider*\n"})
    assert f".gitignore covers {AIDER}" in repository.run("fix", "--harness", "aider").out
    assert repository.fix("aider")["changes"][0]["git_ignored"]
    repository.write({AIDER: "model: a\n"}).git("add", "-f", AIDER)
    assert not repository.fix("aider")["changes"][0]["git_ignored"]


@pytest.mark.parametrize("obstacle", ["changed while", "read-only"])
def test_one_file_that_cannot_be_written_stops_all(tmp_path, monkeypatch, obstacle):
    first, second = tmp_path.resolve() / "a.md", tmp_path.resolve() / "b.md"
    second.write_text("old" if obstacle == "read-only" else "edited")
    # Permissions do not bind the superuser, who runs many a CI job.
    monkeypatch.setattr(os, "access", lambda path, _: obstacle != "read-only" or path != second.as_posix())
    changes = [
        FileChange(file.as_posix(), file.as_posix(), old, b"new") for file, old in ((first, None), (second, b"old"))
    ]
    with pytest.raises(OutlastError, match=obstacle):
        write_changes(changes)
    assert not first.exists()
    assert second.read_text() != "new"
