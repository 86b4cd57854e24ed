"""`check --since`: only what a change made worse."""

import pytest

from tests.support import posix_only
from tests.workflow.support import CODEX_LIMIT, OTHER, RULE, Repository, filler, scoped

SINCE = ("--since", "HEAD")
FITTING = {"AGENTS.md": filler(CODEX_LIMIT - len(OTHER + RULE)), "db/AGENTS.md": OTHER + RULE}
GROWN = {"AGENTS.md": FITTING["AGENTS.md"] + "Be brief, always.\n"}
PUSHED_OUT = [("error", "cut-by-budget", "db/AGENTS.md")]
LOST = filler(400, "database")
ALREADY_CUT = FITTING | {"db/AGENTS.md": OTHER + RULE + LOST}


def test_growing_the_root_file_fails_and_names_the_rule_that_it_pushed_out(repository):
    assert repository.commit(FITTING).run("check", *SINCE).code == 0
    before = repository.write(GROWN).contents()
    ran = repository.run("check", *SINCE)
    assert ran.code == 1
    assert "db/AGENTS.md:2" in ran.out
    assert RULE.strip() in ran.out
    assert "AGENTS.md grew by 18 bytes" in " ".join(ran.out.split())
    assert repository.contents() == before


def test_an_error_that_was_there_already_passes_and_is_counted(repository):
    report = repository.commit(ALREADY_CUT).write({"README.md": "Hello.\n"}).check(*SINCE)
    assert report["findings"] == []
    assert report["since"] == {"ref": "HEAD", "commit": repository.git("rev-parse", "HEAD"), "not_worse": 1}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (GROWN, RULE.strip()),
        ({"db/AGENTS.md": OTHER + RULE + LOST + "Back up before a deploy.\n"}, "Back up before a deploy."),
        ({"AGENTS.md": filler(CODEX_LIMIT - 200)}, None),
        ({"db/AGENTS.md": OTHER + RULE + LOST.replace("Remark 3 about", "Remark 3 on")}, None),
        ({"db/AGENTS.md": OTHER + RULE + "\n\n" + LOST}, None),
    ],
    ids=["one-more-pushed-out", "rule-added-past-the-cut", "less-is-cut", "reworded", "moved-down"],
)
def test_a_file_that_was_cut_fails_only_for_another_rule_lost(repository, change, named):
    found = repository.commit(ALREADY_CUT).write(change).findings(*SINCE)
    assert [finding["text"] for finding in found] == [named] * bool(named)


def test_renaming_a_folder_makes_nothing_worse_and_hides_nothing(repository):
    repository.commit(ALREADY_CUT | {"db/CLAUDE.md": "@AGENTS.md\n@gone.md\n"}).git("mv", "db", "données")
    assert repository.found(*SINCE) == []
    (finding,) = repository.write(GROWN).findings(*SINCE)
    assert (finding["path"], finding["text"]) == ("données/AGENTS.md", RULE.strip())


@pytest.mark.parametrize(
    ("before", "change", "code"),
    [
        ({"AGENTS.md": RULE}, {"CLAUDE.md": OTHER}, "hidden-file"),
        ({"CLAUDE.md": "@a.md\n"}, {"CLAUDE.md": "\n@a.md\n@b.md\n"}, "broken-import"),
        (
            {"AGENTS.md": filler(40_000), ".codex/config.toml": "project_doc_max_bytes = 50000"},
            {".codex/config.toml": ""},
            "cut-by-budget",
        ),
        (
            {".claude/rules/db.md": scoped("paths: db/**"), "db/a.sql": ""},
            {"outlast.toml": '[[must_survive]]\ntext = "Never edit"\n'},
            "must-survive",
        ),
        (
            {"AGENTS.md": RULE + OTHER, "outlast.toml": '[[must_survive]]\ntext = "Never edit"\n'},
            {"AGENTS.md": OTHER},
            "must-survive-missing",
        ),
        (
            {"AGENTS.md": filler(40_000)},
            {"outlast.toml": '[[must_survive]]\ntext = "Remark 1100 about"\n'},
            "must-survive",
        ),
    ],
)
def test_each_way_to_lose_a_rule_is_reported(repository, before, change, code):
    assert [finding["id"] for finding in repository.commit(before).write(change).findings(*SINCE)] == [code]


def test_deleting_an_imported_file_is_reported(repository):
    repository.commit({"CLAUDE.md": "@docs/style.md\n", "docs/style.md": RULE}).git("rm", "-r", "docs")
    assert repository.found(*SINCE) == [("error", "broken-import", "CLAUDE.md")]


def test_moving_the_file_behind_a_symlink_is_reported_once(repository):
    (repository.write({"AGENTS.md": RULE}).folder / "CLAUDE.md").symlink_to("AGENTS.md")
    repository.commit().git("mv", "AGENTS.md", "RULES.md")
    assert repository.found(*SINCE) == [("error", "broken-import", "CLAUDE.md")]
    assert repository.commit().found(*SINCE) == []


def test_turning_a_symlink_into_a_file_is_reported(repository):
    link = repository.write({"AGENTS.md": RULE}).folder / "CLAUDE.md"
    link.symlink_to("AGENTS.md")
    repository.commit()
    link.unlink()
    assert repository.write({"CLAUDE.md": OTHER}).found(*SINCE) == [("error", "hidden-file", "AGENTS.md")]


