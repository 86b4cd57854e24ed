import subprocess
import sys

import pytest

from outlast.audit.detect.messages import message_items
from outlast.language.prose import is_acknowledgement, own_prose, sentences
from outlast.language.words import languages


def found(text, role="user", kind="constraint"):
    return [item.text for item in message_items(text, role) if item.kind == kind]


@pytest.mark.parametrize(
    "rule",
    [
        "Use pnpm, not npm.",
        "Don’t edit the lock file.",
        "dont touch vendor/",
        "oh and pls no new deps",
        "no merge commits",
        "the api has to stay backwards compatible",
        "tabs, not spaces",
        "Could you please avoid global state?",
        "no new tables, ok?",
        "no, put it in the settings file",
        "Ne modifie jamais les migrations.",
        "N’ajoute pas de dépendance.",
        "touche pas a la prod",
        "faut pas depasser 2 Mo",
        "les commits en anglais stp",
    ],
)
def test_a_rule_is_found_as_people_type_it(rule):
    assert found(rule) == [rule]


@pytest.mark.parametrize(
    "text",
    [
        "Why is the Kafka topic compacted?",
        "I don't know why it fails",
        "never mind, found it",
        "don't worry about it",
        "should we use redis here?",
        "that should be fine",
        "it doesn't work",
        'the dialog says "you must never close this window"',
        "look at `if not user: must_login()`",
        "je sais pas pourquoi",
        "ça marche pas",
        "pas de souci",
    ],
)
def test_talk_is_not_a_rule(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "paste",
    [
        "```\nNever call this twice.\n```",
        "> You must not share this key.",
        "ValueError: amount must be positive\nNote: always validate input",
        "2026-01-02 10:11:12 WARN never retry here",
        "src/a.ts:3:1: 'x' must be const",
        'Traceback (most recent call last):\n  File "a.py", line 1\n    never_do(x)  # do not use\nKeyError: 1',
        "  Normal   Pulled   9m  kubelet  Container image must be pinned",
        'Use "tool auth [command] --help" for more information.',
        "<output>\nDo not run as root.\n</output>",
    ],
)
def test_pasted_output_is_never_a_rule_and_the_words_around_it_stay(paste):
    text = f"got this\n{paste}\n\nfix it but do not add a dependency"
    assert own_prose(text) == "got this\n\nfix it but do not add a dependency"
    assert found(text) == ["fix it but do not add a dependency"]


def test_a_list_under_a_heading_of_rules_is_made_of_rules():
    assert found("Ground rules:\n- squash merges\n- British spelling") == ["squash merges", "British spelling"]


def test_the_assistant_states_no_constraints():
    assert found("Never push to main.", "assistant") == []


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("decision", "I chose SQLite for the cache."),
        ("reason", "The job stalls because the pool has one connection."),
        ("rejected", "I tried a mutex, but it deadlocks."),
        ("hypothesis", "The cause might be clock skew."),
        ("todo", "TODO: backfill the open invoices."),
        ("rejected", "J'ai essayé un verrou, sans succès."),
        ("hypothesis", "Ça vient peut-être du cache."),
        ("todo", "Il reste à migrer les factures."),
    ],
)
def test_each_kind_of_note(kind, text):
    assert found(text, "assistant", kind) == [text]


def test_the_sentence_after_a_decision_is_its_reason():
    assert found("I chose SQLite. Nobody here can operate a server.", "assistant", "reason") == [
        "Nobody here can operate a server."
    ]


def test_exact_values():
    text = "Set MAX_RETRIES in src/jobs/retry.py (commit 9fe12ab), then run pytest tests/jobs -x."
    text += " It is `fine`, on port 8443."
    assert set(found(text, "assistant", "value")) == {
        "MAX_RETRIES",
        "src/jobs/retry.py",
        "9fe12ab",
        "pytest tests/jobs -x",
        "port 8443",
    }


def test_sentences_do_not_end_inside_code_or_abbreviations():
    assert sentences("1. Use e.g. `a. b` here. Then stop!\n- v1.2 is out") == [
        "Use e.g. `a. b` here.",
        "Then stop!",
        "v1.2 is out",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ok thanks!", True),
        ("Yes, go ahead.", True),
        ("d'accord, vas-y", True),
        ("no", False),
        ("ok but no ORM", False),
        ("2", False),
    ],
)
def test_acknowledgements(text, expected):
    assert is_acknowledgement(text) is expected


def test_every_language_has_the_same_cues_or_some_of_them():
    english, *others = languages()
    assert others
    assert all(other.cue_names == english.cue_names for other in others if other.has_soft_cues)
    assert all(other.cue_names <= english.cue_names for other in others)
    assert all(set(other.units.values()) <= set(english.units.values()) for other in others)


def test_hooks_can_import_the_detectors_without_attrs():
    code = "import sys, outlast.audit.detect.collect, outlast.audit.judge.verdicts; sys.exit('attr' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
