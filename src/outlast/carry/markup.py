"""Session text, redacted, in Markdown that an agent reads as source and a person reads rendered.

Backslashes would spoil identifiers for the agent, so only what could act is escaped: tags, links and block starts.
"""

import re
import sys

from outlast.base.redact import redact
from outlast.base.wording import code_span, one_line, printable

# Left to right, as a Markdown parser reads: an escape, a code span, stray backticks, a tag, a link's target.
_TOKEN = re.compile(r"(?P<inert>\\.|(?P<ticks>`++).{1,400}?(?<!`)(?P=ticks)(?!`))|`+|<(?=[^\s=])|\](?=\()")
_BLOCK_START = re.compile(r"[#>\[]|~~~|[-+*_=](?=[-+*_= ]*$| )|\d{1,9}(?=[.)](?: |$))")
_LONGEST_SECRET = 8000


def plain(text: str, width: int | None = None) -> str:
    """One line without secrets. They go first, because half a key would not be recognised."""
    return one_line(redact(text if width is None else text[: width + _LONGEST_SECRET]), width)


def code(text: str, width: int | None = None) -> str:
    return code_span(plain(text, width))


def inline(text: str, width: int | None = None) -> str:
    """One line that can open no tag, link, heading, list or code block. Its code spans stay."""
    line = _TOKEN.sub(lambda found: found["inert"] or "".join(f"\\{c}" for c in found[0]), plain(text, width))
    start = _BLOCK_START.match(line)
    if start is None:
        return line
    cut = start.end() if line[0].isdigit() else 0
    return f"{line[:cut]}\\{line[cut:]}"


def block(text: str, limit: int = sys.maxsize) -> list[str]:
    """The lines of a quotation, word for word up to `limit` characters."""
    text = redact(text).strip()
    shown = text if len(text) <= limit else f"{text[:limit].rstrip()} [... {len(text) - limit:,} more characters]"
    if "\n" not in shown:
        return [f"> {inline(shown)}"]
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", shown)), default=0))
    # Indented, so that a script that looks for the document's headings finds none in here.
    return [f"  {line}".rstrip() for line in (f"{fence}text", *printable(shown).split("\n"), fence)]


def section(title: str, body: list[str], otherwise: str, level: int = 2) -> list[str]:
    return [f"{'#' * level} {title}", "", *(body or [f"_{otherwise}_"]), ""]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
