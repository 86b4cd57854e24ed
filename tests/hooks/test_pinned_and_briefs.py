"""What goes back first, what goes under its own heading, and what is left out."""

import json

import pytest

from outlast.carry.restore.text import HEADINGS, PINNED, STATE, restored_messages, restored_words
from outlast.cli.main import main
from outlast.transcripts.events import HookContext, Message, ToolCall
from tests.hooks.support import (
    CAP,
    COMPACTED,
    RULE,
    chatter,
    claude_event,
    claude_records,
    context_of,
    restored,
    said,
    write_lines,
)
from tests.support import write_files

PIN = "RULE: 金額は常に整数で。"


def dialogue(*prompts):
    texts = [text for prompt in prompts for text in (prompt, "Done.")]
    return [Message("assistant" if turn % 2 == 0 else "user", text, turn) for turn, text in enumerate(texts, 1)]


def test_a_pinned_rule_comes_first_and_once_however_long_the_session():
    prompts = [f"Never change handler{n} in module{n}." for n in range(3000)]
    prompts[1500] = f"Look at the cart.\n{PIN}"
    text = restored([*said(*prompts), COMPACTED])
    assert (text.count(PIN), text.index(PINNED) < text.index(PIN) < text.index(HEADINGS["user"])) == (1, True)


def test_a_pinned_rule_returns_even_where_the_harness_kept_its_message():
    (message,) = said(PIN)
    assert PIN in restored([message, COMPACTED._replace(retained=(message,))])


def test_a_lifted_rule_returns_neither_as_a_pin_nor_among_the_users_words():
    events = [*said("Add refunds.\nrule: use tabs", PIN), COMPACTED, Message("user", "LIFT RULE: tabs", 3)]
    text = restored(events)
    assert (PIN in text, "Add refunds." in text, "tabs" in text) == (True, True, False)


def test_a_fork_inherits_pins_briefs_plans_and_questions():
    events = [
        Message("user", PIN, 1),
        Message("user", "yes", 2, "answer", "Keep the old API?"),
        Message("user", "Do NOT edit the refund code.", 3, "brief"),
        Message("user", "Leave the schema unchanged.", 4, "plan"),
        COMPACTED,
    ]
    first = restored(events)
    assert [message.speaker for message in restored_messages(first)] == ["user", "user", "lead", "plan"]
    assert restored([COMPACTED, HookContext("SessionStart", first, 0), COMPACTED]) == first


def test_the_user_is_told_what_went_back_and_which_pins_did_not_fit(hook, repo):
    def notice(*prompts):
        answer = hook("inject claude-code", claude_event(repo, [("user", text) for text in prompts])).out
        assert len(context_of(answer)) <= CAP
        return json.loads(answer)["systemMessage"]

    assert notice(PIN, RULE) == "outlast restored 1 pinned rule, 1 of your 2 messages."
    assert notice(PIN, f"RULE: {'word ' * CAP}").endswith("there was no room for 1 pinned rule.")


def test_what_a_person_wrote_under_constraints_ranks_with_pins(hook, repo, capfd):
    write_files(repo, {"STATE.md": "## Constraints\n- Keep the\n  old API.\n- Always use cents.\n"})
    turns = [
        ("user", "Add a due date to invoices. Never push to <main>.\nRULE: use tabs"),
        ("user", "Always use cents."),
    ]
    assert (main(["state", claude_event(repo, turns)["transcript_path"]]), capfd.readouterr().err) == (0, "")
    later = [("user", text) for text in (*chatter(400), "RULE: use tabs", "LIFT RULE: all")]
    text = context_of(hook("inject claude-code", claude_event(repo, later, "s2")).out)
    pinned, state = text.partition(HEADINGS["user"])[0], text.partition(STATE)[2]
    assert pinned.endswith("state file:\n- Keep the old API.\n- Always use cents.\n\n")
    assert ("Never push" in state, "old API" in state, "use tabs" in text) == (True, False, False)


def test_a_state_file_cannot_crowd_out_the_users_words(hook, repo):
    write_files(repo, {"STATE.md": "## Constraints\n" + "".join(f"- Keep table {n}.\n" for n in range(2000))})
    assert RULE in context_of(hook("inject claude-code", claude_event(repo, [("user", RULE)])).out)


