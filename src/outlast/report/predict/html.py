"""`predict` as one page: the matrix, the findings, budget bars, each file's lines by fate, and the evidence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from outlast.base.ranges import Range, is_blank, line_at
from outlast.predict.results import BudgetUse, Span, best_routes
from outlast.predict.survey import Survey
from outlast.report.common.page import anchor, page, prose, record_details, text
from outlast.report.predict.matrix import (
    MEANINGS,
    WORST_FIRST,
    Row,
    assumptions,
    concerns,
    file_rows,
    grouped_rows,
    release_name,
    usual_evidence,
)

_LONGEST_UNFOLDED = 24
_LINES_AROUND_FOLD = 6
_MOST_BYTES_SHOWN = 256 * 1024


def render(survey: Survey) -> str:
    rows = file_rows(survey)
    numbers = {row.files[0]: number for number, row in enumerate(rows)}
    spans = [prediction.by_file() for prediction in survey.predictions]
    body = [
        "<h1>What survives</h1>",
        f'<p class="faint"><code>{text(survey.snapshot.root)}</code>, catalogue {text(survey.catalogue.version)}</p>',
        *_matrix(survey, numbers),
        *_findings(survey, numbers),
        *_budgets(survey),
        "<h2>Files</h2>" if rows else "<p>No instruction files found.</p>",
        *(
            _file(survey, row, number, [each.get(row.files[0], []) for each in spans])
            for number, row in enumerate(rows)
        ),
        '<h2 id="evidence">Evidence</h2>',
        *_evidence(survey),
        "<h2>Assumptions</h2>",
        f"<ul>{''.join(f'<li>{text(line)}</li>' for line in assumptions(survey))}</ul>",
    ]
    return page(f"What survives in {survey.snapshot.root}", body)


def _matrix(survey: Survey, numbers: dict[str, int]) -> Iterator[str]:
    predictions = survey.predictions
    yield '<div class="wide"><table id="matrix"><tr><th>File</th>'
    yield "".join(f"<th>{text(release_name(each.release))}</th>" for each in predictions) + "</tr>"
    for row in grouped_rows(file_rows(survey)):
        link = f'href="#file-{numbers[row.files[0]]}"'
        cells = (_cell(span, f"file-{numbers[row.files[0]]}") for span in row.spans)
        yield f"<tr><td><a {link}><code>{text(row.label)}</code></a></td>{''.join(cells)}</tr>"
    for label, values in (
        ("Tokens at start", [f"{each.start_tokens:,}" for each in predictions]),
        ("Evidence", [usual_evidence(each) for each in predictions]),
    ):
        yield f'<tr class="faint"><td>{label}</td>{"".join(f"<td>{value}</td>" for value in values)}</tr>'
    key = " ".join(f'<span class="{verdict}">{verdict}</span> {meaning}.' for verdict, meaning in MEANINGS.items())
    yield f'</table></div><p class="key">{key}</p>'


def _findings(survey: Survey, numbers: dict[str, int]) -> Iterator[str]:
    found = concerns(survey)
    yield "<h2>What matters most</h2><ol>" if found else ""
    for finding, others, name in found:
        place = f"<code>{text(finding.path)}:{finding.line}</code>" if finding.line else ""
        link = f'<a href="#file-{numbers[finding.file]}">{place}</a>' if finding.file in numbers else place
        likewise = f" Likewise {others:,} more." if others else ""
        quote = f"<blockquote>{text(finding.text)}</blockquote>" if finding.text else " "
        yield f"<li><b>{text(name)}</b>: {link} {prose(finding.message)}.{likewise}{quote}{prose(finding.remedy)}</li>"
    yield "</ol>" if found else ""


def _bar(use: BudgetUse) -> str:
    scale = max(use.limit, use.wanted, 1)
    within, over = 100 * min(use.wanted, use.limit) / scale, 100 * max(0, use.wanted - use.limit) / scale
    parts = f'<span style="width:{within:.1f}%"></span><span class="over" style="width:{over:.1f}%"></span>'
    return f'<div class="bar">{parts}</div>'


def _budgets(survey: Survey) -> Iterator[str]:
    uses = [(each.release, use) for each in survey.predictions for use in each.budgets]
    yield '<h2>Budgets</h2><table id="budgets">' if uses else ""
    for release, use in uses:
        title = f"{release.harness.name}: {survey.catalogue.records[use.record].title}"
        excess = f", <b>{use.wanted - use.limit:,} over</b>" if use.wanted > use.limit else ""
        yield (
            f'<tr><td><a href="#{anchor(release, use.record)}">{text(title)}</a></td><td>{_bar(use)}</td>'
            f"<td>{use.wanted:,} of {use.limit:,} {use.unit}{excess}</td></tr>"
        )
    yield "</table>" if uses else ""


def _file(survey: Survey, row: Row, number: int, spans: Sequence[list[Span]]) -> str:
    """The file in stretches within which no harness's verdict changes."""
    file, predictions = row.files[0], survey.predictions
    data = survey.snapshot.content(file)
    routes = [best_routes(each) if each else [] for each in spans]
    edges = sorted({0, len(data), *(edge for each in routes for within, _ in each for edge in within)})
    stretches = [within for within in pairwise(edges) if not is_blank(data, within)] or [(0, len(data))]
    lines = [f"<tr><th>Text</th>{''.join(f'<th>{text(each.release.harness.label)}</th>' for each in predictions)}</tr>"]
    before: list[Span | None] = [None] * len(routes)
    for within in stretches:
        here = [next((span for (a, b), span in each if a <= within[0] < b or a == b), None) for each in routes]
        for prediction, span, earlier in zip(predictions, here, before, strict=True):
            if span and span.verdict == "cut" and span is not earlier:
                notice = f"&#9986; {text(prediction.release.harness.name)} cuts here: {text(span.reason)}"
                lines.append(f'<tr class="edge"><td colspan="{len(routes) + 1}">{notice}</td></tr>')
        cells = "".join(
            _cell(span, anchor(prediction.release, span.records[-1]) if span and span.records else "evidence")
            for prediction, span in zip(predictions, here, strict=True)
        )
        worst = min((span.verdict for span in here if span), key=WORST_FIRST.index, default="ignored")
        lines.append(f'<tr><td class="text {worst}">{_source(survey, file, within)}</td>{cells}</tr>')
        before = here
    verdicts = ", ".join(dict.fromkeys(row.verdicts))
    return (
        f'<details><summary><code>{text(row.label)}</code> <span class="faint">{verdicts}</span></summary>'
        f'<div class="wide" id="file-{number}"><table class="lines">{"".join(lines)}</table></div></details>'
    )


