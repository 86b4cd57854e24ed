from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from outlast.formats.markdown_lines import line_roles

LINES = st.sampled_from(["```", "````", "```py", "~~~", "``` a ```", "text", "", "<!--", "-->", "<!-- a -->", "@a.md"])


@given(st.lists(LINES))
def test_code_and_comments_are_where_a_markdown_parser_finds_them(lines):
    expected = ["text"] * len(lines)
    for block in MarkdownIt().parse("".join(f"{line}\n" for line in lines)):
        if block.type in ("fence", "html_block"):
            expected[slice(*block.map)] = [block.type] * len(range(*block.map))
    names = {"code": "fence", "comment": "html_block", "import": "text"}
    assert [names.get(role, role) for role in line_roles(lines)] == expected


def test_front_matter_imports_and_a_fence_that_never_closes():
    lines = ["\ufeff---\r", "a: 1", "---", "- @a.md", "see @a.md", "```", "b"]
    start = ["front-matter"] * 3 + ["import", "text"]
    assert line_roles(lines) == [*start, "fence", "code"]
    assert line_roles(lines, must_close=True) == [*start, "text", "text"]