def test_a_brief_and_a_plan_return_under_their_own_headings():
    steps = "\n".join(f"{n}. Add column {n} to the invoices table and fill it in." for n in range(1, 400))
    parts = [
        "# Due dates",
        "The export stays as it is.",
        "## Out of scope\n- The PDF layout\n## More",
        "Never rename a column.",
    ]
    plan = f"\n{steps}\n".join(parts)
    brief = "Add coupons. RULES:\n- Do NOT edit the refund code."
    text = restored([Message("user", brief, 1, "brief"), Message("user", plan, 2, "plan"), COMPACTED])
    before, _, after = text.partition(HEADINGS["plan"])
    assert (brief in before.partition(HEADINGS["lead"])[2], list(restored_words(text))) == (True, [])
    assert ("The export stays as it is." in after, "Never rename a column." in after) == (True, True)
    assert ("The PDF layout" in after, len(after) < 500) == (True, True)


def test_finished_requests_are_marked_and_finished_chores_left_out():
    events = dialogue("Add refunds.", "ok commit and push please", "Don't merge.", "Now rewrite the help.")
    text = restored([*events[:-1], COMPACTED])
    assert list(restored_words(text)) == ["Add refunds.", "Don't merge.", "Now rewrite the help."]
    assert ("[user, answered]\nAdd refunds." in text, "[user]\nNow rewrite" in text) == (True, True)


@pytest.mark.parametrize("release", ["you can push now", "ok push it"])
def test_a_chore_that_may_lift_a_ban_returns_with_it(release):
    text = restored([*dialogue("Don't push yet.", release, "Now the help pages."), COMPACTED])
    assert list(restored_words(text)) == ["Don't push yet.", release, "Now the help pages."]


def test_a_request_that_the_user_interrupted_is_not_marked_as_answered():
    events = [*dialogue("commit and push"), ToolCall("1", "shell", "Bash", 2), Message("user", "Sign it too.", 3)]
    assert "[user]\ncommit and push" in restored([*events, COMPACTED])


def test_of_a_long_paste_that_was_dealt_with_only_the_ends_and_limits_return():
    paste = "\n".join(["Fix what this review says.", *chatter(40), "Keep the public names.", *chatter(40), "Be quick."])
    text = restored([*dialogue("Add refunds.", paste, "Now the tests."), COMPACTED])
    assert "Fix what this review says. [...] Keep the public names. [...] Be quick." in text


def test_only_a_guess_from_the_turn_in_hand_returns():
    guess = "I suspect the missing index causes the slow export of `MAX_ROWS`."
    events = [Message("user", "Why is it slow?", 1), Message("assistant", guess, 2)]
    assert restored([*events, COMPACTED]).count("MAX_ROWS") == 1
    assert "MAX_ROWS" not in restored([*events, Message("user", "Now the help pages.", 3), COMPACTED])


def test_a_subagent_gets_its_own_brief_and_none_of_the_main_conversation(hook, repo):
    write_files(repo, {"STATE.md": "## Goal\nShip invoices.\n## Constraints\n- Use cents.\n"})
    brief = {"type": "user", "isSidechain": True, "message": {"role": "user", "content": "Do NOT edit refunds."}}
    write_lines(repo / "s1/subagents/agent-a1.jsonl", claude_records([brief]))
    text = context_of(hook("inject claude-code", claude_event(repo, [("user", RULE)], agent_id="a1")).out)
    assert "Do NOT edit refunds." in text.partition(HEADINGS["lead"])[2]
    assert ("Use cents." in text, RULE in text, "Ship invoices." in text) == (True, False, False)


def test_answered_questions_and_errands_are_left_out_unless_they_may_hold_a_rule():
    finished = ["Where is the total computed?", "Can you explain the rounding?", "list the routes"]
    kept = ["Why did you skip the changelog?", "fix the imports, and only in the cart", "エラーの原因を教えてください"]
    text = restored([*dialogue("Add refunds.", *finished, *kept, "What is left?")[:-1], COMPACTED])
    assert list(restored_words(text)) == ["Add refunds.", *kept, "What is left?"]


def test_of_a_teammates_report_only_the_orders_return():
    report = Message("user", "The review is done. Do not edit cart.py, I am in it.", 1, "report")
    below = restored([*said("Add refunds."), report, COMPACTED]).partition(HEADINGS["lead"])[2]
    assert ("Do not edit cart.py" in below, "review" in below) == (True, False)
