"""Eras that state only what changed, and variants: how they are read, written and checked."""

import tomllib

import pytest

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.writing import record_toml
from tests.catalogue.test_loading import faults

EVIDENCE = """[[eras.evidence]]
tag = "documented"
observed = "A line long enough to be written as a table."
source = "manual"
date = 2026-01-15
"""


def append(catalogue, text):
    file = catalogue / "otter/budget.toml"
    file.write_text(f"{file.read_text(encoding='utf-8')}\n{text}\n", encoding="utf-8")


def test_an_era_keeps_the_keys_and_variants_that_it_does_not_change(catalogue):
    append(catalogue, '[[eras.variants]]\nwhen = { "env:BIG" = true }\nchanges = { limit = 9 }')
    append(catalogue, f'[[eras]]\nsince = "1.5"\nchanges = {{ limit = 5 }}\n{EVIDENCE}')
    record = load_catalogue(catalogue).records["otter/budget"]
    first, second = record.eras
    assert (second.behaviour, second.variants) == (first.behaviour | {"limit": 5}, first.variants)
    assert list(tomllib.loads(record_toml(record))["eras"][1]) == ["since", "changes", "evidence"]


@pytest.mark.parametrize(
    ("text", "key", "said"),
    [
        (f'[[eras]]\nsince = "2"\nchanges = {{ limit = "5" }}\n{EVIDENCE}', "eras[1].changes.limit", "integer"),
        (
            f'[[eras]]\nsince = "2"\n{EVIDENCE}[[eras]]\nsince = "3"\nchanges = {{}}\n{EVIDENCE}',
            "eras[2].changes",
            "earlier era",
        ),
        ("[[eras.variants]]\nchanges = { limit = 9 }", "eras[0].variants[0]", "needs `when` or `unless`"),
        ('[[eras.variants]]\nwhen = { "evn:A" = true }', "eras[0].variants[0].when", "Did you mean 'env'"),
        ('[[eras.variants]]\nwhen = { model = "a" }', "eras[0].variants[0].when", "no record 'otter/model'"),
        ('[[eras.variants]]\nwhen = { "file:a.json" = 1 }', "eras[0].variants[0].when", "file:PATH#KEY"),
        (
            '[[eras.variants]]\nwhen = { "env:A" = 1 }\nchanges = { limit = -1 }',
            "eras[0].variants[0].changes.limit",
            "minimum",
        ),
        (
            '[[eras.variants]]\nwhen = { "env:A" = 1 }\nchanges = { members = ["otter/no"] }',
            "eras[0].variants[0].changes.members[0]",
            "no record",
        ),
    ],
)
def test_a_fault_names_its_key(catalogue, text, key, said):
    append(catalogue, text)
    found = faults(catalogue)
    assert list(found) == [("budget.toml", key)]
    assert said in found["budget.toml", key]
