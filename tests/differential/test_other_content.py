"""What a compaction does to content that no file holds: reasoning, plans and background work.

Records name this file as their evidence.
"""

import pytest

from outlast.probe.model.protocols import Reply, ScriptedCall
from tests.differential.test_sessions import on, session_with

TOKEN = "CNRY-mine"
WAIT = f"sleep 600 # {TOKEN}"


def call(tool, text=None, **arguments):
    return Reply(calls=(ScriptedCall(tool, text or arguments),))


def presence(session, reply, *later, token=TOKEN):
    """In the turn after `reply`, after a compaction, and after the `later` replies."""
    session.say("Hello.")
    session.say("Work.", [reply])
    before = session.say("More.")[0]
    session.fill()
    session.compact()
    after = session.say("Carry on.", later)
    assert session.driver.has_compacted(after[0])
    return "".join("Y" if token in request.text else "." for request in (before, after[0], after[-1]))


@pytest.mark.parametrize(
    ("harness", "marks"),
    [
        *(on(harness, "Y..") for harness in ("claude-code", "codex-cli", "opencode", "copilot-cli", "cline")),
        *(on(harness, "Y..") for harness in ("pi", "kilo", "kimi-code", "mistral-vibe")),
        *(on(harness, "...") for harness in ("gemini-cli", "aider")),
    ],
)
def test_reasoning_is_dropped_by_a_compaction_or_never_sent_back(harness, marks):
    with session_with(harness, {}) as session:
        assert presence(session, Reply("Done.", reasoning=TOKEN)) == marks


@pytest.mark.all_harnesses
def test_opencode_forgets_its_todo_list():
    with session_with("opencode", {}) as session:
        todo = {"content": TOKEN, "status": "pending", "priority": "high"}
        assert presence(session, call("todowrite", todos=[todo])) == "Y.."


@pytest.mark.real_harness
def test_codex_forgets_its_plan():
    with session_with("codex-cli", {"home/.codex/config.toml": "tools.update_plan.enabled = true"}) as session:
        update = call("exec", f"await tools.update_plan({{plan: [{{step: '{TOKEN}', status: 'pending'}}]}});")
        assert presence(session, update) == "Y.."
        assert not any("Script failed" in request.text for request in session.model.requests)


@pytest.mark.all_harnesses
def test_copilot_s_todo_list_returns_when_it_is_queried():
    with session_with("copilot-cli", {}) as session:
        add = call("sql", description="Plan", query=f"INSERT INTO todos (id, title) VALUES ('a', '{TOKEN}')")
        assert presence(session, add, call("sql", description="Plan", query="SELECT * FROM todos")) == "Y.Y"


@pytest.mark.all_harnesses
def test_cline_s_task_list_returns_when_it_is_listed():
    with session_with("cline", {}) as session:
        add = call("team_task", action="create", title=TOKEN, description="Plan")
        # No turn ends while a task is open.
        session.say("Plan.", [add, call("team_task", action="complete", taskId="task_0001", summary="Done")])
        assert presence(session, Reply("Done."), call("team_task", action="list")) == "Y.Y"


@pytest.mark.all_harnesses
def test_cline_s_background_runs_return_when_they_are_listed():
    with session_with("cline", {}) as session:
        session.say("Get help.", [call("team_spawn_teammate", agentId=TOKEN, rolePrompt="You help.")])
        start = call("team_run_task", agentId=TOKEN, task="Survey.", runMode="async")
        assert presence(session, start, call("team_list_runs")) == "Y.Y"


@pytest.mark.parametrize(
    ("harness", "start", "lister"),
    [
        on("gemini-cli", call("run_shell_command", command=WAIT, is_background=True), "list_background_processes"),
        on("copilot-cli", call("bash", command=WAIT, description="Wait", mode="async", detach=True), "list_bash"),
    ],
)
def test_a_background_command_runs_on_and_returns_when_it_is_listed(harness, start, lister):
    with session_with(harness, {}) as session:
        assert presence(session, start, call(lister)) == "Y.Y"


@pytest.mark.real_harness
def test_codex_is_told_which_commands_still_run():
    with session_with("codex-cli", {}) as session:
        start = call("exec", "await tools.exec_command({cmd: 'sleep 600', yield_time_ms: 500});")
        assert presence(session, start, token="<command_sessions>running") == "YYY"


@pytest.mark.all_harnesses
def test_aider_summarises_the_output_of_run():
    with session_with("aider", {}) as session:
        session.driver.say(f"/run echo {TOKEN}")
        assert presence(session, Reply("Done.")) == "Y.."
