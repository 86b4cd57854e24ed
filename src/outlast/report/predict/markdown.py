"""`predict` as Markdown, for a pull request or a wiki."""

from collections.abc import Iterable, Iterator

from outlast.base.wording import code_span, markdown, one_line
from outlast.predict.survey import Survey
from outlast.report.predict.matrix import (
    MEANINGS,
    assumptions,
    concerns,
    file_rows,
    grouped_rows,
    omissions,
    release_name,
    usual_evidence,
)

_MOST_NAMED = 5


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> list[str]:
    """Cells must already be escaped."""
    first = list(headings)
    return [f"| {' | '.join(cells)} |" for cells in (first, ["---"] * len(first), *rows)]


def prose(text: str) -> str:
    """One line that keeps its code spans, with all else in it escaped."""
    pieces = one_line(text).split("`")
    if len(pieces) % 2 == 0 or not all(pieces[1:-1]):
        return markdown(text)
    # The letters keep the spaces at a piece's ends.
    return "".join(f"`{piece}`" if index % 2 else markdown(f"x{piece}x")[1:-1] for index, piece in enumerate(pieces))


def render(survey: Survey, *, everything: bool = False) -> str:
    return "\n".join(_lines(survey, everything)) + "\n"


def _lines(survey: Survey, everything: bool) -> Iterator[str]:
    predictions = survey.predictions
    rows = file_rows(survey) if everything else grouped_rows(file_rows(survey))
    about = f"{code_span(survey.snapshot.root)}, catalogue {markdown(survey.catalogue.version)}"
    yield from ("# What survives", "", about, "")
    yield from table(
        ["File", *(markdown(release_name(prediction.release)) for prediction in predictions)],
        [
            *([markdown(row.label), *row.verdicts] for row in rows),
            ["*Tokens at start*", *(f"{prediction.start_tokens:,}" for prediction in predictions)],
            ["*Evidence*", *map(usual_evidence, predictions)],
        ],
    )
    yield from ("", "; ".join(f"**{verdict}**: {meaning}" for verdict, meaning in MEANINGS.items()) + ".")
    findings = concerns(survey, everything=everything)
    yield from ("", "## What matters most", "") if findings else ()
    for finding, others, name in findings:
        place = code_span(f"{finding.path}:{finding.line}") + " " if finding.line else ""
        likewise = f" Likewise {others:,} more." if others else ""
        advice = f"{prose(finding.remedy)} ({finding.evidence})"
        yield f"1. **{markdown(name)}**: {place}{prose(finding.message)}.{likewise} {advice}"
        yield from [f"   > {markdown(finding.text)}"] if finding.text else []
    ignored = omissions(survey, file_rows(survey))
    yield from ("", "## Ignored files", "") if ignored else ()
    for release, reason, files in ignored:
        named = files if everything else files[:_MOST_NAMED]
        more = f" and {len(files) - len(named):,} more" if len(files) > len(named) else ""
        which = ", ".join(map(code_span, named)) + more
        yield f"- **{markdown(release.harness.name)}** ignores {which}: {prose(reason)}"
    yield from ("", "## Assumptions", "", *(f"- {markdown(line)}" for line in assumptions(survey)))
