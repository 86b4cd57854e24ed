import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from outlast.formats.edit.settings import append, load, remove, set_value
from outlast.formats.edit.text import EditError
from tests.formats.strategies import line_ends, messy_json, tables, tidy_json, values, yaml_texts

toml_texts = st.builds(lambda table, end: f"# note\n{tomli_w.dumps(table)}".replace("\n", end), tables, line_ends)
documents = st.one_of(
    st.tuples(tidy_json() | messy_json(), st.just("json")),
    st.tuples(yaml_texts(), st.just("yaml")),
    st.tuples(toml_texts, st.just("toml")),
)


def paths_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [(path, value)] + [found for key, child in children for found in paths_in(child, (*path, key))]


def is_subsequence(short, long):
    remaining = iter(long)
    return all(character in remaining for character in short)


@given(documents, values)
def test_a_new_nested_key_only_inserts_text_and_is_idempotent(document, value):
    text, syntax = document
    edited = set_value(text, syntax, ["context", "fileName"], value)
    assert load(edited, syntax) == {**load(text, syntax), "context": {"fileName": value}}
    assert is_subsequence(text, edited)
    assert set_value(edited, syntax, ["context", "fileName"], value) == edited


@given(documents, st.data())
def test_any_list_or_table_can_be_added_to_and_keeps_its_comments(document, data):
    text, syntax = document
    containers = [found for found in paths_in(load(text, syntax)) if isinstance(found[1], dict | list)]
    path, container = data.draw(st.sampled_from(containers))
    if isinstance(container, list):
        edited, added = append(text, syntax, path, "new"), (*path, len(container))
    else:
        edited, added = set_value(text, syntax, [*path, "new"], "new"), (*path, "new")
    assert dict(paths_in(load(edited, syntax)))[added] == "new"
    assert edited.count("note") == text.count("note")
    assert load(remove(edited, syntax, added), syntax) == load(text, syntax)


@given(st.tuples(tidy_json() | messy_json(), st.just("json")) | st.tuples(yaml_texts(), st.just("yaml")), st.data())
def test_any_value_can_be_replaced_or_removed(document, data):
    text, syntax = document
    text = set_value(text, syntax, ["last"], 1)
    path, _ = data.draw(st.sampled_from(paths_in(load(text, syntax))[1:]))
    assert dict(paths_in(load(set_value(text, syntax, path, ["new"]), syntax)))[path] == ["new"]
    assert len(paths_in(load(remove(text, syntax, path), syntax))) < len(paths_in(load(text, syntax)))


@given(st.tuples(tidy_json(), st.just("json")) | st.tuples(yaml_texts(tables.filter(bool)), st.just("yaml")))
def test_removing_what_was_appended_restores_an_ordinary_text(document):
    text, syntax = document
    edited = append(text, syntax, ["hooks", "Start"], {"command": "x"})
    assert remove(edited, syntax, ["hooks", "Start", 0], prune=True) == text


@given(st.text('{}[]",:/*\\ \n\ra1-#&=.!?|', max_size=25), st.sampled_from(["json", "yaml", "toml"]))
def test_any_text_is_edited_or_refused(text, syntax):
    try:
        edited = append(text, syntax, ["a"], "x")
    except EditError:
        return
    assert "x" in load(edited, syntax)["a"]


@pytest.mark.parametrize(
    ("syntax", "before", "after"),
    [
        ("json", "", '{\n  "read": [\n    "B.md"\n  ]\n}\n'),
        ("json", '{"read": "A.md"}', '{"read": ["A.md", "B.md"]}'),
        ("json", '{\r\n\t"a": 1 // why\r\n}', '{\r\n\t"a": 1, // why\r\n\t"read": [\r\n\t\t"B.md"\r\n\t]\r\n}'),
        ("json", '{"read": [\n    "A.md",\n]}', '{"read": [\n    "A.md",\n    "B.md",\n]}'),
        ("yaml", "", "read:\n  - B.md\n"),
        ("yaml", "read: A.md  # why\n", "read: [A.md, B.md]  # why\n"),
        ("yaml", "read:\nmodel: x\n", "read: [B.md]\nmodel: x\n"),
        ("yaml", "read:\r\n- A.md # why\r\n# next\r\nx: 1", "read:\r\n- A.md # why\r\n- B.md\r\n# next\r\nx: 1"),
        ("yaml", "a: &m x\nb: *m\n", "a: &m x\nb: *m\nread:\n  - B.md\n"),
        ("yaml", "a: |\n  text\n", "a: |\n  text\nread:\n  - B.md\n"),
        ("toml", 'read = ["A.md"] # why\r\n', 'read = ["A.md", "B.md"] # why\r\n'),
        ("toml", "[table]\nx = 1\n", 'read = ["B.md"]\n\n[table]\nx = 1\n'),
    ],
)
def test_additions_follow_the_layout(syntax, before, after):
    assert append(before, syntax, ["read"], "B.md") == after


@pytest.mark.parametrize(
    ("syntax", "text", "reason"),
    [
        ("json", '{\n"a": 1\n"b": 2}', "expected ',' or '}' at line 3"),
        ("json", '{"a": 1} /* open', "expected the end"),
        ("json", "[]", "top level"),
        ("json", '{"read": 3}', "'read' is not a list"),
        ("json", "[" * 5000, "nested more than"),
        ("yaml", "a: [", "not valid YAML"),
        ("yaml", "a: 1\n---\nb: 2\n", "not valid YAML"),
        ("yaml", "read: &r [a]\nfile: *r\n", "other settings"),
        ("yaml", "a: &a [*a]\n", "contains itself"),
        ("yaml", "a: &a [x]\nb: [" + "*a, " * 99 + "]", "aliases"),
        ("yaml", "a: " + "[" * 5000, "nest"),
        ("toml", "a = ", "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_edited_safely_is_refused(syntax, text, reason):
    with pytest.raises(EditError, match=reason):
        append(text, syntax, ["read"], "B.md")


def test_pruning_keeps_a_container_with_a_comment():
    text = '{"hooks": {/* mine */ "Start": [1]}}'
    assert remove(text, "json", ["hooks", "Start", 0], prune=True) == '{"hooks": {/* mine */ }}'
