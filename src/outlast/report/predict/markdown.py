"""`predict` as Markdown, for a pull request or a wiki."""

from collections.abc import Iterator

from outlast.base.wording import code_span, markdown, markdown_prose
from outlast.findings.session import Forecast
from outlast.report.common.evidence import release_name
from outlast.report.common.formats import View
from outlast.report.common.markdown import table
from outlast.report.predict.assumptions import assumptions
from outlast.report.predict.matrix import (
    MEANINGS,
    concerns,
    errors_in_brief,
    file_rows,
    grouped_rows,
    omissions,
    usual_evidence,
)

_MOST_NAMED = 5


def render(forecast: Forecast, view: View) -> str:
    return "\n".join(_lines(forecast, view.everything)) + "\n"


def _lines(forecast: Forecast, everything: bool) -> Iterator[str]:
    survey, predictions = forecast.survey, forecast.survey.predictions
    rows = file_rows(survey) if everything else grouped_rows(file_rows(survey))
    about = f"{code_span(survey.snapshot.root)}, catalogue {markdown(survey.catalogue.version)}"
    yield from ("# What survives", "", about, "")
    yield from (f"**{markdown(errors)}**", "") if (errors := errors_in_brief(forecast)) else ()
    yield from table(
        ["File", *(markdown(release_name(prediction.release)) for prediction in predictions)],
        [
            *([markdown(row.label), *row.verdicts] for row in rows),
            ["*Tokens at start*", *(f"{prediction.start_tokens:,}" for prediction in predictions)],
            ["*Evidence*", *map(usual_evidence, predictions)],
        ],
    )
    yield from ("", "; ".join(f"**{verdict}**: {meaning}" for verdict, meaning in MEANINGS.items()) + ".")
    findings = concerns(forecast, everything=everything)
    yield from ("", "## What matters most", "") if findings else ()
    for concern in findings:
        first, finding = concern.first, concern.first.finding
        place = code_span(f"{finding.path}:{finding.line}") + " " if finding.line else ""
        advice = f"{markdown_prose(finding.remedy)} ({finding.evidence})"
        yield f"1. **{markdown(first.names)}**: {place}{markdown_prose(first.message)}.{concern.likewise} {advice}"
        yield from [f"   > {markdown(finding.text)}"] if finding.text else []
    ignored = omissions(survey, file_rows(survey))
    yield from ("", "## Ignored files", "") if ignored else ()
    for release, reason, files in ignored:
        named = files if everything else files[:_MOST_NAMED]
        more = f" and {len(files) - len(named):,} more" if len(files) > len(named) else ""
        which = ", ".join(map(code_span, named)) + more
        yield f"- **{markdown(release.harness.name)}** ignores {which}: {markdown_prose(reason)}"
    yield from ("", "## Assumptions", "", *(f"- {markdown(line)}" for line in assumptions(survey)))
