import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from outlast.formats.edit import settings as edits
from outlast.hooks.install.installer import install, uninstall
from outlast.hooks.install.status import restores
from outlast.hooks.run.call import HOOKS
from tests.formats.strategies import messy_json, tables, tidy_json, yaml_texts
from tests.hooks.support import HARNESSES, PROJECT_HARNESSES, commands_in, files_in
from tests.support import posix_only, valid_document, write_files

SETTINGS = ".claude/settings.json"
EVERY_PROJECT_HARNESS = [word for harness in PROJECT_HARNESSES for word in ("--harness", harness)]
THEIRS = {"type": "command", "command": "echo mine"}
# Each example lays its own file down first, so they can share a folder.
SHARED_FOLDER = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
ENCODINGS = [(b"", "utf-8"), (b"\xef\xbb\xbf", "utf-8"), (b"\xff\xfe", "utf-16-le")]

entries = st.lists(st.sampled_from([{"hooks": [THEIRS]}, {"matcher": "compact", "hooks": []}, THEIRS]), max_size=2)
events = st.dictionaries(st.sampled_from(["SessionStart", "PreCompact", "preCompact", "Stop"]), entries | st.none())
contents = st.builds(
    lambda rest, hooks: {**hooks, **rest}, tables, st.fixed_dictionaries({}, optional={"hooks": events})
)
json_texts = st.sampled_from([None, "", "// nothing yet", "{ }"]) | tidy_json(contents) | messy_json(contents)
reads = st.fixed_dictionaries(
    {}, optional={"read": st.sampled_from([None, "A.md", [], ["A.md", "B.md"]]), "notifications": st.just(False)}
)
aider_texts = st.none() | yaml_texts(st.builds(lambda rest, read: {**read, **rest}, tables, reads))


def lay_down(path, text, encoding):
    path.unlink(missing_ok=True)
    if text is not None:
        write_files(path.parent, {path.name: encoding[0] + text.encode(encoding[1])})
    return files_in(path.parent)


