"""A record's `types` say what a harness rejects, and the reason names the key at fault."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.catalogue.kinds.hooks import HookOutput
from outlast.catalogue.loading import load_catalogue
from outlast.predict.content.inline_commands import after_its_commands
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.keys import type_fault
from outlast.predict.hooks.shapes import why_dropped
from outlast.predict.scenario import Scenario
from tests.predict.support import located, snapshot_of

TYPES = {"prompt!": "string", "tools": "string-or-list", "name": ["!*:*"], "!prompt|tools|name": []}
OUTPUT = HookOutput(events=("Start",), fires={"start": ""}, accepts=("prose", "context"), types={"!context": []})
REPLY = '{"context": "Be tidy."}'


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ({"prompt": "a", "tools": ["b"], "name": "c"}, None),
        ({}, "`prompt` is missing"),
        ({"prompt": 5}, "`prompt` is a number, not a string: put it in quotes"),
        ({"prompt": "a", "tools": {}}, "`tools` is an object, not a string or a list"),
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
        ('{"context": "a\nb"}', True, "its JSON is not valid: invalid control character"),
        ("[Notes] Be tidy.", True, "its output begins with `[`, and what begins with a bracket is taken for JSON"),
        ('{"context": "a", "b": 1}', True, "in its JSON, `b` is not allowed: the keys are context"),
    ],
)
def test_output_is_rejected_only_for_what_is_sure_to_be_printed(text, is_certain, fault):
    assert why_dropped(OUTPUT, "Start", text, is_stderr=False, is_certain=is_certain) == fault


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("State: !`cat gone.txt`", "line 1, which fails while gone.txt does not exist"),
        ("State:\n```!\nexit 3\n```", "line 2, which exits with 3"),
        ("State: !`cat gone.txt || true`", ""),
        ("State: !`cat $ARGUMENTS`", ""),
        ("Wow!`false` and `!`false``", ""),
    ],
)
def test_a_skills_body_is_dropped_only_if_its_command_plainly_fails(body, reason):
    context = HarnessContext(load_catalogue(), snapshot_of({"a.md": body}), Scenario("claude-code"))
    assert after_its_commands(context, context.whole(located("a.md"))).reason.partition(" on ")[2] == reason


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["prompt", "tools", "name", "context"]), inner),
    max_leaves=6,
)


@given(JSON, st.text(max_size=5))
def test_output_that_is_sure_to_be_sent_is_never_rejected_on_one_branch_of_several(value, rest):
    text = json.dumps(value) + rest
    if why_dropped(OUTPUT, "Start", text, is_stderr=False, is_certain=True) is None:
        assert why_dropped(OUTPUT, "Start", text, is_stderr=False, is_certain=False) is None


@given(st.dictionaries(st.sampled_from(["prompt", "tools", "name", "colour"]), JSON))
def test_a_table_passes_only_with_its_required_key_and_no_unknown_one(table):
    assert type_fault(table, TYPES) or (isinstance(table["prompt"], str) and "colour" not in table)
