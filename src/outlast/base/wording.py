"""Words for reports: users' text made safe to show, plurals, and the form in which words are compared."""

import functools
import re
import unicodedata

from outlast.base.redact import redact

# Controls other than tab and newline, bidirectional overrides, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions, Azure Pipelines and TeamCity obey `##[...]` anywhere in a line, and GitHub `::name` at its start.
_LOG_COMMAND = re.compile(r"(?im)#(?=#(?:vso|teamcity)?\[)|^[^\S\n]*+:(?=:[a-z])")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#!]")
# Left to right, as a Markdown parser reads: an escape, a code span, stray backticks, a tag, a link's target.
_INLINE_MARKUP = re.compile(r"(?P<inert>\\.|(?P<ticks>`++).{1,400}?(?<!`)(?P=ticks)(?!`))|`+|<(?=[^\s=])|\](?=\()")
_BLOCK_START = re.compile(r"[#>\[]|~~~|[-+*_=](?=[-+*_= ]*$| )|\d{1,9}(?=[.)](?: |$))")
_LONGEST_SECRET = 8000
_QUOTES = str.maketrans("’‘ʼ´“”«»„", '\'\'\'\'"""""')
_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]{0,19}")
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 file`, `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Control characters spelt out, so that they cannot act on a terminal. Newlines and tabs stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def without_log_commands(report: str) -> str:
    """A finished report, with a backslash inside each command that a CI system would obey in its log."""
    return _LOG_COMMAND.sub(r"\g<0>\\", report)


def one_line(text: str, width: int | None = None) -> str:
    """Redacted and printable, with white space folded, and shortened to `width`."""
    # Secrets go before the cut, because half a key would not be recognised.
    kept = text if width is None else text.lstrip()[: width + _LONGEST_SECRET]
    line = printable(" ".join(redact(kept).split()))
    return line if width is None or len(line) <= width else line[: max(0, width - 3)].rstrip() + "..."


def markdown(text: str) -> str:
    """One line that renders as itself, in a table cell too."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def markdown_prose(text: str, width: int | None = None) -> str:
    """One line that keeps its code spans, and can open no tag, link, heading, list or code block.

    It has fewer backslashes than `markdown`, so an agent that reads the source still sees identifiers whole.
    """
    line = _INLINE_MARKUP.sub(lambda found: found["inert"] or "\\" + "\\".join(found[0]), one_line(text, width))
    start = _BLOCK_START.match(line)
    if start is None:
        return line
    cut = start.end() if line[0].isdigit() else 0
    return f"{line[:cut]}\\{line[cut:]}"


def backticks_around(text: str, at_least: int = 1) -> str:
    """A run of backticks that is longer than any in `text`."""
    return "`" * max(at_least, 1 + max(map(len, re.findall("`+", text)), default=0))


def code_span(text: str, width: int | None = None) -> str:
    """One line in as many backticks as it needs."""
    line = one_line(text, width)
    fence, padding = backticks_around(line), " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def fold(text: str) -> str:
    """Lower case, straight quotes, no accents."""
    return text.lower() if text.isascii() else _NON_ASCII.sub(lambda run: _fold_run(run[0]), text).lower()


@functools.lru_cache(maxsize=40_000)
def _fold_run(run: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", run.translate(_QUOTES))).casefold()


def folded_words(text: str) -> list[str]:
    """The words of `text`, folded and without punctuation."""
    return _WORD.findall(fold(text))
