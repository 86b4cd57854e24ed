"""`outlast.toml`, and the catalogue that a team has pinned."""

import shutil

import pytest

from tests.support import PROJECT
from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, filler, scoped

CLAUDE_RULE = ".claude/rules/db.md"
SCOPED = {CLAUDE_RULE: scoped("paths: db/**", OTHER + RULE), "db/schema.sql": "select 1;\n"}
CUT = {"AGENTS.md": filler(CODEX_LIMIT), "db/AGENTS.md": RULE, "web/AGENTS.md": OTHER}


def required(*lines):
    return {"outlast.toml": "\n".join(["[[must_survive]]", *lines, ""])}


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        (f'path = "{CLAUDE_RULE}"', 4),
        ('path = ".claude/rules/*.md"', 4),
        ('path = ".claude/"', 4),
        (f'path = "./{CLAUDE_RULE}"', 4),
        (r"path = '.claude\rules\db.md'", 4),
        ('text = "never EDIT a   migration"', 5),
    ],
)
def test_a_scoped_rule_that_must_survive_is_an_error(repository, entry, line):
    (finding,) = repository.write(SCOPED | required(entry)).findings(notes=True)
    assert (finding["severity"], finding["id"]) == ("error", "must-survive")
    assert (finding["path"], finding["line"]) == (CLAUDE_RULE, line)


@pytest.mark.parametrize("entry", ['text = "Never edit a migration"', f'path = "{CLAUDE_RULE}"'])
def test_one_surviving_copy_is_enough(repository, entry):
    assert repository.write(SCOPED | {"CLAUDE.md": RULE + OTHER} | required(entry)).found() == []


@pytest.mark.parametrize("entry", ['text = "Never push to main"', 'path = "docs/gone.md"'])
def test_a_requirement_that_matches_nothing_is_an_error(repository, entry):
    (finding,) = repository.write(SCOPED | required(entry)).findings()
    assert (finding["id"], finding["path"], finding["line"]) == ("must-survive-missing", "outlast.toml", 2)


def test_a_requirement_holds_for_every_harness_or_for_those_that_it_names(repository):
    repository.write({"AGENTS.md": RULE, "GEMINI.md": OTHER} | required('path = "AGENTS.md"'))
    assert [(each["id"], each["harness"]) for each in repository.findings()] == [("must-survive", "gemini-cli")]
    assert repository.write(required('path = "AGENTS.md"', 'harnesses = ["codex-cli"]')).found() == []


def test_a_requirement_holds_from_its_start_folder(repository):
    repository.write({"AGENTS.md": OTHER, "db/AGENTS.md": RULE} | required('path = "db/AGENTS.md"'))
    assert repository.found() == [("error", "must-survive", "db/AGENTS.md")]
    assert repository.write(required('path = "db/AGENTS.md"', 'start = "db"')).found() == []


def test_a_requirement_on_a_file_that_no_harness_knows_is_unmet_until_it_is_imported(repository):
    repository.write({"CLAUDE.md": OTHER, "docs/safety.md": RULE} | required('path = "docs/safety.md"'))
    assert repository.found() == [("error", "must-survive", "docs/safety.md")]
    assert repository.write({"CLAUDE.md": "@docs/safety.md\n"}).found() == []


def test_a_requirement_is_not_met_by_checking_no_harness(repository):
    ran = repository.write({"docs/safety.md": RULE} | required('path = "docs/safety.md"')).run("check")
    assert ran.code == 2
    assert "harnesses" in ran.err


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        ('id = "cut-by-budget"', []),
        ('path = "db"', ["web/AGENTS.md"]),
        ('path = "./db/AGENTS.md"', ["web/AGENTS.md"]),
        ('path = "**/AGENTS.md"', []),
        ('id = "cut-by-budget"\npath = "web/**"\nreason = "Nobody starts there."', ["db/AGENTS.md"]),
        ('id = "hidden-file"\npath = "db"', ["db/AGENTS.md", "web/AGENTS.md"]),
        ('path = "db"\nharness = "cline"', ["db/AGENTS.md", "web/AGENTS.md"]),
    ],
)
def test_findings_are_ignored_by_id_and_path_and_still_counted(repository, entry, left):
    report = repository.write(CUT | {"outlast.toml": f"[[ignore]]\n{entry}\n"}).check()
    assert [finding["path"] for finding in report["findings"]] == left
    assert report["ignored"] == 2 - len(left)


def test_a_team_sets_severities(repository):
    repository.write(SCOPED | {"outlast.toml": '[severity]\ngone-until-triggered = "error"\n'})
    assert repository.found() == [("error", "gone-until-triggered", CLAUDE_RULE)]


