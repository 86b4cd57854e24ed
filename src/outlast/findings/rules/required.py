"""Rules about the text that a team has marked as `must_survive`."""

from collections.abc import Iterator, Sequence

import attrs

from outlast.base.ranges import Range
from outlast.base.wording import one_line
from outlast.findings.config import MustSurvive, path_matches, place_in_settings
from outlast.findings.lines import prose_of, touching, within
from outlast.findings.losses import loss_finding
from outlast.findings.model import Finding, Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.locate import Passage, passages_saying
from outlast.predict.results import BEST_FIRST, Prediction, Span, best_routes
from outlast.predict.survey import Survey
from outlast.project import paths

_Losses = list[tuple[Range, Span]]


def _unmet_requirements(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    snapshot = repository.snapshot
    for entry in repository.config.must_survive:
        start = snapshot.resolve(paths.join(snapshot.root, entry.start))
        if start is None:
            continue
        survey = repository.survey_from(start)
        passages = _passages(repository, survey, entry)
        if not passages:
            yield _missing(repository, entry)
            continue
        for prediction in survey.predictions:
            if prediction.release.id in (entry.harnesses or [prediction.release.id]):
                lose = _text_losses if entry.text else _file_losses
                starts = () if start == snapshot.root else (snapshot.display(start),)
                for losses in lose(survey, prediction, passages):
                    yield attrs.evolve(
                        _finding(survey, prediction, losses), starts=starts, explains=(losses[0][1].file,)
                    )


def _passages(repository: RepositoryPredictions, survey: Survey, entry: MustSurvive) -> list[Passage]:
    snapshot, ownership = repository.snapshot, repository.ownership
    spans = [span for prediction in survey.predictions for span in prediction.spans]
    at_start = {span.file for span in spans if span.present.start}
    named = snapshot.file_at(paths.join(snapshot.root, entry.path)) if entry.path else None
    files = {
        file
        for file, path in {(span.file, span.path) for span in spans if entry.text or span.part in ("text", "body")}
        if file == named or (path_matches(entry.path, path) and (file in at_start or ownership.is_ours(file)))
    }
    if entry.text:
        return [passage for passage in passages_saying(survey, entry.text, whole_words=True) if passage.file in files]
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
    finding = loss_finding(survey, prediction, first, ranges, MUST_SURVIVE)
    line, text = survey.first_instruction(first.file, (ranges[0][0], ranges[-1][1]))
    remedy = "Move it into the file's ordinary text." if first.is_markup else finding.remedy
    return attrs.evolve(finding, line=line, text=text, message=f"must survive, but {finding.message}", remedy=remedy)


def _missing(repository: RepositoryPredictions, entry: MustSurvive) -> Finding:
    message = f"no instruction file matches `{entry.path}`"
    if entry.text:
        where = f" that matches `{entry.path}`" if entry.path else ""
        message = f'no instruction file{where} says "{one_line(entry.text, 120)}"'
    subject = entry.text or entry.path or ""
    return Finding(MUST_SURVIVE_MISSING, *place_in_settings(repository.snapshot, subject), message, subject=subject)


MUST_SURVIVE = Rule(
    "must-survive",
    "error",
    "Text marked `must_survive` is not in the context after a compaction.",
    "Put it in a file that this harness loads at start.",
    is_fixable=True,
    find=_unmet_requirements,
)
MUST_SURVIVE_MISSING = Rule(
    "must-survive-missing",
    "error",
    "A `must_survive` entry matches no instruction.",
    "Put the rule back, or bring this entry up to date.",
)
