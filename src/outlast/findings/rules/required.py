"""Holds the text that a team has marked as `must_survive` to that."""

from collections.abc import Iterator

import attrs

from outlast.base.files import decode
from outlast.base.ranges import Range, line_at, locate
from outlast.base.wording import one_line
from outlast.findings.config import FILE_NAME, MustSurvive, path_matches
from outlast.findings.lines import prose_of, touching, within
from outlast.findings.model import CODES, Finding, span_finding
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.locate import Passage, passages_saying
from outlast.predict.results import BEST_FIRST, Prediction, Span, best_routes
from outlast.predict.survey import Survey
from outlast.project import paths

_Losses = list[tuple[Range, Span]]


def unmet_requirements(outlook: RepositoryPredictions) -> Iterator[Finding]:
    snapshot = outlook.snapshot
    for entry in outlook.team.config.must_survive:
        start = snapshot.resolve(paths.join(snapshot.root, entry.start))
        if start is None:
            continue
        survey = outlook.survey_from(start)
        passages = _passages(outlook, survey, entry)
        if not passages:
            yield _missing(outlook, entry)
            continue
        for prediction in survey.predictions:
            if prediction.release.id in (entry.harnesses or [prediction.release.id]):
                lose = _text_losses if entry.text else _file_losses
                starts = () if start == snapshot.root else (snapshot.display(start),)
                for losses in lose(survey, prediction, passages):
                    yield attrs.evolve(_finding(survey, prediction, losses), starts=starts)


def _passages(outlook: RepositoryPredictions, survey: Survey, entry: MustSurvive) -> list[Passage]:
    snapshot = outlook.snapshot
    spans = [span for prediction in survey.predictions for span in prediction.spans]
    at_start = {span.file for span in spans if span.present.start}
    named = snapshot.file_at(paths.join(snapshot.root, entry.path)) if entry.path else None
    files = {
        file
        for file, path in {(span.file, span.path) for span in spans if entry.text or span.part in ("text", "body")}
        if file == named or (path_matches(entry.path, path) and (file in at_start or outlook.territory.is_ours(file)))
    }
    if entry.text:
        return [passage for passage in passages_saying(survey, entry.text) if passage.file in files]
    return [Passage(file, (0, len(snapshot.content(file))), None) for file in sorted(files)]


def _losses(spans: list[Span], passage: Passage) -> _Losses:
    begin, end = passage.bytes
    stretches = (((max(a, begin), min(b, end)), span) for (a, b), span in (best_routes(spans) if spans else ()))
    return [((a, b), span) for (a, b), span in stretches if a < b and span.verdict != "survives"]


def _text_losses(_: Survey, prediction: Prediction, passages: list[Passage]) -> Iterator[_Losses]:
    """Nothing if any copy survives; else the copy that comes nearest."""
    spans = prediction.by_file()
    copies = [_losses(spans[passage.file], passage) for passage in passages if passage.file in spans]
    if copies and all(copies):
        yield min(copies, key=lambda losses: BEST_FIRST.index(losses[0][1].verdict))


def _file_losses(survey: Survey, prediction: Prediction, passages: list[Passage]) -> Iterator[_Losses]:
    """For each file, its lines that survive neither in it nor in a copy."""
    snapshot, spans = survey.snapshot, prediction.by_file()
    kept = {file: [span.bytes for span in found if span.verdict == "survives"] for file, found in spans.items()}
    surviving = {line.words for file, ranges in kept.items() if ranges for line in within(snapshot, file, ranges)}
    for passage in passages:
        wanted = {line for line in prose_of(snapshot, passage.file) if line.words not in surviving}
        if losses := [
            ((line.begin, line.end), span)
            for stretch, span in _losses(spans.get(passage.file, []), passage)
            for line in touching(snapshot, passage.file, [stretch])
            if line in wanted and not span.is_markup
        ]:
            yield losses


def _finding(survey: Survey, prediction: Prediction, losses: _Losses) -> Finding:
    first = losses[0][1]
    ranges = [stretch for stretch, _ in losses]
    finding = span_finding(survey, prediction.release, first, ranges, "must-survive")
    line, text = survey.first_instruction(first.file, (ranges[0][0], ranges[-1][1]))
    remedy = "Move it into the file's ordinary text." if first.is_markup else finding.remedy
    return attrs.evolve(finding, line=line, text=text, message=f"must survive, but {finding.message}", remedy=remedy)


def _missing(outlook: RepositoryPredictions, entry: MustSurvive) -> Finding:
    file = paths.child(outlook.snapshot.root, FILE_NAME)
    data = decode(outlook.snapshot.content(outlook.snapshot.file_at(file) or file)).encode()
    where = f" that matches `{entry.path}`" if entry.path else ""
    return Finding(
        code="must-survive-missing",
        severity=CODES["must-survive-missing"],
        harness="",
        file=file,
        path=FILE_NAME,
        line=line_at(data, (locate(data, entry.text or entry.path or "") or (0, 0))[0]),
        bytes=None,
        text=None,
        message=f'no instruction file{where} says "{one_line(entry.text, 120)}"'
        if entry.text
        else f"no instruction file matches `{entry.path}`",
        remedy="Put the rule back, or bring this entry up to date.",
        evidence="unknown",
        disputed=False,
        records=(),
    )
