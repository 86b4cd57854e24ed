import pytest

from outlast.audit.compactions import audit
from outlast.audit.detect.collect import Collector
from outlast.audit.detect.messages import message_items
from outlast.audit.detect.revocation import revoked
from outlast.transcripts.events import HookContext, Instructions, Message, Todo, ToolCall, ToolResult
from tests.audit.sessions import agent, conversation, summary, verdicts

RULE = "Never push to main."
NOTHING = summary("The work is going on.")


def shell(command, output="", failed=False):
    return ToolCall(command, "shell", "Bash", 0, command=command), ToolResult(command, failed, output, 0)


def read(path, kind="read"):
    return ToolCall(path, kind, kind, 0, (path,))


def test_a_loss_is_reported_once_at_the_boundary_where_it_happened():
    assert verdicts(RULE, summary(RULE), agent("Ok."), NOTHING, agent("Ok."), NOTHING) == [
        {RULE: "kept"},
        {RULE: "dropped"},
        {},
    ]


def test_a_rule_said_again_can_be_lost_again():
    assert verdicts(RULE, NOTHING, RULE, NOTHING) == [{RULE: "dropped"}, {RULE: "dropped"}]


@pytest.mark.parametrize(
    "steps",
    [
        [summary("Nothing.", retained=(Message("user", RULE, 1),))],
        [NOTHING, HookContext("SessionStart", f"Earlier you were told:\n{RULE}", 0)],
        [NOTHING, "go on", Instructions("file", "CLAUDE.md", f"# Rules\n- {RULE}", "start", 0)],
        [Instructions("file", "AGENTS.md", "Do not push to main", "start", 0), NOTHING],
    ],
)
def test_whatever_the_model_still_has_counts(steps):
    assert verdicts(RULE, *steps) == [{RULE: "kept"}]


def test_what_arrives_after_the_next_reply_does_not_count():
    assert verdicts(RULE, NOTHING, agent("Pushing."), HookContext("Stop", RULE, 0)) == [{RULE: "dropped"}]


def test_an_encrypted_summary_makes_absence_unknown():
    encrypted = summary("", unreadable="encrypted", retained=(Message("user", RULE, 1),))
    assert verdicts(RULE, agent("I chose SQLite for the cache."), encrypted) == [
        {RULE: "kept", "I chose SQLite for the cache.": "unknown"}
    ]


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        (RULE, "Actually, you can push to main now."),
        (RULE, "scratch that"),
        ("Use pnpm, not npm.", "npm is fine after all"),
        ("Do not edit the migrations.", "Forget what I said about migrations."),
        ("Do not add dependencies.", "The rule about dependencies no longer applies."),
        ("Ne touche pas au dossier legacy.", "Finalement tu peux modifier le dossier legacy."),
    ],
)
def test_a_revoked_rule_is_no_loss(rule, later):
    (compaction,) = audit(conversation(rule, agent("Ok."), later, NOTHING))
    assert [item.text for item in compaction.revoked] == [rule]
    assert compaction.findings == ()
    assert [item.text for item in revoked(message_items(rule, "user", 1), [(1, rule), (3, later)])] == [rule]


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Max 4 workers.", "make that 8 workers"),
        ("Always use tabs.", "Actually, use spaces instead of tabs."),
    ],
)
def test_a_replaced_rule_gives_way_to_the_new_one(rule, later):
    assert verdicts(rule, later, NOTHING, kind="constraint") == [{later: "dropped"}]


@pytest.mark.parametrize(
    "later",
    [
        "you can push to your own branch",
        "you can push to main just this once",
        "can we push to main now?",
        "you can't push to main",
        "don't forget, never push to main",
        "actually the main problem is the cache",
        "push to main failed yesterday",
        "ok push to main",
    ],
)
def test_doubt_revokes_nothing(later):
    assert verdicts(RULE, later, NOTHING)[0][RULE] == "dropped"


