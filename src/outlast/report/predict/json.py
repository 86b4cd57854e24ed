"""`predict` as JSON: `schemas/predict.schema.json`."""

import attrs

from outlast.base.redact import redact
from outlast.findings.model import Finding
from outlast.findings.session import Forecast
from outlast.predict.results import GapInUse, Prediction, Span
from outlast.predict.survey import Survey
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.formats import View
from outlast.report.predict.assumptions import assumptions


def span_json(span: Span) -> dict[str, object]:
    return {
        "path": span.path,
        "bytes": span.bytes,
        "lines": span.lines,
        "verdict": span.verdict,
        "present": span.present._asdict(),
        "evidence": span.evidence,
        "disputed": span.disputed,
        "extrapolated": span.extrapolated,
        "records": span.records,
        "part": span.part,
        "via": span.via,
        "route": span.route,
        "trigger": span.trigger,
        "cause": span.cause,
        "reason": span.reason,
        "depends_on": span.depends_on,
        "known_from": span.known_from,
        "likely": span.likely,
        "remarks": [redact(each) for each in span.remarks],
    }


def finding_json(finding: Finding) -> dict[str, object]:
    return {
        "id": finding.rule.id,
        "severity": finding.severity,
        "harness": finding.harness,
        "path": finding.path,
        "line": finding.line,
        "text": finding.text,
        "message": redact(finding.message),
        "remedy": finding.remedy,
        "evidence": finding.evidence,
        "disputed": finding.disputed,
        "records": finding.records,
        "depends_on": [condition.name for condition in finding.depends_on],
    }


def gap_json(survey: Survey, gap: GapInUse) -> dict[str, object]:
    path = survey.snapshot.display(gap.file) if gap.file else None
    return {"record": gap.record, "path": path, "reason": gap.reason}


def setup_json(survey: Survey, prediction: Prediction) -> dict[str, object]:
    return {
        "covers": prediction.covers,
        "conditions": [attrs.asdict(each) | {"value": redact(each.value)} for each in prediction.conditions],
        "gaps": [gap_json(survey, gap) for gap in prediction.gaps],
    }


def _harness_json(survey: Survey, prediction: Prediction) -> dict[str, object]:
    release = prediction.release
    return {
        "id": release.id,
        "version": release.version,
        "name": release.harness.name,
        "in_use": release.id in survey.in_use,
        **setup_json(survey, prediction),
        "start_tokens": prediction.start_tokens,
        "budgets": [
            {"record": use.record, "unit": use.unit, "limit": use.limit, "wanted": use.wanted}
            for use in prediction.budgets
        ],
        "warnings": [
            {
                "id": each.code,
                "path": survey.snapshot.display(each.file),
                "line": each.line,
                "message": redact(each.message),
            }
            for each in prediction.problems
        ],
        "spans": [span_json(span) for span in prediction.spans],
    }


def predict_json(forecast: Forecast) -> dict[str, object]:
    survey = forecast.survey
    return {
        "root": survey.snapshot.root,
        "catalogue": catalogue_json(survey.catalogue),
        "assumptions": assumptions(survey),
        "harnesses": [_harness_json(survey, prediction) for prediction in survey.predictions],
        "findings": [finding_json(finding) | {"starts": finding.starts or ["."]} for finding in forecast.findings],
    }


def render(forecast: Forecast, _: View) -> str:
    return json_document("predict", predict_json(forecast))
