"""A record's `types` say what a harness rejects, and the reason names the key at fault."""

import pytest

from outlast.catalogue.kinds.hooks import HookOutput
from outlast.predict.context.keys import type_fault
from outlast.predict.hooks.shapes import why_dropped

TYPES = {"prompt!": "string", "tools": "string-or-list", "name": ["!*:*"], "!prompt|tools|name": []}
OUTPUT = HookOutput(events=("Start",), fires={"start": ""}, accepts=("prose", "context"), types={"!context": []})
REPLY = '{"context": "Be tidy."}'


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ({"prompt": "a", "tools": ["b"], "name": "c"}, None),
        ({}, "`prompt` is missing"),
        ({"prompt": 5}, "`prompt` is not a string: put it in quotes"),
        ({"prompt": "a", "tools": {}}, "`tools` is not a string or a list"),
        ({"prompt": "a", "name": "b:c"}, "`name` may not be of the form `*:*`"),
        ({"prompt": "a", "colour": "b"}, "`colour` is not allowed: the keys are prompt, tools, name"),
    ],
)
def test_the_first_key_at_fault_is_named(table, fault):
    assert type_fault(table, TYPES) == fault


@pytest.mark.parametrize(
    ("text", "is_certain", "fault"),
    [
        (REPLY, True, None),
        (REPLY + "\\n", True, None),
        (REPLY + REPLY, False, None),
        ('{"context": "%s"} words', True, None),
        (REPLY + REPLY, True, "a Start hook must print one JSON object and nothing else"),
        ('{"context": "a", "b": 1}', True, "in its JSON, `b` is not allowed: the keys are context"),
    ],
)
def test_output_is_rejected_only_for_what_is_sure_to_be_printed(text, is_certain, fault):
    assert why_dropped(OUTPUT, "Start", text, is_stderr=False, is_certain=is_certain) == fault