def _cell(span: Span | None, target: str) -> str:
    if span is None:
        return '<td class="ignored">ignored</td>'
    link = f'<a href="#{target}" title="{text(span.reason or span.trigger)}">{span.verdict}</a>'
    return f'<td class="{span.verdict}">{link}</td>'


def _source(survey: Survey, file: str, within: Range) -> str:
    data = survey.snapshot.content(file)
    if not survey.may_quote(file):
        return "<i>Outside the repository, so not shown.</i>"
    begin, end = within
    begin += next((len(line_end) for line_end in (b"\r\n", b"\n") if data.startswith(line_end, begin)), 0)
    shown = data[begin : min(end, begin + _MOST_BYTES_SHOWN)].decode("utf-8-sig", "replace").removesuffix("\n")
    numbered = enumerate(shown.split("\n"), line_at(data, begin))
    lines = [f"<span><b>{number}</b>{text(line.removesuffix(chr(13)))}</span>" for number, line in numbered]
    if len(lines) > _LONGEST_UNFOLDED:
        middle = lines[_LINES_AROUND_FOLD:-_LINES_AROUND_FOLD]
        fold = f"<details><summary>{len(middle):,} more lines</summary>{''.join(middle)}</details>"
        lines[_LINES_AROUND_FOLD:-_LINES_AROUND_FOLD] = [fold]
    return "".join(lines) + ("<i>The rest is too long to show.</i>" if end - begin > _MOST_BYTES_SHOWN else "")


def _evidence(survey: Survey) -> Iterator[str]:
    for prediction in survey.predictions:
        names = {name for span in prediction.spans for name in span.records} | {
            use.record for use in prediction.budgets
        }
        yield from (record_details(prediction.release, survey.catalogue.records[name]) for name in sorted(names))
