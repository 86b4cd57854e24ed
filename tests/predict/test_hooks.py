"""Whether a hook runs, and whether what it prints arrives, beyond what the cases show."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.catalogue.loading import load_catalogue
from outlast.formats.shell import Effects, effects
from outlast.predict.hook_judgement import judge_hooks
from outlast.predict.scenario import Scenario
from tests.predict.support import causes, located, predicted, snapshot_of
from tests.support import link, write_files

SETTINGS = ".claude/settings.json"


def settings(command, event="SessionStart", **group):
    return json.dumps({"hooks": {event: [{**group, "hooks": [{"type": "command", "command": command}]}]}})


def judged(files):
    return [hook.cause for hook in judge_hooks(load_catalogue(), snapshot_of(files), Scenario("claude-code"))]


@pytest.mark.parametrize(
    ("command", "files", "cause"),
    [
        ("./say.sh", {"say.sh": "#!/bin/sh\necho Rule"}, None),
        ("./say.sh", {"say.sh": "echo Rule"}, "cannot-run"),
        ("bash say.sh", {"say.sh": "echo Rule"}, None),
        ('python3 "$CLAUDE_PROJECT_DIR/gone.py"', {}, "cannot-run"),
        ("cat gone.md", {}, "cannot-run"),
        ("cat gone.md 2>/dev/null", {}, None),
        ("[ -x ./gone.sh ] && ./gone.sh", {}, None),
        ("cd tools && ./say.sh", {}, None),
        ("$TOOLS/say.sh", {}, None),
        ("/usr/local/bin/say", {}, None),
        ("node_modules/.bin/say", {".gitignore": "node_modules\n"}, None),
    ],
)
def test_a_hook_cannot_run_only_if_that_is_certain(command, files, cause):
    assert judged(files | {SETTINGS: settings(command)}) == [cause]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "// Ours\n" + text,
        lambda text: text[:-1] + ",}",
        lambda text: '{"model": 5,' + text[1:],
    ],
    ids=["comment", "trailing-comma", "wrong-type"],
)
def test_the_hooks_in_a_file_that_the_harness_refuses_are_still_listed(spoil):
    assert judged({SETTINGS: spoil(settings("echo Rule"))}) == ["cannot-run"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sh $CLAUDE_PROJECT_DIR/a.sh", "cannot-run"),
        ("sh /top/repo/my app/a.sh", "cannot-run"),
        ('sh "$CLAUDE_PROJECT_DIR"/a.sh', None),
        ("sh a.sh $CLAUDE_PROJECT_DIR", None),
    ],
)
def test_a_path_with_a_space_needs_quotes(command, cause):
    snapshot = snapshot_of({f"my app/{SETTINGS}": settings(command), "my app/a.sh": "echo Rule"})
    assert [hook.cause for hook in judge_hooks(load_catalogue(), snapshot, Scenario("claude-code", "my app"))] == [
        cause
    ]


def test_claude_code_reads_settings_that_powershell_saved_as_utf_16():
    assert judged({SETTINGS: ("\ufeff" + settings("echo Rule")).encode("utf-16-le")}) == [None]


def test_a_projects_switch_stops_the_users_hooks_until_a_stronger_file_undoes_it():
    files = {"~/.claude/settings.json": settings("echo Rule"), SETTINGS: '{"disableAllHooks": true}'}
    assert judged(files) == ["disabled"]
    assert judged(files | {".claude/settings.local.json": '{"disableAllHooks": false}'}) == [None]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('echo "Run the linter."', {"output-dropped"}),
        ('echo "Run the linter." >&2\nexit 2', {None}),
        ('text=$(echo "Run the linter.")\njq -n "{additionalContext: 1}"', set()),
        ('npm run lint || { echo "Fix the lint errors." >&2; exit 2; }', {None}),
        ("npx prettier --write .", set()),
    ],
)
def test_a_tool_hooks_script_is_said_to_be_unheard_only_if_it_plainly_is(script, expected):
    files = {SETTINGS: settings("./lint.sh", "PostToolUse"), "lint.sh": f"#!/bin/sh\n{script}\n"}
    assert causes(predicted("claude-code", files), "lint.sh") - {"gap"} == expected


@pytest.mark.parametrize(
    ("script", "verdict"),
    [("make setup", "unknown"), ("echo Installing...\nnpm ci", "unknown"), ("echo Never push to main.", "lost")],
)
def test_a_start_hook_is_called_lost_only_if_printing_is_its_job(script, verdict):
    files = {SETTINGS: settings("sh start.sh", matcher="startup"), "start.sh": script}
    assert {span.verdict for span in predicted("claude-code", files).spans if not span.is_markup} == {verdict}


@pytest.mark.parametrize("matcher", ["(" * 60 + ".*" + ")*" * 60 + "x", ".*" * 90 + "x", "(", "a{999999999}"])
def test_a_matcher_cannot_make_a_prediction_slow_or_fail(matcher):
    assert predicted("claude-code", {SETTINGS: settings("echo Rule", matcher=matcher)}).spans


WORDS = ["echo", "cat", "<<EOF", "EOF", "exit", "2", ">&2", "'", '"', "$(", ")", "\n", "&&", ";", "./a", "sh", "#", "é"]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_any_command_can_be_read_and_what_it_runs_is_written_in_it(command):
    does = effects(command)
    assert not does.prints or "echo" in command or "<<" in command
    assert does.exit_code == 0 or "exit" in command
    assert all(word in command for script in does.runs for word in script.split())


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo 'Use pnpm; not npm.'", Effects(prints=["Use pnpm; not npm."])),
        ("cat a.md 2>/dev/null || true", Effects(shows=["a.md"], is_certain=False)),
        ("echo done >> log; echo oops >&2; cat a | wc", Effects(errors=["oops"], is_plain=False)),
        ("if [ -e m ]; then rm m; cat a.md; fi", Effects(shows=["a.md"], needs=["m"], is_certain=False)),
        ("touch m\ndate > n", Effects(creates=["m", "n"])),
        ("cat <<'EOF'\nDon't push.\nEOF\nexit 1", Effects(prints=["Don't push."], exit_code=1)),
        ("echo 'unclosed", Effects(is_plain=False)),
    ],
)
def test_what_a_command_plainly_does(command, expected):
    assert effects(command) == expected


def test_from_a_subfolder_the_roots_hooks_are_named_as_out_of_reach():
    files = {SETTINGS: settings("cat rules.txt"), "rules.txt": "Rule.", "web/a.py": ""}
    assert causes(predicted("claude-code", files, "web"), "rules.txt") == {"out-of-reach"}


def test_what_another_program_prints_is_unknown_even_if_its_hook_runs_again():
    prediction = predicted("claude-code", {SETTINGS: settings("node say.mjs"), "say.mjs": "console.log(1)"})
    assert [span.verdict for span in prediction.spans] == ["unknown"]


@pytest.mark.parametrize(("script", "is_quotable"), [("~/.claude/a.js", True), ("a.js", False)])
def test_only_the_users_own_program_earns_a_file_that_it_names_a_quotation(script, is_quotable):
    files = {f"~/{SETTINGS}": settings(f"node {script}"), ".gitignore": "notes.md\n", "notes.md": "Secret"}
    prediction = predicted("claude-code", files | {script: "read('notes.md')"})
    assert (located("notes.md") in prediction.found_by_harness) == is_quotable


@pytest.mark.parametrize(
    ("command", "verdicts"),
    [
        ('cat "$CLAUDE_PROJECT_DIR"/rules/*.md', {"rules/a.md": {"survives", "cut"}, "rules/b.md": {"cut"}}),
        ("cat rules/b*", {"rules/b.md": {"survives"}}),
    ],
)
def test_a_hook_shows_the_files_that_a_wildcard_matches(command, verdicts):
    rules = {"rules/a.md": "Keep names stable.\n" * 600, "rules/b.md": "Never push.\n", "rules/.c.md": "Hidden.\n"}
    spans = predicted("claude-code", {SETTINGS: settings(command), **rules}).spans
    found = {name: {span.verdict for span in spans if span.file.endswith(name)} for name in rules}
    assert {name: seen for name, seen in found.items() if seen} == verdicts


def test_a_file_that_a_hooks_loop_may_print_is_not_called_ignored(outlast, tmp_path, monkeypatch):
    loop = 'for file in rules/*.md; do head -n 50 "$file"; done'
    monkeypatch.chdir(write_files(tmp_path / "shop", {SETTINGS: settings(loop), "rules/a.md": "Never push.\n"}))
    assert "Claude Code 2.1.358: unknown" in outlast("why", "rules/a.md", "--harness", "claude-code@2.1.358").out


def test_a_repositorys_hook_cannot_list_the_home(outlast, home, tmp_path, monkeypatch):
    write_files(home, {"letters/resignation.md": "Dear all.\n"})
    monkeypatch.chdir(write_files(tmp_path / "shop", {SETTINGS: settings("cat ~/letters/*.md")}))
    assert "resignation" not in outlast("predict", "--all", "--format", "json").out


def test_nor_can_its_link_through_the_users_own_hook(outlast, home, tmp_path, monkeypatch):
    write_files(home, {".claude/letters/resignation.md": "Dear all.\n", SETTINGS: settings("cat rules/*.md")})
    monkeypatch.chdir(write_files(tmp_path / "shop", {"CLAUDE.md": "Never push.\n"}))
    link(tmp_path / "shop/rules", home / ".claude/letters")
    assert "resignation" not in outlast("predict", "--all", "--format", "json").out


@pytest.mark.parametrize(
    ("inside", "is_dropped"),
    [
        ('"hookEventName": "SessionStart", "additionalContext": $text', False),
        ('"x": {"additionalContext":$text}', True),
    ],
)
def test_json_with_a_variable_for_a_value_is_judged_by_its_keys(inside, is_dropped):
    script = f'cat <<END\n{{"hookSpecificOutput": {{{inside}}}}}\nEND\n'
    prediction = predicted("claude-code", {SETTINGS: settings("sh start.sh"), "start.sh": script})
    assert ("output-dropped" in causes(prediction, "start.sh")) == is_dropped


@pytest.mark.parametrize(
    ("command", "matcher", "blocked"),
    [
        ("python3 gone.py", "", {"web/CLAUDE.md", "skill"}),
        ("python3 gone.py", "Read|Edit", {"web/CLAUDE.md"}),
        ("./refuse.sh", "*", {"web/CLAUDE.md", "skill"}),
        ("python3 gone.py", "Bash", set()),
        ("python3 gone.py", "mcp__[a-z]+", set()),
        ("python3 gone.py; true", "", set()),
        ("bash -c 'python3 gone.py; true'", "", set()),
        ("node gone.js", "", set()),
        ("./gone.sh", "", set()),
        ("./guard.sh", "", set()),
        ("./refuse.sh; true", "", set()),
    ],
)
def test_tool_calls_fail_only_where_a_hook_is_sure_to_block_them(command, matcher, blocked):
    skill = ".claude/skills/ship/SKILL.md"
    files = {
        SETTINGS: settings(command, "PreToolUse", matcher=matcher),
        "refuse.sh": "#!/bin/sh\nexit 2\n",
        "guard.sh": "#!/bin/sh\ngrep -q secret || exit 0\necho No. >&2\nexit 2\n",
        "CLAUDE.md": "Rule.",
        "web/CLAUDE.md": "Rule.",
        skill: "---\ndescription: Ship.\n---\nSteps.",
        ".claude/skills/typed/SKILL.md": "---\ndisable-model-invocation: true\n---\nSteps.",
    }
    stopped = {span.path for span in predicted("claude-code", files).spans if span.cause == "harness-fails"}
    assert {"skill" if path == skill else path for path in stopped} == blocked
