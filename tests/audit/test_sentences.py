"""Rules as people word them, and what later sentences do to them. Each test lists every line that fails."""

from outlast.audit.compactions import audit
from outlast.audit.detect.messages import message_items
from outlast.audit.items import Item
from outlast.audit.judge.verdicts import judge
from tests.audit.sessions import LINES, agent, conversation, pairs, summary


def is_rule(text, turn=3):
    return any(item.kind == "constraint" for item in message_items(text, "user", turn))


def verdict(rule, text):
    return judge(Item("constraint", rule, "user", 1), text).verdict


def is_revoked(rule, later):
    return bool(audit(conversation(rule, agent("Ok."), later, summary("Work goes on.")))[0].revoked)


def test_rules_are_found():
    assert [line for line in LINES["rule"] if not is_rule(line)] == []


def test_reports_requests_and_small_talk_are_not_rules():
    assert [line for line in LINES["talk"] if is_rule(line)] == []


def test_a_bare_statement_is_a_rule_unless_it_opens_the_session_or_comes_with_a_paste():
    statement = "invoice numbers run without gaps"
    assert is_rule(statement)
    assert not is_rule(statement, turn=1)
    assert not is_rule(f"{statement}\nKeyError: 'number'")


def test_a_rule_in_other_words_is_kept():
    assert [pair for pair in pairs("kept by") if verdict(*pair) != "kept"] == []


def test_a_rule_that_is_reversed_softened_or_changed_is_lost():
    assert [pair for pair in pairs("lost in") if verdict(*pair) not in ("weakened", "dropped")] == []


def test_a_rule_is_revoked_by_a_sentence_about_the_same_thing():
    assert [pair for pair in pairs("revoked by") if not is_revoked(*pair)] == []


def test_a_rule_stands_after_a_sentence_about_another_port_path_or_table():
    assert [pair for pair in pairs("stands after") if is_revoked(*pair)] == []
