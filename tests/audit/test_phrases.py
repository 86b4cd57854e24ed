"""The automaton finds what trying every phrase at every word finds."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from outlast.language import phrases
from outlast.language.phrases import BREAK, Hit, Phrases

CLASSES = {"verb": "b c"}
LEAD_INS = {"a", "so"}

parts = st.lists(st.sampled_from(["a", "b", "c", "a/c", "so", "@verb"]), min_size=1, max_size=3)
phrase = st.builds(
    lambda *all: " ".join(all).strip(), st.sampled_from(["", "^"]), parts.map(" ".join), st.sampled_from(["", "$"])
)
cues = st.dictionaries(st.sampled_from(["x", "y", "z"]), st.lists(phrase, min_size=1, max_size=3))
clauses = st.lists(st.lists(st.sampled_from(["a", "b", "c", "so", "other"]), min_size=1, max_size=6), max_size=4)


def tried_everywhere(table, clause):
    for cue, listed in table.items():
        for number, written in enumerate(listed):
            choices = [CLASSES[p[1:]].split() if p[0] == "@" else p.split("/") for p in written.strip("^$").split()]
            for start in range(len(clause) - len(choices) + 1):
                end = start + len(choices)
                opens = written[0] != "^" or LEAD_INS.issuperset(clause[:start])
                closes = written[-1] != "$" or end == len(clause)
                if opens and closes and all(map(list.__contains__, choices, clause[start:end])):
                    yield Hit(cue, number, start, end)


@given(cues, clauses, st.sampled_from([2, 1000]), st.integers(1, 3))
def test_every_phrase_is_found_however_words_are_grouped_and_steps_forgotten(table, text, most_steps, token_words):
    with patch.object(phrases, "_MOST_STEPS", most_steps):
        automaton = Phrases(table, CLASSES, LEAD_INS)
        for clause in text:
            assert sorted(automaton.find(clause)) == sorted(tried_everywhere(table, clause))
        words = [word for clause in text for word in (*clause, BREAK)]
        symbols = [automaton.symbol(words[at : at + token_words]) for at in range(0, len(words), token_words)]
        assert automaton.cues(symbols) == {hit.cue for clause in text for hit in tried_everywhere(table, clause)}
