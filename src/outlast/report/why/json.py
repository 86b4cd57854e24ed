"""`why` as JSON: `schemas/why.schema.json`."""

from outlast.predict.locate import Explanation, Passage, routes_of
from outlast.predict.results import Prediction
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.evidence import record_json
from outlast.report.common.formats import View
from outlast.report.predict.assumptions import assumptions
from outlast.report.predict.json import setup_json, span_json
from outlast.report.why.answer import quote_of, verdict_on


def why_json(explanation: Explanation) -> dict[str, object]:
    survey, passages, alternatives = explanation

    def answer(prediction: Prediction, passage: Passage) -> dict[str, object]:
        spans, release = routes_of(prediction, passage), prediction.release
        names = dict.fromkeys(name for span in spans for name in span.records)
        changes = (each for each in alternatives[prediction.scenario] if each.supposes == "changed")
        unsettled = ({"between": c.between, "later": verdict_on(survey, c.prediction, [passage])} for c in changes)
        return {
            "id": release.id,
            "version": release.version,
            **setup_json(survey, prediction),
            "verdict": verdict_on(survey, prediction, [passage]),
            "unsettled": next(unsettled, None) if passage == passages[0] else None,
            "spans": [span_json(span) for span in spans],
            "records": [record_json(release, survey.catalogue.records[name]) for name in names],
        }

    found = [
        {
            "path": survey.snapshot.display(passage.file),
            "line": passage.line,
            "bytes": passage.bytes,
            "text": quote_of(survey, passage),
            "harnesses": [answer(prediction, passage) for prediction in survey.predictions],
        }
        for passage in passages
    ]
    about = {"root": survey.snapshot.root, "catalogue": catalogue_json(survey.catalogue)}
    return {**about, "assumptions": assumptions(survey), "passages": found}


def render(explanation: Explanation, _: View) -> str:
    return json_document("why", why_json(explanation))