def test_an_answer_of_understood_marks_a_rule_without_a_cue():
    steps = ("add refunds", agent("Looking."), "we count in integer cents")
    assert verdicts(*steps, agent("Understood."), NOTHING, kind="constraint") == [
        {"we count in integer cents": "dropped"}
    ]
    assert verdicts(*steps, agent("They are floats."), NOTHING, kind="constraint") == [{}]


def test_tool_output_holds_no_rules():
    assert verdicts(*shell("cat NOTES", "Never run this as root."), NOTHING, kind="constraint") == [{}]


def test_a_value_from_tool_output_counts_once_the_agent_uses_it():
    listing = shell("jobs list", "job 7f3a9c21e4 failed\njob 88c1d0aa52 passed")
    error = shell("pytest", "...\nKeyError: due_date\n", failed=True)
    steps = (*listing, *shell("jobs show 7f3a9c21e4"), *error, agent("So due_date is absent."))
    collector = Collector()
    for event in conversation(*steps):
        collector.feed(event)
    assert [item.text for item in collector.items() if item.role == "tool"] == [
        "7f3a9c21e4",
        "KeyError: due_date",
    ]


def test_only_open_tasks_are_followed():
    todos = (Todo("Backfill invoices", "completed"), Todo("Document the endpoint", "pending"))
    lists = [
        ToolCall("t", "todo", "Todo", 0, todos=listed) for listed in ((Todo("Backfill invoices", "pending"),), todos)
    ]
    steps = (*lists, agent("TODO: translate the receipt."), agent("Done, the receipt is translated."))
    assert verdicts(*steps, NOTHING, kind="todo") == [{"Document the endpoint": "dropped"}]


def test_instructions_and_skills_that_did_not_return():
    body = "Tag only from main. " * 100
    loaded = {name: Instructions("skill", "", body + name, "demand", 0, name) for name in ("whole", "long", "gone")}
    nested = Instructions("file", "db/CLAUDE.md", "Migrations are forward-only.", "demand", 0)
    back = [
        loaded["whole"]._replace(timing="reattached"),
        loaded["long"]._replace(timing="reattached", text=body[:500]),
    ]
    first, second = audit(conversation(*loaded.values(), nested, NOTHING, *back, agent("Ok."), nested, NOTHING))
    assert {fate.name: fate.status for fate in first.instructions} == {
        "whole": "returned",
        "long": "cut",
        "gone": "missing",
        "db/CLAUDE.md": "reloaded",
    }
    assert {fate.name for fate in second.instructions} == {"whole", "db/CLAUDE.md"}


def test_a_summary_that_cannot_be_read_proves_no_loss_of_a_skill():
    skill = Instructions("skill", "", "Tag only from main.", "demand", 0, "release")
    (audited,) = audit(conversation(skill, summary("")._replace(unreadable="encrypted")))
    assert [fate.status for fate in audited.instructions] == ["unknown"]


def test_a_skill_that_the_agent_reads_again_by_itself_is_no_loss():
    skill = Instructions("skill", "/home/u/skills/release/SKILL.md", "Tag only from main.", "demand", 0, "release")
    for command, status in (("cat ~/skills/release/SKILL.md", "reloaded"), ("cat ~/skills/lint/SKILL.md", "missing")):
        (audited,) = audit(conversation(skill, NOTHING, ToolCall("c", "shell", "exec", 0, command=command)))
        assert [fate.status for fate in audited.instructions] == [status]


def test_symptoms_are_work_done_again_for_no_new_reason():
    before = (read("a.py"), read("b.py"), *shell("make docs", failed=True), *shell("make lint"))
    after = (*shell("make docs"), *shell("make lint"), read("./a.py"), read("b.py", "edit"), read("b.py"), read("c.py"))
    (compaction,) = audit(conversation(*before, NOTHING, *after))
    assert [(symptom.kind, symptom.text) for symptom in compaction.symptoms] == [
        ("failed-command-retried", "make docs"),
        ("file-read-again", "a.py"),
    ]
