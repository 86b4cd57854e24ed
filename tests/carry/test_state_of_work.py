"""What `ready`, `state` and `make` take for finished, passing, safe and certain."""

import json

import pytest

from outlast.carry.digest.test_runs import check_outcome, error_line, is_safe_to_repeat
from tests.carry.sessions import under
from tests.support import valid_document

BUN = "app:test: (pass) parser > throws error on bad input\napp:test: (fail) totals > rounds up\napp:test:  1 fail"


def report(outlast, command):
    return valid_document(outlast(command, "--format", "json").out)


@pytest.mark.parametrize(
    ("command", "output", "failed", "outcome"),
    [
        ("bun test 2>&1 | grep fail", BUN, False, "failed"),
        ("bun test 2>&1 | grep fail", "", True, "unknown"),
        ("bun test 2>&1 | grep fail", " 0 fail", False, "ok"),
        ("pytest | grep passed", "3 passed", False, "unknown"),
        ("pytest | tail -1", "3 passed in 0.1s", False, "ok"),
        ("pytest | tail -1", "1 failed, 3 passed", False, "failed"),
        ("pytest > log; echo done", "done", False, "unknown"),
        ("npm test || true", "", False, "unknown"),
        ("npm test &", "", False, "unknown"),
        ("cd api; pytest 2>&1", "test_a PASSED: reports 2 errors", False, "ok"),
        ("./run_tests.sh", "2 failed, 9 passed", False, "unknown"),
        ("jest --passWithNoTests", "No tests found", False, "unknown"),
        ("go test ./... | tail", "ok  \tshop/cart\t0.1s\n--- FAIL: TestTotal", False, "failed"),
        ("npx tsc --noEmit | head", "", False, "ok"),
        ("cargo test", "", True, "failed"),
    ],
)
def test_a_check_passes_only_on_positive_evidence(command, output, failed, outcome):
    assert check_outcome(command, output, failed=failed) == outcome


def test_the_error_line_is_a_failing_tests_and_never_a_passing_ones():
    assert error_line(BUN) == "app:test: (fail) totals > rounds up"


def test_a_filtered_rerun_does_not_turn_a_failure_into_a_pass(outlast, session):
    session.user("Fix the totals.").run("bun test", BUN, failed=True).run("bun test 2>&1 | grep fail", BUN)
    session.run("bun test > out.log; true").agent("Same failure.")
    assert report(outlast, "ready")["advice"] == "save-first"
    assert "passed later" not in outlast("make").out


def test_a_run_whose_result_is_hidden_is_unknown(outlast, session):
    session.user("Fix the totals.").run("pytest > out.log; true").agent("Done.")
    assert "result of the last test run unknown" in outlast("ready").out


@pytest.mark.parametrize(
    "command",
    [
        "git stash && npm test && git stash pop",
        "rm -rf build; pytest",
        "make deploy test",
        "npm run test:prod",
        "jest -u",
        "eslint --fix .",
        "pytest $(./pick)",
        "pytest > notes.md",
    ],
)
def test_a_command_that_does_more_than_check_is_not_offered_again(outlast, session, command):
    session.user("Fix the totals.").run(command, "1 failed", failed=True)
    steps = under(outlast("make").out, "Next steps (for the receiving agent)")
    assert (is_safe_to_repeat(command), command in steps, "on its own" in steps) == (False, False, True)


def test_a_plain_check_is_safe_to_repeat():
    assert is_safe_to_repeat("cd api && CI=1 uv run pytest -k 'a or b' 2>&1 | tail -20")


@pytest.mark.parametrize(
    ("reply", "is_open"),
    [
        ("I'll rewrite all three now.", True),
        ("Good idea. Let me start with the first page:", True),
        ("Je vais les réécrire.", True),
        ("All three are rewritten. Let me know if you want more.", False),
        ("Done. I'll keep them short from now on.", False),
    ],
)
def test_a_turn_that_ends_on_an_announcement_is_open(outlast, worked, reply, is_open):
    worked.user("Now rewrite the three help pages.").agent(reply)
    page = outlast("make").out
    assert ("cut off: Now rewrite the three help pages." in page) == is_open
    assert under(page, "Goal").startswith("The user's latest request (turn 7):\n\n> Now rewrite the three help pages.")


def test_a_turn_that_ends_on_a_tool_call_is_open(outlast, session):
    session.user("Rewrite the three help pages.").agent("The first is done.").edit("two.md")
    assert [item["source"] for item in report(outlast, "make")["open_items"]] == ["request"]


def test_a_possible_rule_is_no_risk_and_stays_out_of_the_state_file(outlast, session, repo):
    session.user("Add a due date to invoices.").agent("Done.").user("we ship these one at a time.").agent("Understood.")
    session.user("Now add a late fee to invoices.").agent("Done.")
    assert [item["confidence"] for item in report(outlast, "make")["constraints"]] == ["possible"]
    assert (report(outlast, "ready")["advice"], "one at a time" in outlast("ready").out) == ("compact", False)
    outlast("state")
    assert "one at a time" not in (repo / "STATE.md").read_text()
    session.user("RULE: ship one at a time").agent("Understood.")
    assert report(outlast, "ready")["advice"] == "save-first"


def test_a_copied_goal_follows_the_work_and_a_persons_stays(outlast, session, repo):
    def goal_after(request):
        session.user(request).agent("Done.").user("commit and push").agent("Done.")
        outlast("state")
        return under((repo / "STATE.md").read_text(), "Goal")

    assert goal_after("Add a due date to <invoices>.") == "Add a due date to \\<invoices>."
    assert goal_after("Now rewrite the three help pages.") == "Now rewrite the three help pages."
    (repo / "STATE.md").write_text((repo / "STATE.md").read_text().replace("Now rewrite", "Shorten"))
    assert goal_after("Next, add a late fee to invoices.") == "Shorten the three help pages."


def test_a_state_file_that_nobody_read_does_not_cover_unfinished_work(outlast, session, repo):
    session.user("Rewrite the three help pages.").agent("I'll rewrite all three now.")
    outlast("state")
    assert json.loads(outlast("ready", "--format", "json").out)["advice"] == "save-first"
    with (repo / "STATE.md").open("a") as file:
        file.write("## Next step\nThe second page.\n")
    assert report(outlast, "ready")["advice"] == "compact"
