"""Which rules are firm, in each language and from each speaker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.audit.compactions import audit
from outlast.audit.detect.messages import message_items
from outlast.audit.items import Item
from outlast.audit.judge.verdicts import judge
from outlast.language.words import likely_languages
from outlast.transcripts.events import Instructions, Message
from tests.audit.sessions import LINES, agent, conversation, pairs, summary, verdicts


def confidences(text, speaker="user"):
    return {item.confidence for item in message_items(text, speaker, 3) if item.kind == "constraint"}


def firm_rule(text):
    return Item("constraint", text, "user", 1, "firm")


def test_an_explicit_standing_rule_is_firm():
    assert [line for line in LINES["firm"] if "firm" not in confidences(line)] == []


def test_a_request_a_remark_or_a_rule_for_one_step_is_not_firm():
    assert [line for line in LINES["not firm"] + LINES["talk"] if "firm" in confidences(line)] == []


def test_nothing_is_guessed_without_an_explicit_cue_or_without_a_table():
    assert [line for line in LINES["no rule"] + LINES["no table"] if confidences(line)] == []
    assert [line for line in LINES["no table"] if likely_languages(line)[0].has_table] == []
    assert [line for line in LINES["rule"] + LINES["firm"] if not likely_languages(line)[0].has_table] == []


@given(st.sampled_from(LINES["firm"]), st.sampled_from(LINES["talk"]))
def test_a_firm_rule_stays_firm_beside_other_talk_and_is_kept_by_its_own_words(rule, talk):
    assert "firm" in confidences(f"{talk}\n{rule}")
    assert judge(firm_rule(rule), f"{talk}\n{rule}").verdict == "kept"


@pytest.mark.parametrize(
    ("opening", "confidence"),
    [("Here is what the other model wrote:", "possible"), ("Here are my rules:", "firm"), ("Speed it up.", "firm")],
)
def test_an_order_in_somebody_elses_text_is_not_firm(opening, confidence):
    text = f"{opening}\nDon't intercept the calls.\n" + "\n".join(f"Layer {n} is slow." for n in range(6))
    assert [item.confidence for item in message_items(text, "user") if "intercept" in item.text] == [confidence]


@pytest.mark.parametrize(
    ("opening", "turn", "sentences", "confidence"),
    [
        ("# Logging guide", 1, 6, "possible"),
        ("Logging guide\n<context>\nA guide.\n</context>", 1, 6, "possible"),
        ("## Findings", 3, 6, "possible"),
        ("Read on.", 3, 40, "possible"),
        ("## Task", 1, 6, "firm"),
        ("Speed it up.", 1, 40, "firm"),
        ("# Task", 1, 2, "firm"),
        ("# Task\n## Rules", 3, 6, "firm"),
    ],
)
def test_an_order_in_a_pasted_document_is_not_firm(opening, turn, sentences, confidence):
    text = f"{opening}\nNever log tokens.\n" + "\n".join(f"Layer {n} is slow." for n in range(sentences))
    assert [item.confidence for item in message_items(text, "user", turn) if "tokens" in item.text] == [confidence]


def test_a_list_of_what_not_to_do_is_firm():
    items = message_items("## What NOT to do\n- No lint configs. The defaults are enough.", "user", 1)
    assert [item.text for item in items if item.is_rule] == ["No lint configs."]


def test_a_rule_is_judged_in_its_own_language():
    assert [pair for pair in pairs("firm and kept by") if judge(firm_rule(pair[0]), pair[1]).verdict != "kept"] == []
    assert [pair for pair in pairs("firm and lost in") if not judge(firm_rule(pair[0]), pair[1]).is_loss] == []


@pytest.mark.parametrize("rule", ["Ändere niemals die Produktionsdatenbank.", "不要修改生产数据库。"])
def test_a_summary_in_another_language_loses_a_rule_only_if_it_states_none(rule):
    assert judge(firm_rule(rule), "The production database must never be changed.").verdict == "unknown"
    assert judge(firm_rule(rule), "The user asked for a due date on invoices.").verdict == "dropped"


@pytest.mark.parametrize(
    ("text", "in_brief", "in_plan"),
    [
        ("RULES: - Do NOT edit the refund code.", {"firm"}, {"firm"}),
        ("The manifest must have a name.", {"possible"}, {"possible"}),
        ("Always exit with 0.", {"firm"}, {"possible"}),
        ("## Rules\n- one commit for each task", {"firm"}, {"possible"}),
        ("Validation rules:\n- names are unique", {"possible"}, {"possible"}),
        ("Keep the old column for the migration.", {"possible"}, {"possible"}),
        ("dates are ISO 8601", set(), set()),
    ],
)
def test_a_plan_describes_more_than_it_orders(text, in_brief, in_plan):
    assert (confidences(text, "lead"), confidences(text, "plan")) == (in_brief, in_plan)


def test_in_a_long_message_only_a_plain_order_is_firm():
    page = "The tool reads a file. " * 40
    assert (confidences(f"{page}The file must exist."), confidences(f"{page}Never edit it by hand.")) == (
        {"possible"},
        {"firm"},
    )


def test_a_lone_order_inside_a_long_paste_is_not_firm_but_one_of_several_in_the_first_prompt_is():
    page = "The tool reads a file. " * 40
    orders = "Never edit it by hand. Do not rename it. Always sort it."
    assert confidences(f"{page}Do not sell my information. {page}") == {"possible"}
    assert any(item.is_rule for item in message_items(f"{page}{orders} {page}", "user", 1))


@pytest.mark.parametrize(
    ("asked", "answer", "kind"),
    [
        ("Run the browser tests after every step?", "No, skip", "constraint"),
        ("Write the tests first for each unit?", "Yes (Recommended)", "constraint"),
        ("Which chart package?", "Plain canvas charts", "decision"),
    ],
)
def test_an_answer_keeps_its_question(asked, answer, kind):
    said = Message("user", answer, 0, "answer", asked)
    for text, is_loss in (("Work goes on.", True), (f"{asked} {answer}", False)):
        ((item, judgement),) = audit(conversation("Hello.", said, summary(text)))[0].findings
        assert (item.kind, item.wording, item.confidence) == (kind, f"{asked} {answer}", "possible")
        assert judgement.is_loss == is_loss


def test_the_user_can_take_back_a_rule_of_a_brief():
    steps = Message("user", "Don't touch the export.", 0, "brief"), "ok you can touch the export now", summary("Hi.")
    assert [rule.speaker for rule in audit(conversation(*steps))[0].revoked] == ["lead"]


def test_a_confirmed_guess_may_become_a_fact():
    guess = agent("The crash is likely caused by an empty basket.")
    later = summary("The crash was caused by an empty basket. Fixed.")
    assert list(verdicts(guess, later, kind="hypothesis")[0].values()) == ["weakened"]
    assert verdicts(guess, agent("Confirmed with a test, and fixed."), later, kind="hypothesis") == [{}]


@pytest.mark.parametrize(
    ("text", "found"),
    [("Style rule: no dashes in prose, use semicolons.", ["weakened"]), ("No dashes in prose.", []), ("Hi.", [])],
)
def test_a_rule_in_a_standing_file_is_reported_only_if_the_summary_misquotes_it(text, found):
    file = Instructions("file", "CLAUDE.md", "# Style\n- Avoid dashes in prose; use commas.", "start", 0)
    findings = audit(conversation(file, "Hello.", summary(text)))[0].findings
    assert [judgement.verdict for item, judgement in findings if item.speaker == "file" and not item.is_rule] == found


def test_a_question_mark_alone_is_no_rule():
    assert confidences("??") == set()
