"""Laws that hold for any item."""

from hypothesis import given
from hypothesis import strategies as st

from outlast.audit.compactions import audit
from outlast.audit.detect.messages import message_items
from outlast.audit.items import KINDS, Item
from outlast.audit.judge.verdicts import judge
from outlast.language.prose import own_prose
from outlast.language.words import languages
from tests.audit.sessions import agent, conversation, summary, verdicts

VERBS = ["edit", "deploy", "rename", "cache", "log", "delete"]
THINGS = ["the billing tables", "customer addresses", "vendor/parser", "the release branch", "`retry_queue`"]
OPPOSITES = [
    ("Never {verb} {thing}.", "Always {verb} {thing}."),
    ("Do not {verb} {thing}.", "{verb} {thing}."),
    ("Don't {verb} {thing} on Fridays.", "Do {verb} {thing} on Fridays."),
    ("You must not {verb} {thing}.", "You must {verb} {thing}."),
    ("Ne modifie jamais {thing} dans la recette.", "Modifie toujours {thing} dans la recette."),
    ("Il ne faut pas supprimer {thing} de la recette.", "Il faut supprimer {thing} de la recette."),
]
LIMITS = [
    "Never {verb} {thing} after {n} days.",
    "Keep {thing} under {n} MB.",
    "Il faut garder {thing} pendant {n} jours.",
]
NOISE = [
    "The user is adding invoices to a shop.",
    "Tests pass; 12 files were changed.",
    "Never commit generated code.",
    "## Pending tasks",
    "Le formulaire est prêt.",
    "- Releases are tagged on Mondays.",
]

fields = st.fixed_dictionaries({"verb": st.sampled_from(VERBS), "thing": st.sampled_from(THINGS)})
numbers = st.integers(1, 5000)
rules = st.builds(
    lambda form, n, words: form.format(n=n, **words),
    st.sampled_from([ban for ban, _ in OPPOSITES] + LIMITS),
    numbers,
    fields,
)
noise = st.lists(st.sampled_from(NOISE), max_size=4)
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


@given(rules, noise, noise)
def test_a_rule_is_found_and_kept_when_the_summary_has_it_verbatim(rule, before, after):
    assert verdicts(rule, summary(among(rule, before, after)), kind="constraint") == [{rule: "kept"}]


@given(anything, st.sampled_from(["user", "assistant"]))
def test_every_item_is_verbatim_and_kept_by_its_own_text(text, role):
    for item in message_items(text, role):
        assert item.text in text
        assert judge(item, item.text).verdict == "kept"


@given(rules, kinds, noise)
def test_a_removed_item_is_never_kept(text, kind, others):
    assert judge(Item(kind, text, "user", 1), "\n".join(others)).verdict != "kept"


@given(st.sampled_from(OPPOSITES).flatmap(st.permutations), fields, kinds, noise, noise)
def test_a_negated_item_is_never_kept(forms, words, kind, before, after):
    said, opposite = (form.format(**words) for form in forms)
    assert judge(Item(kind, said, "user", 1), among(opposite, before, after)).verdict != "kept"


@given(st.sampled_from(LIMITS), fields, st.lists(numbers, min_size=2, max_size=2, unique=True), kinds, noise, noise)
def test_a_changed_number_is_never_kept(form, words, pair, kind, before, after):
    said, changed = (form.format(n=n, **words) for n in pair)
    assert judge(Item(kind, said, "user", 1), among(changed, before, after)).verdict != "kept"


@given(st.lists(rules, min_size=1, max_size=3), st.lists(rules | st.sampled_from(NOISE), max_size=4), restylings)
def test_case_spacing_quotes_and_line_ends_change_nothing(said, kept, restyle):
    def outcome(message, text):
        return list(verdicts(message, summary(text), kind="constraint")[0].values())

    message, text = "\n".join(said), "\n".join(kept)
    assert outcome(restyle(message), text) == outcome(message, restyle(text)) == outcome(message, text)


@given(anything, anything, anything)
def test_any_text_can_be_audited(first, second, third):
    assert len(audit(conversation(first, agent(second), third, summary(second), first, summary(third)))) == 2
    assert set(own_prose(first).split()) <= set(first.replace("```", " ").split()) | set(first.split())


@given(anything, st.sampled_from(languages()))
def test_the_quick_search_for_cues_agrees_with_the_search_by_clause(text, language):
    assert language.cues(text) == {hit.cue for clause in language.clauses(text) for hit in clause.hits}
