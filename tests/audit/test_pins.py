"""Rules that the user pinned with `RULE:`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.audit.compactions import audit
from outlast.audit.detect.pins import pinned_rules, without_pin_lines
from outlast.transcripts.events import HookContext, Message
from tests.audit.sessions import LINES, agent, conversation, summary, verdicts

NOTHING = summary("Work goes on.")
FOREIGN = ["Никогда не меняй базу.", "本番は触らない", "Non toccare mai i test.", "테스트를 지우지 마세요"]
texts = st.sampled_from([*LINES["rule"], *LINES["talk"], *FOREIGN])
markers = st.sampled_from(["RULE: ", "rule:", "Rule:  ", "RULE : ", "RULE："])


def standing(*steps):
    return [rule.text for rule in pinned_rules(conversation(*steps))]


@given(markers, texts, st.sampled_from(["\n", "\r\n"]))
def test_any_pinned_text_is_audited_after_every_compaction(marker, text, end):
    steps = f"Hello.{end}{marker}{text}{end}", NOTHING, agent("Ok."), summary(text), agent("Ok."), summary("Hello.")
    found = [(item, judged.verdict) for each in audit(conversation(*steps)) for item, judged in each.findings]
    assert {(item.text, item.confidence) for item, _ in found} == {(text, "pinned")}
    assert [verdict == "kept" for _, verdict in found] == [False, True, False]


@given(texts, texts)
def test_only_a_lift_line_lifts_a_pinned_rule(text, later):
    assert standing(f"RULE: {text}", f"Forget that. Scratch the rule: {text}", later) == [text]
    assert standing(f"RULE: {text}", f"lift rule: {text.upper()}") == []


@pytest.mark.parametrize(
    ("words", "left"),
    [("staging", ["no push", "no push to main"]), ("no push", ["no push to main", "ask about staging"]), ("all", [])],
)
def test_a_lift_names_a_rule_by_its_text_or_by_words_that_only_it_has(words, left):
    assert standing("RULE: no push\nRULE: no push to main\nRULE: ask about staging", f"LIFT RULE: {words}") == left


@pytest.mark.parametrize("words", ["never", "deploy"])
def test_a_lift_that_names_several_rules_or_none_lifts_nothing(words):
    assert len(standing("RULE: never push\nRULE: never merge", f"LIFT RULE: {words}")) == 2


def test_a_lifted_rule_is_revoked_and_can_be_pinned_again():
    steps = "Never push.", "RULE: never push", "LIFT RULE: push", NOTHING, "RULE: never push", agent("Ok."), NOTHING
    first, second = audit(conversation(*steps))
    assert (first.findings, [rule.text for rule in first.revoked], len(second.findings)) == ((), ["never push"], 1)


def test_only_the_users_own_unquoted_lines_pin():
    others = agent("RULE: a"), Message("user", "RULE: b", 0, "brief"), Message("user", "RULE: c", 0, "plan")
    assert standing(*others, "```\nRULE: d\n```", "the RULE: e", "routes:\n  rule: Host(f)", "RULE:") == []


def test_a_pinned_rule_needs_nearly_all_its_words():
    rule = "RULE: Never rename the billing tables before Friday."
    summaries = "Billing tables must never be renamed before Friday.", "Never rename the billing tables."
    assert [list(verdicts(rule, summary(text))[0].values()) for text in summaries] == [["kept"], ["weakened"]]


def test_a_restored_rule_is_kept():
    assert verdicts("RULE: 本番は触らない", NOTHING, HookContext("", "RULE: 本番は触らない", 0)) == [
        {"本番は触らない": "kept"}
    ]


def test_rules_from_the_state_file_are_pinned_at_the_latest_compaction():
    first, last = audit(conversation("Hello.", NOTHING, agent("Ok."), NOTHING), ["Amounts are in cents."])
    assert first.findings == ()
    assert [(i.speaker, i.confidence, judged.verdict) for i, judged in last.findings] == [
        ("state", "pinned", "dropped")
    ]


def test_a_message_can_be_had_without_its_pins():
    assert without_pin_lines("RULE: a\nGo on.\nLIFT RULE: b") == "Go on."