@settings(max_examples=settings.default.max_examples // 2, suppress_health_check=SHARED_FOLDER)
@given(json_texts, st.sampled_from(ENCODINGS), st.sampled_from(["claude-code", "copilot-cli"]), st.data())
def test_installing_then_uninstalling_in_any_order_restores_the_bytes(home, text, encoding, harness, data):
    path = home / (SETTINGS if harness == "claude-code" else ".copilot/hooks/outlast.json")
    before = lay_down(path, text, encoding)
    hooks = data.draw(st.lists(st.sampled_from(HOOKS), min_size=1, unique=True))
    for name in hooks:
        assert install(name, [harness], project=False, dry_run=False).results[0].changed
        assert not install(name, [harness], project=False, dry_run=False).results[0].changed
    if text:
        assert path.read_bytes().removeprefix(encoding[0]).decode(encoding[1]).count("note") == text.count("note")
    for name in data.draw(st.permutations(hooks)):
        assert uninstall(name, [harness], project=False, dry_run=False).results[0].changed
    assert files_in(path.parent) == before


@posix_only
@settings(max_examples=settings.default.max_examples // 4, suppress_health_check=SHARED_FOLDER)
@given(aider_texts, st.sampled_from(ENCODINGS))
def test_the_same_holds_for_aiders_yaml(repo, text, encoding):
    before = lay_down(repo / ".aider.conf.yml", text, encoding)
    (outcome,) = install("restore", ["aider"], project=True, dry_run=False).results
    assert ".aider.outlast.md" in yaml.safe_load(outcome.changes[0].after)["read"]
    assert not install("restore", ["aider"], project=True, dry_run=False).results[0].changed
    uninstall("restore", ["aider"], project=True, dry_run=False)
    assert files_in(repo) == before


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_every_harness_installs_and_leaves_nothing_behind(outlast, home, repo, scope):
    names = PROJECT_HARNESSES if scope else HARNESSES
    chosen = [f"--harness={name}" for name in names]
    document = valid_document(outlast("hook-install", "restore", *chosen, *scope, "--format", "json").out)
    assert [harness["id"] for harness in document["harnesses"] if harness["changed"]] == names
    assert len(valid_document(outlast("hook-status", "--format", "json").out)["hooks"]) == len(names)
    assert outlast("hook-uninstall", "restore", *scope).out.count("Removed restore hook") == len(names)
    assert (os.listdir(home), os.listdir(repo)) == ([".local"], [".git"])


@pytest.mark.parametrize("text", ['{"model": "x" // why\n}', '{"model": "x",}', '\ufeff{"model": "x"}'])
def test_a_comment_a_trailing_comma_or_a_bom_does_not_wipe_the_file(outlast, home, text):
    write_files(home, {SETTINGS: text})
    assert outlast("hook-install").code == 0
    after = (home / SETTINGS).read_text("utf-8")
    assert after.startswith(text[:13])
    assert list(edits.load(after.lstrip("\ufeff"), "json")) == ["model", "hooks"]


@pytest.mark.parametrize(
    ("variable", "harness", "name"),
    [
        ("CLAUDE_CONFIG_DIR", "claude-code", "settings.json"),
        ("CODEX_HOME", "codex-cli", "hooks.json"),
        ("GEMINI_CLI_HOME", "gemini-cli", ".gemini/settings.json"),
        ("XDG_CONFIG_HOME", "opencode", "opencode/plugins/outlast-restore.js"),
    ],
)
def test_a_moved_settings_folder_is_followed(outlast, tmp_path, monkeypatch, variable, harness, name):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    assert f"Settings: {tmp_path / 'moved' / name}" in outlast("hook-install", "restore", "--harness", harness).out
    assert (tmp_path / "moved" / name).is_file()


@pytest.mark.parametrize("text", ['{"hooks": ', "[]", '{"hooks": 3}', '{"hooks": {"BeforeModel": {}}}'])
def test_settings_that_cannot_be_edited_stop_the_install_for_every_harness(outlast, home, text):
    before = files_in(write_files(home, {".gemini/settings.json": text, SETTINGS: "{}"}))
    ran = outlast("hook-install", "restore")
    assert (ran.code, ran.out, files_in(home)) == (2, "", before)
    assert ran.err.startswith(f"{home / '.gemini/settings.json'}: ")


def test_an_install_that_fails_halfway_says_what_it_changed(outlast, home):
    write_files(home, {SETTINGS: "{}", ".codex": "a file where the folder should be"})
    ran = outlast("hook-install", "restore", *(f"--harness={name}" for name in ("claude-code", "codex-cli", "cline")))
    assert (ran.code, "outlast" in (home / SETTINGS).read_text()) == (2, True)
    assert ran.err.splitlines()[1] == f"Not done: Codex CLI, Cline CLI. Already changed: {home / SETTINGS}."


def test_a_symlink_and_its_files_mode_are_kept(outlast, home):
    real = write_files(home, {"dotfiles/claude.json": "{}\n", ".claude/x": ""}) / "dotfiles/claude.json"
    real.chmod(0o640)
    (home / SETTINGS).symlink_to(real)
    for command, has_hooks in (("hook-install", True), ("hook-uninstall", False)):
        outlast(command)
        assert ((home / SETTINGS).is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
        assert ("hooks" in real.read_text()) == has_hooks


def test_a_dry_run_shows_a_diff_without_secrets_and_writes_nothing(outlast, home, repo):
    key = "sk-ant-api03-" + "a1B2" * 12
    write_files(repo, {SETTINGS: f'{{\n  "key": "{key}"\n}}\n'})
    before = files_in(repo)
    shown = outlast("hook-install", "restore", *EVERY_PROJECT_HARNESS, "--project", "--dry-run").out
    assert '+    "SessionStart": [' in shown
    assert key not in shown
    assert (files_in(repo), files_in(home)) == (before, {})


def test_edits_made_after_the_install_are_kept(outlast, home):
    outlast("hook-install", "restore")
    path = home / SETTINGS
    text = edits.append(path.read_text(), "json", ["hooks", "SessionStart", 0, "hooks"], THEIRS)
    path.write_text(edits.set_value(text, "json", ["model"], "x"))
    outlast("hook-uninstall", "restore")
    expected = {"hooks": {"SessionStart": [{"matcher": "compact", "hooks": [THEIRS]}]}, "model": "x"}
    assert json.loads(path.read_text()) == expected


def test_a_teammate_without_the_receipt_uninstalls_cleanly(outlast, home, repo):
    before = files_in(write_files(repo, {SETTINGS: '{\n    "model": "x"\n}\n'}))
    outlast("hook-install", "restore", "--project")
    shutil.rmtree(home / ".local")
    outlast("hook-uninstall", "restore", "--project")
    assert files_in(repo) == before


def test_installs_at_the_same_time_lose_nothing(home):
    running = [subprocess.Popen([sys.executable, "-m", "outlast", "hook-install", name]) for name in HOOKS]
    assert [process.wait() for process in running] == [0, 0, 0]
    counts = [len(commands_in(home / SETTINGS, event)) for event in ("SessionStart", "PreCompact", "SessionEnd")]
    assert counts == [1, 2, 1]


def legacy(name):
    return {"hooks": [{"type": "command", "command": f"/old/python /home/a b/.cache/session-handover/hooks/{name}.py"}]}


def test_session_handovers_entries_are_found_by_their_shim_and_replaced(outlast, home):
    hooks = {"PreCompact": [legacy("precompact"), {"hooks": [THEIRS]}, legacy("precompact")]}
    write_files(home, {SETTINGS: json.dumps({"hooks": hooks | {"SessionEnd": [legacy("sessionend")]}})})
    assert "does nothing once that package" in " ".join(outlast("hook-status").out.split())
    assert "run `outlast hook-install sessionend`" in outlast("hook-install").out
    ours, theirs = commands_in(home / SETTINGS, "PreCompact")
    assert ("outlast.hooks precompact" in ours, theirs) == (True, THEIRS["command"])
    assert outlast("hook-uninstall", "sessionend").out == "Removed SessionEnd hook.\n"
    outlast("hook-uninstall")
    assert json.loads((home / SETTINGS).read_text()) == {"hooks": {"PreCompact": [{"hooks": [THEIRS]}]}}


def test_the_lines_that_scripts_match(outlast, home):
    (home / ".codex").mkdir()
    assert outlast("hook-uninstall").out == "PreCompact hook was not installed; nothing to do.\n"
    shown = outlast("hook-install").out
    (command,) = commands_in(home / SETTINGS, "PreCompact")
    assert shown == f"Installed PreCompact hook:\n  {command}\nSettings: {home / SETTINGS}\n"
    assert json.loads((home / SETTINGS).read_text())["hooks"]["PreCompact"] == [
        {"hooks": [THEIRS | {"command": command}]}
    ]
    assert outlast("hook-uninstall").out == "Removed PreCompact hook.\n"


@posix_only
def test_another_installations_entry_is_updated_where_it_stands(outlast, home):
    old = {"type": "command", "command": "/gone/python -E -P -m outlast.hooks sessionend claude-code || exit 0"}
    write_files(home, {SETTINGS: json.dumps({"hooks": {"SessionEnd": [{"hooks": [old | {"timeout": 9}, THEIRS]}]}})})
    (status,) = valid_document(outlast("hook-status", "--format", "json").out)["hooks"]
    assert (status["can_run"], "/gone/python does not start" in status["problems"][0]) == (False, True)
    outlast("hook-install", "sessionend")
    (group,) = json.loads((home / SETTINGS).read_text())["hooks"]["SessionEnd"]
    assert (group["hooks"][0]["timeout"], group["hooks"][1]) == (9, THEIRS)
    assert "installed, can run" in outlast("hook-status").out


def test_restore_goes_to_the_harnesses_in_use(outlast, home, repo):
    write_files(home, {".codex/config.toml": "", ".config/git/config": ""})
    shown = outlast("hook-install", "restore").out
    assert (shown.count("Installed"), "until you approve it" in shown) == (1, True)
    assert (home / ".codex/config.toml").read_text() == ""
    assert "not been approved" in outlast("hook-status").out
    write_files(repo, {".github/workflows/ci.yml": "", ".cursor/rules/a.mdc": ""})
    refused = outlast("hook-install", "restore", "--project")
    assert (refused.code, refused.err.startswith("outlast cannot restore anything in Cursor.")) == (2, True)
    (repo / ".gemini").mkdir()
    shown = outlast("hook-install", "restore", "--project").out
    assert (shown.count("Installed"), "Note: outlast cannot restore anything in Cursor." in shown) == (1, True)
    assert "documented only" in outlast("hook-install", "precompact", "--harness", "cursor").out


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ('{"url": "a//b,}"}', False),
        ('{/* " */}', True),
        ('{"a": [[1,], 2]}', True),
        ("\ufeff{}", False),
        ('{"disableAllHooks": true}', True),
        ('{"hooks": {"PreToolUse": [{"type": "command", "command": "true"}]}}', True),
    ],
)
def test_a_file_whose_hooks_the_harness_will_not_run_gets_a_warning(outlast, home, repo, text, warned):
    write_files(home, {SETTINGS: text})
    assert ("Warning: It will not run: " in outlast("hook-install", "restore").out) == warned
    assert ("cannot run" in outlast("hook-status").out, restores("claude-code", str(repo))) == (warned, not warned)


def test_a_projects_hook_does_not_count_for_a_session_that_will_not_read_it(outlast, repo):
    outlast("hook-install", "restore", "--project")
    (repo / "api").mkdir()
    assert [restores("claude-code", str(folder)) for folder in (repo, repo / "api")] == [True, False]
    assert restores("cursor", str(repo)) is None


def test_an_approval_of_an_earlier_command_does_not_count(outlast, home, repo):
    outlast("hook-install", "restore", "--harness", "codex-cli")
    approval = f"[hooks.state.'{home / '.codex/hooks.json'}:session_start:0:0']\ntrusted_hash = 'sha256:00'\n"
    write_files(home, {".codex/config.toml": approval})
    (status,) = valid_document(outlast("hook-status", "--format", "json").out)["hooks"]
    assert (status["can_run"], "not been approved" in status["problems"][0]) == (False, True)


def test_a_hook_that_a_harness_lacks_is_refused(outlast):
    ran = outlast("hook-install", "sessionend", "--harness", "aider")
    assert (ran.code, ran.err) == (2, "Aider has no event for the sessionend hook.\n")


@posix_only
def test_the_users_own_script_and_plugin_are_never_overwritten(outlast, home):
    theirs = {".cline/hooks/PostToolUse": "#!/bin/sh\n", ".config/opencode/plugins/outlast-restore.js": "mine"}
    write_files(home, theirs)
    assert "PostToolUse.sh" in outlast("hook-install", "restore", "--harness", "cline").out
    assert outlast("hook-install", "restore", "--harness", "opencode").code == 2
    outlast("hook-uninstall", "restore")
    assert {name: data.decode() for name, data in files_in(home).items() if data} == theirs


@pytest.mark.skipif(os.name == "nt", reason="Aider has no route on Windows")
def test_aiders_own_settings_are_neither_replaced_nor_hidden(outlast, home, repo):
    write_files(home, {".aider.conf.yml": "read: [CONVENTIONS.md]\n"})
    outlast("hook-install", "restore", "--harness", "aider", "--project")
    assert "read" not in yaml.safe_load((repo / ".aider.conf.yml").read_text())
    assert "/read-only .aider.outlast.md" in (repo / ".aider.outlast.load").read_text()
    write_files(home, {".aider.conf.yml": "notifications-command: say done\n"})
    ran = outlast("hook-install", "restore", "--harness", "aider")
    assert (ran.code, "`notifications-command`" in ran.err) == (2, True)


def test_status_reports_unreadable_settings_and_runs_no_command_of_the_project(outlast, home, repo):
    planted = f"touch {repo}/ran && outlast-hook sessionend claude-code --project || exit 0"
    content = {"disableAllHooks": True, "hooks": {"SessionEnd": [{"hooks": [THEIRS | {"command": planted}]}]}}
    write_files(repo, {SETTINGS: json.dumps(content), ".gemini/settings.json": "{"})
    status = valid_document(outlast("hook-status", "--format", "json").out)
    assert "disableAllHooks" in status["hooks"][0]["problems"][-1]
    assert [problem.partition(": ")[0] for problem in status["unreadable"]] == [str(repo / ".gemini/settings.json")]
    assert not (repo / "ran").exists()


@pytest.mark.parametrize("link", [SETTINGS, ".claude"])
def test_a_repositorys_link_cannot_lead_a_project_install_outside(outlast, home, repo, link):
    before = files_in(write_files(home, {SETTINGS: '{"model": "x"}'}))
    (repo / link).parent.mkdir(exist_ok=True)
    (repo / link).symlink_to(home / link)
    for flags in ([], ["--dry-run"]):
        ran = outlast("hook-install", "restore", "--harness", "claude-code", "--project", *flags)
        assert (ran.code, ran.out, files_in(home)) == (2, "", before)
