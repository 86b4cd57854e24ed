"""Python 3.11.2, which Debian 12 ships, mishandles a possessive repeat of a group. `(?>(?:...)*)` works there."""

import ast
import re

import pytest

from tests.support import PROJECT

# An escape or a character class, which are skipped, or a group followed by a possessive repeat.
TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<possessive>\)(?:[*+?]|\{[\d,]+\})\+)", re.DOTALL)


def strings_in(source):
    """Each string literal with its line. A value that an f-string inserts counts as a group, since it may be one."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            yield node.lineno, "".join(part.value if isinstance(part, ast.Constant) else "()" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.lineno, node.value if isinstance(node.value, str) else node.value.decode("latin-1")


def lines_with_possessive_groups(source):
    return {line for line, text in strings_in(source) if any(token["possessive"] for token in TOKEN.finditer(text))}


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        (r'r"(?:a|b)*+"', True),
        (r'rb"(?:ab){1,9}+"', True),
        (r'rf"{GROUP}++"', True),
        (r'r"(?>(?:a|b)*)\w++[)*+]\)++"', False),
    ],
)
def test_the_search_tells_the_forms_apart(source, is_found):
    assert bool(lines_with_possessive_groups(source)) == is_found


def test_no_pattern_repeats_a_group_possessively():
    sources = {file.relative_to(PROJECT): file.read_text("utf-8") for file in (PROJECT / "src").rglob("*.py")}
    assert [f"{file}:{line}" for file, text in sources.items() for line in lines_with_possessive_groups(text)] == []
