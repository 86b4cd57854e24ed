"""The formats of `compact-matrix`."""

from collections.abc import Iterator

from outlast.base.wording import markdown, markdown_prose, one_line
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.evidence import record_json, release_name
from outlast.report.common.formats import Formats, View
from outlast.report.common.html import render_page
from outlast.report.common.markdown import table
from outlast.report.common.terminal import Colour, Terminal
from outlast.report.compact_matrix.model import LEGEND, TOPICS, CompactionMatrix, Fact, heading

_TITLE = "Compaction Semantics Matrix"
_COLOURS: dict[str, Colour] = {"kept": "green", "lost": "red", "unknown": "dim", "n/a": "dim"}


def _json(matrix: CompactionMatrix, _: View) -> str:
    harnesses = [
        {
            "id": release.id,
            "version": release.version,
            "name": release.harness.name,
            "facts": [
                {"topic": f.topic, "outcome": f.outcome, "text": f.text, "record": record_json(release, f.record)}
                for f in facts
            ],
        }
        for release, facts in matrix.columns
    ]
    return json_document("compact-matrix", {"catalogue": catalogue_json(matrix.catalogue), "harnesses": harnesses})


def _stated(fact: Fact) -> str:
    return f"{fact.word + ': ' if fact.outcome else ''}{fact.text} [{fact.tag}]"


def _sections(matrix: CompactionMatrix) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Titled lists of labelled facts: by topic to compare harnesses, else by harness."""
    if not matrix.compare:
        for release, facts in matrix.columns:
            yield release_name(release), [(heading(fact.topic), _stated(fact)) for fact in facts]
        return
    for topic in TOPICS:
        stated = [(release_name(each.release), list(map(_stated, each.about(topic)))) for each in matrix.columns]
        if any(texts for _, texts in stated):
            silence = [] if topic == "caveat" else ["No evidence. [unknown]"]
            yield heading(topic), [(name, text) for name, texts in stated for text in texts or silence]


def _grid(matrix: CompactionMatrix, terminal: Terminal) -> Iterator[str]:
    """As many tables as it takes to fit the terminal."""
    names = ["", *map(heading, matrix.subjects)]
    margin = max(map(len, names))
    rows, used = [name.ljust(margin) for name in names], margin
    for column in matrix.columns:
        cells = [one_line(column.release.harness.label), *map(column.outcome, matrix.subjects)]
        width = 2 + max(map(len, cells))
        if used > margin and used + width > terminal.width:
            yield from (*map(str.rstrip, rows), "")
            rows, used = [name.ljust(margin) for name in names], margin
        for index, cell in enumerate(cells):
            painted = terminal.paint(cell, _COLOURS.get(cell, "yellow") if index else "bold")
            rows[index] += f"  {painted}".ljust(width + len(painted) - len(cell))
        used += width
    yield from map(str.rstrip, rows)


def _text(matrix: CompactionMatrix, view: View) -> str:
    terminal = view.terminal
    lines = [terminal.paint(f"{_TITLE} (catalogue {one_line(matrix.catalogue.version)})", "bold")]
    if len(matrix.columns) > 1:
        lines += ["", *_grid(matrix, terminal), "", terminal.paint(terminal.wrap(LEGEND), "dim")]
    for title, facts in _sections(matrix):
        lines += ["", terminal.paint(one_line(title), "bold")]
        lines += (terminal.wrap(f"{label}: {text}", "  ", "      ") for label, text in facts)
    return "\n".join(lines) + "\n"


def _markdown(matrix: CompactionMatrix, _: View) -> str:
    lines = [f"# {_TITLE}", "", f"Generated from catalogue {markdown(matrix.catalogue.version)}.", ""]
    lines += table(
        ["After a compaction", *(markdown(release_name(column.release)) for column in matrix.columns)],
        ([heading(subject), *(column.outcome(subject) for column in matrix.columns)] for subject in matrix.subjects),
    )
    lines += ["", LEGEND]
    for title, facts in _sections(matrix):
        lines += ["", f"## {markdown(title)}", ""]
        lines += (f"- **{markdown(label)}**: {markdown_prose(text)}" for label, text in facts)
    return "\n".join(lines) + "\n"


def _html(matrix: CompactionMatrix, _: View) -> str:
    return render_page("compact_matrix/page.html", title=_TITLE, legend=LEGEND, matrix=matrix, heading=heading)


FORMATS: Formats[CompactionMatrix] = {"text": _text, "markdown": _markdown, "html": _html, "json": _json}
