"""Parts of Markdown reports."""

from collections.abc import Iterable


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> list[str]:
    """The lines of a table. Cells must already be escaped."""
    first = list(headings)
    return [f"| {' | '.join(cells)} |" for cells in (first, ["---"] * len(first), *rows)]
