"""Keeps users' text as text in a terminal and in Markdown."""

import re

# Controls other than tab and newline, bidirectional overrides, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#!]")


def printable(text: str) -> str:
    """Control characters spelt out, so that they cannot act on a terminal. Newlines and tabs stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, width: int | None = None) -> str:
    """Printable, with white space folded, and shortened to `width`."""
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else line[: max(0, width - 3)].rstrip() + "..."


def markdown(text: str) -> str:
    """One line that renders as itself, in a table cell too."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def code_span(text: str) -> str:
    """One line in as many backticks as it needs."""
    line = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"