def test_a_branch_is_compared_with_where_it_left_the_other(repository):
    repository.commit(ALREADY_CUT).git("branch", "topic")
    repository.commit({"AGENTS.md": OTHER}).git("checkout", "-q", "topic")
    assert repository.commit().found("--since", "main") == []
    assert repository.commit(GROWN).found("--since", "main") == PUSHED_OUT


def test_a_checkout_with_crlf_is_no_change(repository):
    repository.commit(FITTING | {".gitattributes": "*.md text eol=crlf\n"})
    repository.write({name: text.replace("\n", "\r\n") for name, text in FITTING.items()})
    assert repository.found() != []
    assert repository.found(*SINCE) == []


def test_a_linked_worktree_is_compared_with_its_own_head(repository, tmp_path, outlast):
    repository.commit(FITTING).git("worktree", "add", "-q", tmp_path / "tree")
    repository.commit(GROWN)
    tree = Repository(tmp_path / "tree", outlast)
    assert tree.found(*SINCE) == []
    assert tree.write(GROWN).found(*SINCE) == PUSHED_OUT


def test_a_submodule_is_a_repository_of_its_own(repository, tmp_path, outlast):
    library = Repository(tmp_path / "library", outlast).commit(FITTING)
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.folder, "lib")
    repository.commit({"CLAUDE.md": "@lib/db/AGENTS.md\n", "AGENTS.md": ""})
    inner = Repository(repository.folder / "lib", outlast).write(GROWN)
    assert repository.found(*SINCE) == []
    assert inner.found(*SINCE) == PUSHED_OUT


def test_a_shallow_clone_works_or_says_what_to_fetch(repository, tmp_path, outlast):
    repository.commit().commit(FITTING).git("clone", "-q", "--depth=1", repository.folder.as_uri(), tmp_path / "clone")
    clone = Repository(tmp_path / "clone", outlast).write(GROWN)
    assert clone.found(*SINCE) == PUSHED_OUT
    ran = clone.run("check", "--since", "HEAD~1")
    assert ran.code == 2
    assert "fetch-depth: 0" in ran.err


def test_a_shallow_clone_without_the_branch_point_is_refused(repository, tmp_path, outlast):
    repository.commit(FITTING).git("branch", "topic")
    repository.commit({"AGENTS.md": OTHER}).git("checkout", "-q", "topic")
    address = repository.commit().folder.as_uri()
    repository.git("clone", "-q", "--depth=1", "--no-single-branch", address, tmp_path / "c")
    ran = Repository(tmp_path / "c", outlast).run("check", "--since", "origin/main")
    assert (ran.code, "shallow clone" in ran.err) == (2, True)


@pytest.mark.parametrize("ref", ["nowhere", "", "--output=x", "HEAD..HEAD", "HEAD:AGENTS.md", "^HEAD"])
def test_what_is_not_a_commit_is_refused(repository, ref):
    ran = repository.commit({"AGENTS.md": RULE}).run("check", f"--since={ref}")
    assert (ran.code, ran.out) == (2, "")
    assert "no such commit" in ran.err


def test_before_the_first_commit_everything_is_new(repository):
    assert repository.write(FITTING).check(*SINCE)["since"] == {"ref": "HEAD", "commit": None, "not_worse": 0}
    assert repository.write(GROWN).found(*SINCE) == PUSHED_OUT


def test_what_a_sparse_checkout_omits_was_not_deleted(repository):
    repository.commit({"CLAUDE.md": "@docs/style.md\n", "docs/style.md": RULE}).git("sparse-checkout", "set", "db")
    assert repository.found() == [("error", "broken-import", "CLAUDE.md")]
    assert repository.found(*SINCE) == []


def test_without_commits_a_repository_or_git_it_says_so(repository, outlast, home, monkeypatch):
    assert "no commits yet" in repository.run("check", "--since", "main").err
    assert "not in a git repository" in outlast("check", home, *SINCE).err
    monkeypatch.setenv("PATH", str(home))
    assert "git is not installed" in repository.run("check", *SINCE).err
    assert repository.write(FITTING | GROWN).found() == PUSHED_OUT


def test_gits_variables_in_a_commit_hook_do_not_redirect_it(repository, monkeypatch):
    repository.commit(FITTING).write(GROWN)
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    monkeypatch.setenv("GIT_INDEX_FILE", "elsewhere/index")
    assert repository.found(*SINCE) == PUSHED_OUT


@posix_only
def test_no_program_that_the_repository_configures_is_run(repository, tmp_path):
    witness, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\necho >> '{witness}'\ncat\n")
    program.chmod(0o755)
    repository.commit(FITTING | {".gitattributes": "*.md diff=x\ndb/*.md filter=x\n"})
    repository.write(GROWN | {"db/AGENTS.md": OTHER + RULE + "\n"})
    for key in ("filter.x.clean", "filter.x.smudge", "diff.x.textconv", "core.fsmonitor", "core.pager"):
        repository.git("config", key, program)
    assert repository.found(*SINCE) == PUSHED_OUT
    assert not witness.exists()
    repository.git("status")
    assert witness.exists(), "the program would have left a trace"


def test_a_partial_clone_fetches_nothing(repository, tmp_path, outlast):
    repository.commit(FITTING).commit(GROWN).git("config", "uploadpack.allowFilter", "true")
    repository.git("clone", "-q", "--filter=blob:none", repository.folder.as_uri(), tmp_path / "clone")
    clone = Repository(tmp_path / "clone", outlast)
    before = clone.contents()
    ran = clone.run("check", "--since", "HEAD~1")
    assert ran.code == 2
    assert "partial clone" in ran.err
    assert clone.contents() == before
