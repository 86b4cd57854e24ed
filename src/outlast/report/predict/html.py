"""`predict` as one page: the matrix, the findings, budget bars, each file's lines by verdict, and the evidence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from outlast.base.ranges import Range, is_blank, line_at
from outlast.base.redact import redact
from outlast.findings.session import Forecast
from outlast.predict.results import Span, best_routes
from outlast.predict.survey import Survey
from outlast.report.common.formats import View
from outlast.report.common.html import render_page
from outlast.report.predict import matrix
from outlast.report.predict.assumptions import assumptions

_MOST_BYTES_SHOWN = 256 * 1024


class _Stretch(NamedTuple):
    """Lines of a file within which no harness's verdict changes. `lines` is None where they may not be quoted."""

    spans: list[Span | None]
    worst: str
    lines: list[tuple[int, str]] | None
    is_shortened: bool


def render(forecast: Forecast, _: View) -> str:
    survey = forecast.survey
    rows, spans = matrix.file_rows(survey), [prediction.by_file() for prediction in survey.predictions]
    return render_page(
        "predict/page.html",
        survey=survey,
        errors=matrix.errors_in_brief(forecast),
        concerns=matrix.concerns(forecast),
        assumptions=assumptions(survey),
        matrix=matrix,
        rows=rows,
        numbers={row.files[0]: number for number, row in enumerate(rows)},
        stretches=lambda file: list(_stretches(survey, file, [each.get(file, []) for each in spans])),
        redact=redact,
    )


def _stretches(survey: Survey, file: str, spans: Sequence[list[Span]]) -> Iterator[_Stretch]:
    data = survey.snapshot.content(file)
    routes = [best_routes(each) if each else [] for each in spans]
    edges = sorted({0, len(data), *(edge for each in routes for within, _ in each for edge in within)})
    # The whole file is redacted first: a secret that a cut divides would be recognised in neither half.
    text = data.decode("utf-8-sig", "replace")
    safe = set(redact(text).split("\n"))
    secrets = {number: line for number, line in enumerate(text.split("\n"), 1) if line not in safe}
    for begin, end in [within for within in pairwise(edges) if not is_blank(data, within)] or [(0, len(data))]:
        here = [next((span for (a, b), span in each if a <= begin < b or a == b), None) for each in routes]
        worst = min((span.verdict for span in here if span), key=matrix.WORST_FIRST.index, default="ignored")
        lines = _numbered(data, (begin, end), secrets) if survey.may_quote(file) else None
        yield _Stretch(here, worst, lines, end - begin > _MOST_BYTES_SHOWN)


def _numbered(data: bytes, within: Range, secrets: dict[int, str]) -> list[tuple[int, str]]:
    begin, end = within
    begin += next((len(line_end) for line_end in (b"\r\n", b"\n") if data.startswith(line_end, begin)), 0)
    shown = data[begin : min(end, begin + _MOST_BYTES_SHOWN)].decode("utf-8-sig", "replace").removesuffix("\n")
    numbered = enumerate(shown.replace("\r\n", "\n").removesuffix("\r").split("\n"), line_at(data, begin))
    return [(number, _redacted(secrets[number]) if number in secrets else line) for number, line in numbered]


def _redacted(line: str) -> str:
    """A line that is part of a longer secret, such as a key, shows no sign of it by itself."""
    safe = redact(line)
    return safe.removesuffix("\r") if safe != line else "[redacted]"
