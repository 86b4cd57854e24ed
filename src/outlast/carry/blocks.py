"""Sections and quotations for the Markdown pages that an agent reads as source and a person reads rendered."""

import sys

from outlast.base.redact import redact
from outlast.base.wording import backticks_around, markdown_prose, printable


def block(text: str, limit: int = sys.maxsize) -> list[str]:
    """The lines of a redacted quotation, word for word up to `limit` characters."""
    text = redact(text).strip()
    shown = text if len(text) <= limit else f"{text[:limit].rstrip()} [... {len(text) - limit:,} more characters]"
    if "\n" not in shown:
        return [f"> {markdown_prose(shown)}"]
    fence = backticks_around(shown, 3)
    # Indented, so that a script that looks for the document's headings finds none in here.
    return [f"  {line}".rstrip() for line in (f"{fence}text", *printable(shown).split("\n"), fence)]


def section(title: str, body: list[str], otherwise: str = "", level: int = 2) -> list[str]:
    """A heading and its body. Without a body it says `otherwise`, or is left out if that is empty too."""
    return [f"{'#' * level} {title}", "", *(body or [f"_{otherwise}_"]), ""] if body or otherwise else []
