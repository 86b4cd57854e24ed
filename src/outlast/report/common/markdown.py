"""Parts of Markdown reports."""

from collections.abc import Iterable

from outlast.base.wording import markdown, one_line


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> list[str]:
    """The lines of a table. Cells must already be escaped."""
    first = list(headings)
    return [f"| {' | '.join(cells)} |" for cells in (first, ["---"] * len(first), *rows)]


def prose(text: str) -> str:
    """One line that keeps its code spans, with all else in it escaped."""
    pieces = one_line(text).split("`")
    if len(pieces) % 2 == 0 or not all(pieces[1:-1]):
        return markdown(text)
    # The letters keep the spaces at a piece's ends.
    return "".join(f"`{piece}`" if index % 2 else markdown(f"x{piece}x")[1:-1] for index, piece in enumerate(pieces))
