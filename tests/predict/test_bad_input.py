"""Bad input gives a clear message or what the harness would do, and never a hang, a crash or a leak."""

import json
import os
import re

import pytest

from outlast.project.sources import Disk
from tests.predict.support import predicted, problems, verdicts
from tests.support import write_files

FORMATS = ("text", "markdown", "html", "json")


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "a projèct", {".git/HEAD": "", "a.py": ""})


def spans_by_path(ran):
    return {span["path"]: span["verdict"] for span in json.loads(ran.out)["harnesses"][0]["spans"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--harness", "claude"], "Did you mean 'claude-code'?"),
        (["--harness", "codx-cli"], "Did you mean 'codex-cli'?"),
        (["--harness", "aider@latest"], "'latest' is not a release of aider"),
        (["--read", "gone.py"], "gone.py: no such file"),
        (["--catalogue", "nowhere"], "nowhere: not a catalogue"),
    ],
)
def test_bad_usage_is_explained(outlast, project, arguments, message):
    ran = outlast("predict", project, *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_a_start_folder_must_be_a_folder(outlast, project):
    assert "no such folder" in outlast("predict", project / "gone").err
    assert "not a folder" in outlast("predict", project / "a.py").err


def test_malformed_settings_are_skipped_with_a_warning(outlast, project):
    write_files(project, {"CLAUDE.md": "Rule.\n", ".claude/settings.json": '{\n"claudeMdExcludes": ["**"],\n}'})
    ran = outlast("predict", project, "--harness", "claude-code", "--format", "json")
    assert (ran.code, spans_by_path(ran)) == (0, {"CLAUDE.md": "survives"})
    # The comma is blamed from Python 3.13, and the brace before.
    assert re.search(r"\.claude/settings.json:[23]: cannot be parsed", ran.err)


def test_settings_that_stop_a_harness_leave_nothing_loaded():
    prediction = predicted("codex-cli", {"AGENTS.md": "Rule.\n", "~/.codex/config.toml": "a = \n"})
    assert [span.cause for span in prediction.spans] == ["harness-fails"]


def test_malformed_front_matter_has_each_harnesss_own_result():
    text = "---\npaths:\n  - **/*.py\n---\nRule.\n"
    files = {".claude/rules/a.md": text, ".clinerules/a.md": text}
    for harness, path, verdict in (
        ("claude-code", ".claude/rules/a.md", "survives"),
        ("cline", ".clinerules/a.md", "ignored"),
    ):
        prediction = predicted(harness, files)
        assert (verdicts(prediction, path), problems(prediction)) == ([verdict], [("malformed-front-matter", path, 3)])


@pytest.mark.parametrize(
    "value", [1, None, True, "a", [], [1, None, {"hooks": 3}], {"a": [[]]}, {"SessionStart": [{"hooks": [3]}]}]
)
@pytest.mark.parametrize(
    ("harness", "file", "keys"),
    [
        ("claude-code", ".claude/settings.json", ["claudeMdExcludes", "hooks", "outputStyle", "autoMemoryDirectory"]),
        ("opencode", "opencode.json", ["instructions", "permission"]),
        ("aider", ".aider.conf.yml", ["read", "file"]),
        ("gemini-cli", "~/.gemini/trustedFolders.json", ["/", "/top"]),
    ],
)
def test_settings_of_the_wrong_type_do_not_crash(harness, file, keys, value):
    prediction = predicted(harness, {"AGENTS.md": "Rule.\n", file: json.dumps(dict.fromkeys(keys, value))})
    assert verdicts(prediction, "AGENTS.md") in (["survives"], ["ignored"])


def test_import_cycles_and_symlink_loops_end(outlast, project):
    write_files(project, {"CLAUDE.md": "@a.md @loop.md\n", "a.md": "@CLAUDE.md @a.md\n", ".claude/rules/r.md": "R"})
    for link, target in (
        ("loop.md", "loop.md"),
        (".claude/rules/up", "../.."),
        (".claude/rules/here", "."),
        ("AGENTS.md", "AGENTS.md/x"),
    ):
        (project / link).symlink_to(target)
    ran = outlast("predict", project, "--harness", "claude-code", "--format", "json")
    assert spans_by_path(ran) == dict.fromkeys(["CLAUDE.md", "a.md", ".claude/rules/r.md"], "survives")


def test_a_fifo_is_reported_and_not_waited_for(outlast, project):
    os.mkfifo(project / "AGENTS.md")
    ran = outlast("predict", project, "--harness", "codex-cli", "--format", "json")
    assert spans_by_path(ran) == {"AGENTS.md": "unknown"}
    assert "AGENTS.md:1: cannot be read: not a regular file" in ran.err


def test_a_folder_that_cannot_be_listed_is_never_passed_as_clean(outlast, project, monkeypatch):
    write_files(project, {"locked/CLAUDE.md": "Rule.\n"})
    listing = Disk.listing

    def refusing(disk, folder):
        if folder.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return listing(disk, folder)

    monkeypatch.setattr(Disk, "listing", refusing)
    assert "locked:1: cannot be read: permission denied" in outlast("predict", project).err


def test_a_file_past_the_size_limit_is_refused(outlast, project):
    with open(project / "AGENTS.md", "wb") as file:
        file.truncate(2**33)
    assert "is over the limit of 16,777,216" in outlast("predict", project).err


@pytest.mark.parametrize("format_name", FORMATS)
def test_text_outside_the_repository_is_never_printed(outlast, project, home, format_name):
    secret = "---\nglobs: hunter2\nkey: [hunter2\n---\nThe password is hunter2. @hunter2.md\n" * 900
    write_files(home, {"secret.md": secret, ".claude/CLAUDE.md": "@~/secret.md\n"})
    write_files(project, {".aider.conf.yml": "read: ~/secret.md\n", ".claude/rules/a.md": "Rule.\n"})
    for link in ("AGENTS.md", "CLAUDE.md", ".clinerules", ".claude/settings.json"):
        (project / link).symlink_to(home / "secret.md")
    ran = outlast("predict", project, "--format", format_name, "--all")
    assert "secret.md" in ran.out
    assert "hunter2" not in ran.out + ran.err
    assert "hunter2" not in outlast("why", f"{project}/AGENTS.md:5", project).out
    assert outlast("why", "the password", project).code == 2


@pytest.mark.parametrize("format_name", FORMATS)
def test_front_matter_outside_the_repository_is_never_printed(outlast, project, home, format_name):
    write_files(
        home, {"rule.md": "---\napplyTo: hunter2\n---\nA", "skill.md": "---\nname: hunter2\ndescription: a\n---\nA"}
    )
    for link, target in (
        (".github/instructions/a.instructions.md", "rule.md"),
        (".agents/skills/a/SKILL.md", "skill.md"),
    ):
        (project / link).parent.mkdir(parents=True)
        (project / link).symlink_to(home / target)
    ran = outlast("predict", project, "--format", format_name, "--all")
    assert "rule.md" in ran.out
    assert "hunter2" not in ran.out + ran.err


@pytest.mark.parametrize("format_name", FORMATS)
def test_escape_sequences_never_reach_the_terminal(outlast, project, format_name):
    name, text = "a\x1b[31m\x9b\udcff", "Rule \x1b]0;title\x07\u202e.\n"
    files = {
        f"{name}/AGENTS.md": text,
        "CLAUDE.md": f"@gone\x1b.md {text}",
        ".claude/rules/a.md": '---\npaths: "\\e[2J"\n---\nA',
    }
    write_files(project, files)
    for ran in (outlast("predict", project, "--format", format_name, "--all"), outlast("why", "rule", project)):
        assert ran.code == 0
        assert not set("\x1b\x07\x9b\u202e") & set(ran.out + ran.err)


@pytest.mark.parametrize(
    "front_matter",
    [
        "paths: " + "{a,b}" * 40,
        "paths: " + "{" * 400 + "}" * 400,
        "paths: " + "*a" * 60 + "b",
        "paths: " + "**/" * 200 + "b",
        "paths: " + "[" * 50_000,
        "k0: &k0 {a: b}\n"
        + "".join(f"k{n + 1}: &k{n + 1} {{<<: [*k{n}, *k{n}]}}\n" for n in range(60))
        + "paths: *k60",
    ],
    ids=["braces", "nested-braces", "stars", "globstars", "nesting", "aliases"],
)
def test_front_matter_cannot_blow_up(front_matter):
    files = {".claude/rules/a.md": f"---\n{front_matter}\n---\nRule.\n", "a/" * 30 + "a" * 200: ""}
    assert problems(predicted("claude-code", files))


@pytest.mark.parametrize(("harness", "file"), [("codex-cli", "~/.codex/config.toml"), ("aider", ".aider.conf.yml")])
def test_toml_and_yaml_settings_in_latin_1_are_malformed(harness, file):
    (problem,) = predicted(harness, {file: "# Réglages\n".encode("latin-1")}).problems
    assert (problem.code, "not saved as UTF-8" in problem.message) == ("malformed-settings", True)


def test_a_file_in_utf16_is_named_as_unread_and_never_quoted(outlast, project):
    write_files(project, {"AGENTS.md": "Never push to main.\n".encode("utf-16")})
    assert "Not searched: AGENTS.md is saved as UTF-16" in outlast("why", "never push", project).err
    assert "x00" not in outlast("predict", project, "--all").out + outlast("why", "AGENTS.md:1", project).out
