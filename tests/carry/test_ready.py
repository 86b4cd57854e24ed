import json

import pytest

from tests.carry.sessions import commit_all
from tests.support import PROJECT, valid_document, write_files


def ready(outlast):
    document = valid_document(outlast("ready", "--format", "json").out)
    return {check["question"]: check for check in document["checks"]} | document


def test_saving_the_state_turns_save_first_into_compact(outlast, worked):
    before = ready(outlast)
    assert before["advice"] == "save-first"
    statuses = [before[name]["status"] for name in ("constraints", "rejected", "values", "hypotheses")]
    assert statuses == ["warning", "info", "info", "warning"]
    outlast("state")
    assert ready(outlast)["advice"] == "compact"


def test_the_report_ends_with_one_line_to_paste(outlast, worked):
    last = outlast("ready").out.splitlines()[-1]
    assert last.startswith("/compact ")
    assert all(text in last for text in ('"Never push to main."', "trigger", "missing index", "MAX_TERM_DAYS"))


def test_only_an_instruction_file_that_survives_counts(outlast, worked, repo):
    rules = {"CLAUDE.md": "- Never push to main.\n", "db/CLAUDE.md": "Always store money as integer cents.\n"}
    write_files(repo, rules)
    report = ready(outlast)
    assert report["constraints"]["details"] == report["rules"]["durable"] == ["Always store money as integer cents."]


def test_the_opposite_of_a_rule_does_not_count_as_saved(outlast, worked, repo):
    write_files(repo, {"CLAUDE.md": "Push to main.\n"})
    assert "Never push to main." in ready(outlast)["constraints"]["details"]


def test_a_hypothesis_written_as_a_fact_is_pointed_out(outlast, worked, repo):
    write_files(repo, {"STATE.md": "## Decisions\n- The missing index causes the slow export.\n"})
    assert ready(outlast)["hypotheses"]["details"][0].endswith("(the state file has it as settled)")


def test_the_step_follows_tests_edits_and_commits(outlast, session, repo):
    session.user("Speed up the export.").run("pytest", "1 failed", failed=True)
    assert (ready(outlast)["step"]["summary"], ready(outlast)["advice"]) == (
        "mid-debugging; work committed",
        "save-first",
    )
    write_files(repo, {"a.py": ""})
    session.run("pytest", "1 passed").edit("a.py")
    assert ready(outlast)["step"]["summary"] == "mid-step: 1 file edited since the tests ran; 1 uncommitted change"
    session.run("pytest", "1 passed")
    commit_all(repo)
    assert ready(outlast)["step"]["summary"] == "at a boundary: tests passing; work committed"
    assert ready(outlast)["advice"] == "compact"


def test_old_tool_output_counts_from_the_last_compaction(outlast, session):
    session.user("Read the logs.")
    for _ in range(20):
        session.run("cat log", "x" * 4000)
    session.agent("Read.", tokens=40_000)
    assert ready(outlast)["context"]["old_tool_output_share"] == 0.25
    session.compact()
    assert ready(outlast)["context"]["old_tool_output_share"] == 0


def test_a_session_compacted_three_times_is_handed_over(outlast, worked):
    worked.compact().compact()
    assert ready(outlast)["advice"] == "save-first"
    worked.compact()
    assert ready(outlast)["advice"] == "hand-over"


def test_a_restore_hook_carries_the_constraints_but_not_the_agents_notes(outlast, worked):
    outlast("hook-install", "restore", "--harness", "claude-code")
    report = ready(outlast)
    assert (report["constraints"]["status"], report["hypotheses"]["status"]) == ("ok", "warning")


def test_a_hypothesis_under_its_heading_needs_no_hedge(outlast, worked, repo):
    write_files(repo, {"STATE.md": "## Hypothèses\n- The missing index causes the slow export.\n"})
    assert ready(outlast)["hypotheses"]["status"] == "ok"


@pytest.mark.parametrize(("pasted_bytes", "status"), [(10, "ok"), (90_000, "warning")])
def test_codex_keeps_the_users_words_up_to_its_budget(outlast, repo, pasted_bytes, status):
    texts = ["Never push to main.", f"```\n{'x' * pasted_bytes}\n```"]
    messages = [{"type": "message", "role": "user", "content": [{"type": "input_text", "text": t}]} for t in texts]
    records = [("session_meta", {"id": "r1", "cwd": str(repo)}), *(("response_item", m) for m in messages)]
    write_files(repo, {"r.jsonl": "".join(json.dumps({"type": t, "payload": p}) + "\n" for t, p in records)})
    assert json.loads(outlast("ready", "r.jsonl", "--format", "json").out)["checks"][0]["status"] == status


def test_the_example_in_the_manual_is_real(outlast, session):
    session.user("Add a due date to invoices. Never push to main.")
    session.agent("I tried a trigger first and it didn't work: it fires twice.").user(
        "RULE: no schema changes until Friday"
    )
    session.run("pytest", "3 passed").agent("Done.", tokens=90_000)
    example = (PROJECT / "docs" / "carry.md").read_text(encoding="utf-8").split("```")[1].removeprefix("text\n")
    assert outlast("ready").out.startswith(example)


def test_a_task_list_that_the_agent_left_long_ago_is_no_step_in_progress(outlast, session):
    session.user("Add refunds.").tool("TodoWrite", {"todos": [{"content": "Write the form", "status": "in_progress"}]})
    assert "in progress: Write the form" in outlast("ready").out
    for _ in range(100):
        session.run("ls")
    assert "in progress" not in outlast("ready").out
    assert "Write the form (perhaps done since" in outlast("make").out
