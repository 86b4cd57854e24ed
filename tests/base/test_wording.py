import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from outlast.base.wording import counted, folded_words, markdown_prose, one_line, without_log_commands


def texts_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2)).map("".join)


@given(texts_of("#", "##[error]", "##vso[task.x]", "##teamcity[", "::error::", ":", "\n", " "))
def test_no_ci_log_command_is_left(text):
    assert not re.search(r"(?m)##(vso|teamcity)?\[|^\s*::[a-z]", without_log_commands(text))


@given(texts_of("`", "``", "<b>", "[a](b)", "# ", "- ", "1. ", "> ", "\\", "~~~", "a", " "))
def test_markdown_prose_opens_no_tag_link_or_block(text):
    assert set(re.findall(r"<(\w+)", MarkdownIt().render(markdown_prose(text)))) <= {"p", "code", "em", "strong"}


@given(st.integers(0, 40))
def test_a_line_is_redacted_before_it_is_cut(width):
    assert "A1" not in one_line("use ghp_" + "A1b2" * 9, width)


def test_words_fold_and_nouns_agree():
    assert folded_words("L’été_À PARIS!") == ["l", "ete", "a", "paris"]
    assert [counted(1, "file"), counted(1200, "canary", "canaries")] == ["1 file", "1,200 canaries"]