def test_weak_evidence_fails_a_build_only_if_the_team_asks(repository):
    rule, entry = ".cursor/rules/db.mdc", '[[must_survive]]\ntext = "Never edit a migration"\n'
    repository.write({rule: scoped("globs: db/**"), "db/schema.sql": "", "outlast.toml": entry})
    assert [(each["severity"], each["evidence"]) for each in repository.findings()] == [("warning", "unknown")]
    repository.write({"outlast.toml": f"fail_on_weak_evidence = true\n{entry}"})
    assert repository.found() == [("error", "must-survive", rule)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_alike_however_it_was_saved(repository, encoding):
    text = '# Équipe\r\n[[must_survive]]\r\ntext = "Ne jamais éditer"\r\n[[must_survive]]\r\ntext = "Déjà parti"\r\n'
    repository.write(SCOPED | {CLAUDE_RULE: scoped("paths: db/**", "Ne jamais éditer.\n")})
    found = repository.write({"outlast.toml": text.encode(encoding)}).findings()
    assert [(each["id"], each["line"]) for each in found] == [("must-survive", 4), ("must-survive-missing", 5)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("harnesses = [", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ('harness = ["aider"]', "harnesses"),
        ('harnesses = "aider"', "harnesses"),
        ('harnesses = ["claude"]', "claude-code"),
        ("format_version = 2", "Upgrade outlast"),
        ('source = "../home"', "not a file of this repository"),
        ('source = "a\\u0000b"', "not a file of this repository"),
        ('[severity]\nhiden-file = "error"', "hidden-file"),
        ('[severity]\nhidden-file = "fatal"', "warning"),
        ('[[ignore]]\nreason = "Why not."', "needs `id` or `path`"),
        ('[[ignore]]\nid = "cut"', "no finding is 'cut'"),
        (f'[[ignore]]\npath = "{"{a,b}" * 40}"', "ignore[0].path"),
        ('[must_survive]\ntext = "a"', "[[must_survive]]"),
        ('ignore = ["hidden-file"]', "[[ignore]]"),
        ('harnesses = ["cline"]\n[[must_survive]]\ntext = "a"\nharnesses = ["aider"]', "not among the team's"),
        ('[[must_survive]]\ntext = " "', "needs `path` or `text`"),
        ('[[must_survive]]\npath = "../home/a.md"', "outside"),
        ('[[must_survive]]\ntext = "a"\nstart = "gone"', "not a folder of this repository"),
        ('[[must_survive]]\ntext = "a"\nharnesses = ["codex"]', "codex-cli"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_the_file_and_its_remedy(repository, text, said):
    ran = repository.write({"AGENTS.md": RULE, "outlast.toml": text}).run("check")
    assert (ran.code, ran.out) == (2, "")
    assert "outlast.toml" in ran.err
    assert said in ran.err


def test_an_empty_file_changes_nothing_and_a_folder_of_that_name_is_refused(repository):
    before = repository.write(CUT).check()
    assert repository.write({"outlast.toml": ""}).check() == before
    (repository.folder / "outlast.toml").unlink()
    (repository.folder / "outlast.toml").mkdir()
    assert repository.run("check").code == repository.run("fix").code == 2


def test_check_and_fix_follow_the_pinned_catalogue(repository, outlast, tmp_path, monkeypatch):
    own = tmp_path / "catalogue"
    shutil.copytree(PROJECT / "catalogue/codex-cli", own / "codex-cli", ignore=shutil.ignore_patterns("cases"))
    shutil.copy(PROJECT / "catalogue/catalogue.toml", own)
    budget = own / "codex-cli/agents-budget.toml"
    budget.write_text(budget.read_text().replace(f"= {CODEX_LIMIT}", "= 4000"))
    assert repository.write({"AGENTS.md": filler(5000)}).found() == []
    monkeypatch.chdir(repository.folder)
    pinned = outlast("catalogue", "pin", "--vendor", "--catalogue", own, "--harness", "codex-cli@0.178.0")
    assert pinned.code == 0, pinned.err
    report = repository.check()
    assert report["harnesses"] == [{"id": "codex-cli", "version": "0.178.0"}]
    assert "4,000-byte" in report["findings"][0]["message"]
    assert [fix["kind"] for fix in repository.fix(options=())["fixes"]] == ["budget"]
    vendored = repository.folder / ".outlast/catalogue/codex-cli/agents-budget.toml"
    vendored.write_text(vendored.read_text().replace("limit = 4000", "limit = 9000"))
    ran = repository.run("check")
    assert ran.code == 2
    assert "outlast catalogue pin" in ran.err
