"""Laws that hold for any item, tried on the sentences in sentences.txt."""

import re

from hypothesis import given
from hypothesis import strategies as st

from outlast.audit.compactions import audit
from outlast.audit.detect.messages import message_items
from outlast.audit.items import KINDS, Item
from outlast.audit.judge.verdicts import judge
from outlast.language.prose import own_prose
from outlast.language.words import languages, likely_languages
from tests.audit.sessions import LINES, agent, conversation, pairs, summary, verdicts

RULES = [*LINES["rule"], *(rule for heading in ("kept by", "lost in", "stands after") for rule, _ in pairs(heading))]
OTHERS = [*LINES["talk"], *(text for _, text in pairs("kept by"))]
NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.]\w| 000)")
BAN = re.compile(r"(?i)^(?:never|don't|do not) (?!ever|forget)")

rules = st.sampled_from(RULES)
found_rules = st.sampled_from(LINES["rule"])
noise = st.lists(st.sampled_from(OTHERS), max_size=4)
kinds = st.sampled_from([kind for kind in KINDS if kind != "value"])
restylings = st.sampled_from(
    [
        str.upper,
        str.lower,
        lambda t: t.replace(" ", "  "),
        lambda t: t.replace(" ", "\u00a0"),
        lambda t: t.replace("'", "’"),
        lambda t: t.replace("\n", "\r\n"),
    ]
)
CUE_WORDS = ["never", "not", "no", "do", "i", "will", "tried", "but", "so", "ok", "and", "use", "only", "mind", "know"]
CUE_WORDS += ["pas", "ne", "jamais", ":", ",", ".", "?", "`", '"', "```", "\n", "-", "é", "\ud800"]
anything = st.text() | st.lists(st.sampled_from(CUE_WORDS)).map(" ".join)


def among(text, before, after):
    return "\n".join([*before, text, *after])


def unrelated(text, others):
    terms = likely_languages(text)[0].terms
    return [other for other in others if all(terms(text).isdisjoint(each.terms(other)) for each in languages())]


@given(found_rules, noise, noise)
def test_a_rule_is_found_and_kept_when_the_summary_has_it_verbatim(rule, before, after):
    steps = "Hello.", agent("Hello."), rule, summary(among(rule, before, after))
    assert set(verdicts(*steps, kind="constraint")[0].values()) == {"kept"}


@given(anything, st.sampled_from(["user", "assistant"]))
def test_every_item_is_verbatim_and_kept_by_its_own_text(text, role):
    for item in message_items(text, role):
        assert item.text in text
        assert judge(item, item.text).verdict == "kept"


@given(rules, kinds, noise)
def test_a_removed_item_is_never_kept(text, kind, others):
    assert judge(Item(kind, text, "user", 1), "\n".join(unrelated(text, others))).verdict != "kept"


@given(st.sampled_from(list(filter(BAN.match, RULES))), st.sampled_from(["", "Always "]), st.booleans(), kinds, noise)
def test_a_negated_item_is_never_kept(ban, opening, swapped, kind, others):
    demand = BAN.sub(opening, ban)
    said, opposite = (demand, ban) if swapped else (ban, demand)
    assert judge(Item(kind, said, "user", 1), among(opposite, unrelated(said, others), [])).verdict != "kept"


@given(st.sampled_from(list(filter(NUMBER.search, RULES))), st.integers(1, 5000), kinds, noise)
def test_a_changed_number_is_never_kept(said, step, kind, others):
    changed = NUMBER.sub(lambda number: str(int(number[0]) + step), said)
    assert judge(Item(kind, said, "user", 1), among(changed, unrelated(said, others), [])).verdict != "kept"


@given(st.lists(rules, min_size=1, max_size=3), st.data(), restylings)
def test_case_spacing_quotes_and_line_ends_change_nothing(said, data, restyle):
    def outcome(message, text):
        return list(verdicts(message, summary(text), kind="constraint")[0].values())

    kept = data.draw(st.lists(st.sampled_from(said) | st.sampled_from(OTHERS), max_size=4))
    message, text = "\n".join(said), "\n".join(kept)
    assert outcome(restyle(message), text) == outcome(message, restyle(text)) == outcome(message, text)


@given(anything, anything, anything)
def test_any_text_can_be_audited(first, second, third):
    assert len(audit(conversation(first, agent(second), third, summary(second), first, summary(third)))) == 2
    assert set(own_prose(first).split()) <= set(first.replace("```", " ").split()) | set(first.split())


@given(anything, st.sampled_from(languages()))
def test_the_quick_search_for_cues_agrees_with_the_search_by_clause(text, language):
    assert language.cues(text) == {hit.cue for clause in language.clauses(text) for hit in clause.hits}
