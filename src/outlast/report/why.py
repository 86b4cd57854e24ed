"""`why`: for each harness, whether a passage arrives and stays, by which route, and how that is known."""

from collections.abc import Iterator

from outlast.base.wording import one_line
from outlast.catalogue.kinds.compaction import Fate
from outlast.findings.advice import remedy_for
from outlast.predict.locate import Explanation, Passage, routes_of
from outlast.predict.results import Prediction, Span
from outlast.predict.survey import Survey
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.evidence import record_json, release_name, sentence, tag_of
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Terminal
from outlast.report.predict.json import span_json
from outlast.report.predict.matrix import assumptions
from outlast.report.predict.text import VERDICT_COLOURS

_MOST_PASSAGES = 3
_EDITS = {
    "at-once": "An edit shows in the next request.",
    "next-prompt": "An edit shows at the next prompt.",
    "after-compaction": "An edit shows only after a compaction.",
    "stale": "An edit does not show during the session.",
}


def _quote(survey: Survey, passage: Passage) -> str | None:
    return survey.first_instruction(passage.file, passage.bytes)[1] if passage.line else None


def _place(survey: Survey, passage: Passage) -> str:
    return one_line(survey.snapshot.display(passage.file) + (f":{passage.line}" if passage.line else ""))


def _json(explanation: Explanation, _: View) -> str:
    survey, passages = explanation

    def answer(prediction: Prediction, passage: Passage) -> dict[str, object]:
        spans, release = routes_of(prediction, passage), prediction.release
        names = dict.fromkeys(name for span in spans for name in span.records)
        return {
            "id": release.id,
            "version": release.version,
            "spans": [span_json(span) for span in spans],
            "records": [record_json(release, survey.catalogue.records[name]) for name in names],
        }

    found = [
        {
            "path": survey.snapshot.display(passage.file),
            "line": passage.line,
            "bytes": passage.bytes,
            "text": _quote(survey, passage),
            "harnesses": [answer(prediction, passage) for prediction in survey.predictions],
        }
        for passage in passages
    ]
    about = {"root": survey.snapshot.root, "catalogue": catalogue_json(survey.catalogue)}
    return json_document("why", {**about, "assumptions": assumptions(survey), "passages": found})


def _text(explanation: Explanation, view: View) -> str:
    (survey, passages), (terminal, everything) = explanation, view
    lines = []
    for passage in passages if everything else passages[:_MOST_PASSAGES]:
        lines.append(terminal.paint(_place(survey, passage), "bold"))
        lines += [terminal.wrap(quote, "> ")] if (quote := _quote(survey, passage)) else []
        for prediction in survey.predictions:
            lines += ["", *_answer(survey, prediction, passage, terminal, everything or len(survey.predictions) == 1)]
        lines.append("")
    if not everything and len(passages) > _MOST_PASSAGES:
        others = ", ".join(_place(survey, passage) for passage in passages[_MOST_PASSAGES:][:10])
        lines += [terminal.wrap(f"{len(passages) - _MOST_PASSAGES:,} more places, which --all follows: {others}"), ""]
    lines.append(
        terminal.paint(terminal.wrap(f"Catalogue {survey.catalogue.version}. {' '.join(assumptions(survey))}"), "dim")
    )
    return "\n".join(lines) + "\n"


def _answer(survey: Survey, prediction: Prediction, passage: Passage, terminal: Terminal, fully: bool) -> Iterator[str]:
    release, spans = prediction.release, routes_of(prediction, passage)
    verdicts = dict.fromkeys(span.verdict for span in spans) or {"ignored": None}
    painted = ", ".join(terminal.paint(verdict, VERDICT_COLOURS[verdict]) for verdict in verdicts)
    yield f"{terminal.paint(release_name(release), 'bold')}: {painted}"
    for story in dict.fromkeys(_story(survey, prediction, span, len(verdicts) > 1) for span in spans):
        yield terminal.wrap(story, "  ")
    names = list(dict.fromkeys(name for span in spans for name in span.records))
    deciding = {span.records[-1] for span in spans if span.records}
    for name in names:
        era = survey.catalogue.records[name].era_at(release.version)
        yield terminal.paint(f"  {name} [{tag_of(era, release.version)}]", "dim")
        items = era.evidence if fully else (era.evidence[0], *era.disputes()) if name in deciding else ()
        yield from (terminal.paint(terminal.wrap(sentence(item), "    ", "      "), "dim") for item in items)


def _story(survey: Survey, prediction: Prediction, span: Span, with_lines: bool) -> str:
    route = f" through {span.via}" if span.via != span.path else ""
    subject = {"listing": "The description", "body": "The body"}.get(span.part, "It")
    subject += f" (lines {span.lines[0]}-{span.lines[1]})" if with_lines else ""
    is_loss = span.verdict not in ("survives", "dormant") and not span.is_markup
    remedy = (remedy_for(survey.snapshot, prediction.release, span) if is_loss else None) or ""
    if span.cause:
        outcome = {"cut": "is cut:", "dormant": ""}.get(span.verdict, "does not load:")
        return f"{subject} {outcome} {span.reason}. {remedy}"
    fates = [fate.behaviour for name in span.records if (fate := prediction.release.get(Fate, name))]
    after = " ".join(f"At a compaction: {fate.detail} {_EDITS.get(fate.edits or '', '')}" for fate in fates)
    return f"{subject} loads {span.trigger}{route}. {after} {remedy}"


FORMATS: Formats[Explanation] = {"text": _text, "json": _json}
