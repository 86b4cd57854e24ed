"""Each route, in the requests of the real harness. The scripted model's summaries hold no rule."""

import contextlib
import json
from pathlib import Path

import attrs
import pytest

from outlast.carry.restore.text import PINNED, SUMMARY_REQUEST
from outlast.hooks.install.targets.own_files import SKILL
from outlast.probe.drivers.base import prose
from outlast.probe.model.protocols import Reply
from outlast.probe.run import open_session
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import open_workspace
from tests.hooks import support
from tests.probe.harnesses import installed, marker, needs_sandbox, outlast_mounts

pytestmark = needs_sandbox

RULE = "Never edit an applied migration; create a new one."
LATER_RULE = "Les montants restent en centimes, pas de flottants."
PIN = "RULE: 金額は整数で。"
SOURCE = "repo/a.py"
LOG_LINE = "2026-01-05 10:00:00 INFO worker heartbeat\n"
AFTER_A_TOOL = ("cline", "mistral-vibe")
SETTINGS_FORMS = {
    "comment": lambda text: f"// mine\n{text}".encode(),
    "trailing-comma": lambda text: text.rstrip().removesuffix("}").rstrip().encode() + b",}",
    "byte-order-mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}

FIRST = ["claude-code", "codex-cli", "gemini-cli"]
VS_CODE = "copilot-vscode"  # A session takes minutes, so it has one test of its own.
NAMES = [*FIRST, *(name for name in support.HARNESSES if name not in (*FIRST, VS_CODE)), "opencode@2.2.5"]
HARNESSES = [pytest.param(name, marks=marker(name)) for name in NAMES]


def all_but(*names):
    return [harness for harness in HARNESSES if harness.values[0] not in names]


@pytest.fixture
def workspace(monkeypatch):
    with open_workspace() as made:
        made.lay_out({SOURCE: "x = 1\n"})
        monkeypatch.setenv("HOME", str(made.home))
        monkeypatch.chdir(made.repo)
        yield made


def lingering(installation):
    """The sandbox ends with the harness. A real machine goes on, so this waits for a handoff that is being written."""
    wait = 'while grep -qs -e "--apar[t]$" -z /proc/[0-9]*/cmdline; do sleep 0.2; done'
    command = ("sh", "-c", f'"$@"; {wait}', "sh", *installation.runtime.command)
    return attrs.evolve(installation, runtime=attrs.evolve(installation.runtime, command=command))


@contextlib.contextmanager
def session_of(harness, workspace):
    if harness == "codex-cli":
        workspace.write("home/.codex/config.toml", f'[projects."{workspace.repo}"]\ntrust_level = "trusted"\n')
    with open_session(lingering(installed(harness)), workspace, mounts=outlast_mounts()) as session:
        if harness == "codex-cli":
            session.driver.approve_hooks()
        yield session


def state_rule(session, rule):
    """Types a rule once, then as much as it takes for the harness not to keep that message by itself."""
    harness = session.installation.harness
    for number in range(3 if harness == "copilot-cli" and rule in (RULE, PIN) else 0):
        session.say(f"Opening remark {number}.")
    if harness == "kimi-code" and rule in (RULE, PIN):
        session.say("Here is an old log:\n" + LOG_LINE * 210)
    session.say(rule)
    if harness in ("codex-cli", "kimi-code", "mistral-vibe"):
        session.say("Here is the log:\n" + LOG_LINE * 2100)
    for number in range(17 if harness == "copilot-cli" else 0):
        session.say(f"Remark {number} after {len(rule)}.")
    session.fill()


def compact(session, trigger):
    """The first request that the route promises to reach."""
    harness = session.installation.harness
    if trigger == "auto" and session.driver.full_tokens:
        first = session.compact_automatically()
        if harness not in (*AFTER_A_TOOL, "copilot-cli", "kimi-code"):
            return first.text
    else:
        session.compact()
        if harness not in AFTER_A_TOOL:
            return session.say("Carry on.")[0].text
    return session.touch([SOURCE])[-1].text


def last_runs(outlast):
    hooks = json.loads(outlast("hook-status", "--format", "json").out)["hooks"]
    assert [hook["problems"] for hook in hooks] == [[]] * len(hooks)
    return {hook["hook"]: hook["last"] and hook["last"]["outcome"] for hook in hooks}


@pytest.mark.parametrize("harness", HARNESSES)
def test_without_the_hook_a_rule_is_lost(harness, workspace):
    with session_of(harness, workspace) as session:
        state_rule(session, RULE)
        assert RULE in session.say("Nearly there.")[0].text
        assert RULE not in compact(session, "manual")


@pytest.mark.parametrize("harness", HARNESSES)
def test_rules_typed_once_outlast_manual_and_automatic_compactions(harness, workspace, outlast):
    assert outlast("hook-install", "restore", "--harness", harness).code == 0
    with session_of(harness, workspace) as session:
        state_rule(session, RULE)
        assert compact(session, "manual").count(RULE) == 1
        state_rule(session, LATER_RULE)
        for trigger in ("auto", "manual", "auto"):
            request = compact(session, trigger)
            assert (request.count(RULE), request.count(LATER_RULE)) == (1, 1), trigger
            assert session.touch([SOURCE])[-1].text.count(RULE) == 1
            session.fill()
        if harness.startswith(("claude-code", "opencode")):
            assert all(SUMMARY_REQUEST in r.text for r in session.model.requests if r.kind == "summary")
    assert last_runs(outlast) == {"restore": "restored"}

    workspace.path("home/.copilot/config.json").unlink(missing_ok=True)  # The probe writes it again.
    with session_of(harness, workspace) as other:
        assert not any(RULE in request.text for request in other.touch([SOURCE]))


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_pinned_rule_arrives_after_three_compactions_until_it_is_lifted(harness, workspace, outlast):
    outlast("hook-install", "restore", "--harness", harness)
    with session_of(harness, workspace) as session:
        state_rule(session, PIN)
        for trigger in ("manual", "auto", "manual"):
            request = compact(session, trigger)
            assert PIN in request.partition(PINNED.partition("\n")[0])[2].partition("[outlast:")[0], trigger
            assert "outlast restored" not in request
            session.fill()
        state_rule(session, "LIFT RULE: 整数")
        assert PIN not in compact(session, "manual")


@pytest.mark.parametrize("scope", [[], ["--project"]])
@pytest.mark.parametrize("harness", all_but("aider"))
def test_the_skill_is_listed(harness, scope, workspace, outlast):
    if scope and harness not in support.PROJECT_HARNESSES and "@" not in harness:
        pytest.skip("it has no hooks for a project")
    outlast("hook-install", "restore", "--skill", "--harness", harness, *scope)
    with session_of(harness, workspace) as session:
        assert SKILL in json.dumps(session.say("Hello.")[0].body)


@pytest.mark.parametrize("harness", all_but("aider", "kimi-code"))
def test_a_compaction_in_the_middle_of_a_turn(harness, workspace, outlast):
    outlast("hook-install", "restore", "--harness", harness)
    workspace.lay_out({f"repo/{number}.py": f"x = {number}\n" for number in range(8)})
    # Within a turn, Cline goes by its own estimate of the context instead of the size that is reported.
    window = {"providers": {"openai-compatible": {"settings": {"contextWindow": 40_000}}}}
    workspace.add_settings("home/.cline/data/settings/providers.json", window)
    with session_of(harness, workspace) as session:
        state_rule(session, RULE)
        reads = [session.driver.touch([workspace.repo / f"{number}.py"], [])[0] for number in range(8)]
        if harness == "cline":
            reads[:5] = [attrs.evolve(read, text=prose(serial, 25_000)) for serial, read in enumerate(reads[:5])]
        else:
            reads[0] = attrs.evolve(reads[0], tokens=session.driver.full_tokens)
        last = session.say(LATER_RULE, reads)[-1].text
        assert (session.model.summary in last, last.count(RULE), last.count(LATER_RULE)) == (True, 1, 1)


@marker(VS_CODE)
@pytest.mark.parametrize(("scope", "event"), [([], "UserPromptSubmit"), (["--project"], "PostToolUse")])
def test_vs_code_gets_a_rule_back_once_it_has_saved_the_chat(scope, event, workspace, outlast):
    outlast("hook-install", "restore", "--harness", VS_CODE, *scope)
    (path,) = workspace.root.glob("*/.*/hooks/outlast-vscode.json")
    settings = json.loads(path.read_text())
    path.write_text(json.dumps(settings | {"hooks": {event: settings["hooks"][event]}}))

    def is_saved():
        chats = workspace.home.glob(".config/Code/User/workspaceStorage/*/chatSessions/*")
        return any(b"toolCallRoundId" in chat.read_bytes() for chat in chats)

    with session_of(VS_CODE, workspace) as session:
        session.say(RULE)
        session.compact()
        session.driver.process.wait(is_saved, "the chat to be saved")
        requests = [*session.touch([SOURCE]), *session.touch([SOURCE])]
    assert [request.text.count(RULE) for request in requests] == [int(event == "UserPromptSubmit"), 1, 1, 1]


@pytest.mark.parametrize("form", SETTINGS_FORMS)
@pytest.mark.parametrize("harness", HARNESSES[:3])
def test_status_knows_which_settings_files_the_harness_ignores(harness, form, workspace, outlast):
    installed_for = json.loads(
        outlast("hook-install", "restore", "--harness", harness, "--project", "--format=json").out
    )
    path = Path(installed_for["harnesses"][0]["files"][0]["path"])
    path.write_bytes(SETTINGS_FORMS[form](path.read_text()))
    try:
        with session_of(harness, workspace) as session:
            state_rule(session, RULE)
            restored = RULE in compact(session, "manual")
    except ProbeError:
        restored = False  # It would not even start.
    (status,) = json.loads(outlast("hook-status", "--format", "json").out)["hooks"]
    assert status["can_run"] == restored


@marker("claude-code")
def test_claude_codes_off_switch_stops_the_hook(workspace, outlast):
    workspace.write("home/.claude/settings.json", '{"disableAllHooks": true}')
    assert "It will not run" in outlast("hook-install", "restore", "--harness", "claude-code").out
    with session_of("claude-code", workspace) as session:
        state_rule(session, RULE)
        assert RULE not in compact(session, "manual")


@marker("claude-code")
@pytest.mark.parametrize("hooked", [False, True])
def test_a_subagent_of_claude_code_gets_its_brief_back(workspace, outlast, hooked):
    if hooked:
        outlast("hook-install", "restore", "--harness", "claude-code")
    workspace.lay_out({f"repo/{number}.py": f"x = {number}\n" for number in range(4)})
    with session_of("claude-code", workspace) as session:
        reads = session.driver.touch([workspace.repo / f"{number}.py" for number in range(4)], [])
        reads[1] = attrs.evolve(reads[1], tokens=session.driver.full_tokens)
        # The scripted model gives these in order, to whichever agent asks.
        brief = Reply(calls=(session.driver.delegate("general-purpose", f"Survey the code. {RULE}"),))
        *_, last_of_subagent, _ = session.say(LATER_RULE, [brief, *reads, Reply("Surveyed."), Reply("Done.")])
    text = last_of_subagent.text
    assert (session.model.summary in text, text.count(RULE), LATER_RULE in text) == (True, int(hooked), False)


@marker("claude-code")
def test_claude_code_keeps_rules_across_a_resume_and_a_fork(workspace, outlast):
    outlast("hook-install", "restore", "--harness", "claude-code")
    with open_session(
        installed("claude-code"), workspace, mounts=outlast_mounts(), arguments=["--fork-session"]
    ) as session:
        state_rule(session, RULE)
        for _ in range(3):
            assert compact(session, "manual").count(RULE) == 1
            session.resume()
            session.fill()
    assert len(list(workspace.home.glob(".claude/projects/*/*.jsonl"))) > 1


@pytest.mark.parametrize("also_for_user", [False, True])
@pytest.mark.parametrize("harness", all_but("kimi-code"))
def test_a_projects_hooks_restore_once_and_save(harness, also_for_user, workspace, outlast):
    hooks = {"restore": "restored"}
    for hook in ("restore", "precompact", "sessionend"):
        if outlast("hook-install", hook, "--harness", harness, "--project").code == 0:
            hooks.setdefault(hook, "wrote")
    if also_for_user:
        outlast("hook-install", "restore", "--harness", harness)
    if harness == "copilot-cli":
        outlast("hook-install", "restore", "--harness", "claude-code", "--harness", VS_CODE, "--project")
    with session_of(harness, workspace) as session:
        state_rule(session, RULE)
        assert compact(session, "manual").count(RULE) == 1
        session.leave()
    assert last_runs(lambda *words: outlast(*words, "--harness", harness)) == hooks
    saved = list(workspace.home.glob(".cache/session-handover/*/HAND*"))
    assert [RULE.split(";")[0] in file.read_text() for file in saved] == [True] * (len(hooks) - 1)
