"""The parsers behind the evaluator, each against a library or a law."""

import contextlib
import json

import pathspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from outlast.base.ranges import bytes_within, locate, merged, size, without
from outlast.formats.front_matter import plain_values, read_front_matter
from outlast.formats.globs import compile_globs, expand_braces, gitignore_glob, selects, split_globs
from outlast.formats.markdown import block_comments, find_imports, plain_imports, possible_imports
from outlast.formats.syntax import MalformedError, parse

IMPORT_DIALECTS = ("markdown-text", "outside-backticks", "outside-code")


def made_of(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | made_of("//", "/*", "*/", ",", "]", "}", '"', "\\", "é", " "),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "//", ",}"]), inner, max_size=3),
    max_leaves=8,
)
scalars = made_of("a", "no", "Null", " ", ":", "#", '"', "'", "\\", "é", "1", "-", "*", "[", ",", "\t", "\x85", most=5)
entries = st.builds(
    "{}{}{}{}\n".format,
    st.sampled_from(["", "", "  ", "   ", "  - "]),
    st.sampled_from(["name", "a-b", "on", "y", ""]),
    st.sampled_from([": ", ":", ":  ", ""]),
    scalars,
)
markdown = made_of(
    "@a.md", "@b/c.md", " ", "\n", "\n\n", "\r", "`", "```", "<!--", "-->", "(", ")", ".", "- ", "**", "é", "    "
)
ranges = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)))


@given(st.dictionaries(st.text(max_size=3), json_values, min_size=1))
def test_comments_and_trailing_commas_change_no_value(table):
    saved = json.dumps(table, indent=1).replace("\n", " // a, ] \n /* } */ ")[:-1] + ",}"
    assert parse(saved, "jsonc") == table
    with pytest.raises(MalformedError):
        parse(saved, "json")


@given(st.text() | made_of("{", "[", "a", ": ", "=", '"', "\n", "- ", "&a ", "*a", "!!int ", "2026-13-45", "/*"))
def test_a_settings_text_is_a_table_or_malformed(text):
    for syntax in ("json", "json-comments", "jsonc", "toml", "yaml"):
        with contextlib.suppress(MalformedError):
            assert isinstance(parse(text, syntax), dict)


@given(st.lists(entries, min_size=1, max_size=3).map("".join) | scalars.map("name: a{}\nmeta:\n  key: b\n".format))
def test_the_shortcut_past_yaml_agrees_with_yaml(text):
    assert plain_values(text) in (None, parse(text, "yaml") if plain_values(text) else None)


def test_the_shortcut_takes_the_usual_forms():
    text = "name: a\ndescription: \"Use: this\"\npaths:\n  - 'src/**'\nmeta:\n  url: https://example.com\n"
    assert plain_values(text) == yaml.safe_load(text)


@given(st.binary() | st.lists(entries, max_size=4).map(lambda lines: f"---\n{''.join(lines)}---\nBody".encode()))
def test_front_matter_ranges_lie_within_it(data):
    for dialect in ("yaml", "yaml-repaired", "yaml-else-lines", "yaml-lenient", "lines"):
        found = read_front_matter(data, dialect)
        assert all(0 < begin <= end < found.end <= len(data) for begin, end in found.ranges.values())


@pytest.mark.parametrize("dialect", ["yaml", "yaml-repaired", "yaml-else-lines", "yaml-lenient", "lines"])
def test_front_matter_reads_the_same_with_a_bom_and_crlf(dialect):
    saved = b"\xef\xbb\xbf---\r\npaths:\r\n  - a/**\r\nname: \xc3\xa9\r\n---\r\nBody"
    assert read_front_matter(saved, dialect).values == {"paths": ["a/**"], "name": "é"}


@given(
    st.lists(st.sampled_from(["a", "b", "*", "*.py", "**", "?", "[ab]"]), min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(["a", "b", "ab", "a.py"]), min_size=1, max_size=4).map("/".join),
)
def test_gitignore_globs_agree_with_pathspec(pattern, anchor, path):
    names, oracle = path.split("/"), pathspec.GitIgnoreSpec.from_lines([anchor + pattern])
    # Git ignores all beneath a folder that matches.
    expected = any(oracle.match_file("/".join(names[:depth])) for depth in range(1, len(names) + 1))
    assert selects([gitignore_glob(anchor + pattern)], path, "gitignore") == expected


@pytest.mark.parametrize(
    ("dialect", "pattern", "selected"),
    [
        ("rooted", "*.ts", ["a.ts"]),
        ("rooted-or-name", "*.ts", ["a.ts", "src/a.ts"]),
        ("gitignore", "*.ts", ["a.ts", "src/a.ts", "SRC/B.TS"]),
        ("rooted", "./src/**", ["src/a.ts"]),
        ("gitignore", "./src/**", []),
    ],
)
def test_the_glob_dialects_differ(dialect, pattern, selected):
    globs = compile_globs([pattern], dialect)
    assert [path for path in ("a.ts", "src/a.ts", "SRC/B.TS") if selects(globs, path, dialect)] == selected


def test_commas_inside_braces_do_not_split():
    assert split_globs(["a/*.{x,y}, b", 3, ""]) == ["a/*.{x,y}", "b"]
    assert expand_braces("{a,b{c,d}}.py") == ["a.py", "bc.py", "bd.py"]


@given(markdown)
def test_the_cheap_test_for_imports_misses_none(text):
    for dialect in IMPORT_DIALECTS:
        assert possible_imports(text) or not find_imports(text, dialect)


@given(
    made_of("@a.md\n", "@b_c", "@-", "_", "*", "# ", "- ", "> ", "    ", "\n", "\r\n", "===", "`", "&amp;", "\\", "|")
)
def test_plain_imports_are_those_that_the_markdown_parser_finds(text):
    # A fence with an `@` at the very end takes the text off the quick path, and imports nothing.
    assert plain_imports(text) in ([], find_imports(f"{text}\n\n``` @", "markdown-text"))


@given(made_of("@a.md", " ", "\n", "text", "<!--", "-->"))
def test_nothing_in_a_fence_is_imported(text):
    for dialect in IMPORT_DIALECTS:
        assert [reference.path for reference in find_imports(f"@first.md\n\n```\n{text}\n```\n", dialect)] == [
            "first.md"
        ]


@given(markdown)
def test_only_whole_comments_are_removed(text):
    data = text.encode()
    assert all(data[a:b].startswith(b"<!--") and data[a:b].endswith(b"-->") for a, b in block_comments(data))


@given(made_of("a", "é", "🦦", "\n"), st.integers(0, 15), st.sampled_from(["characters", "lines"]))
def test_a_cut_keeps_the_longest_beginning_that_fits(text, amount, unit):
    fitting = [len(start) for n in range(len(text) + 1) if size(start := text[:n].encode(), unit) <= amount]
    assert bytes_within(text.encode(), amount, unit) == max(fitting)


@given(ranges)
def test_holes_and_the_rest_make_the_whole(holes):
    def covered(pieces):
        return [offset for begin, end in pieces for offset in range(begin, end) if 5 <= offset < 25]

    assert sorted(covered(without((5, 25), holes)) + covered(merged(holes))) == list(range(5, 25))


def test_a_value_is_located_through_its_escapes():
    data = json.dumps({"command": 'echo "café" now'}).encode()
    begin, end = locate(data, 'echo "café" now')
    assert data[begin:end] == rb"echo \"caf\u00e9\" now"
