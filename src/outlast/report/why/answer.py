"""The verdict on a passage, and the one line that gives it for every harness."""

from collections.abc import Sequence
from typing import Literal

from outlast.base.wording import counted
from outlast.catalogue.model import Release
from outlast.predict.locate import Passage, routes_of
from outlast.predict.results import BEST_FIRST, Prediction, Span, Verdict
from outlast.predict.survey import Survey
from outlast.report.common.evidence import release_name
from outlast.report.predict.matrix import deciding_span

_Doubt = Literal["", "probably", "not known"]


def quote_of(survey: Survey, passage: Passage) -> str | None:
    return survey.first_instruction(passage.file, passage.bytes)[1] if passage.line else None


def verdict_on(survey: Survey, prediction: Prediction, passages: Sequence[Passage]) -> Verdict:
    """The best copy counts. Within one, the worst part does."""
    routes = filter(None, (routes_of(prediction, passage) for passage in passages))
    return min((deciding_span(survey, spans).verdict for spans in routes), key=BEST_FIRST.index, default="ignored")


def is_borrowed(release: Release, span: Span) -> bool:
    """Whether the evidence is about other releases. An older one may differ even from those on both sides of it."""
    eras = (each.era_at(release.version) for each in release.records if each.id in span.records[:1])
    is_untried = release.is_older and all(item.version != release.version for era in eras for item in era.evidence)
    return span.extrapolated or is_untried


def _doubt(release: Release, verdict: Verdict, spans: Sequence[Span]) -> _Doubt:
    """Releases gain routes more often than they lose them, so it is a later release's success that says least."""
    if verdict == "unknown":
        return ""
    if verdict != "ignored" and all(release.known_from(span.records[:1]) for span in spans):
        return "not known"
    return "probably" if release.is_older and any(is_borrowed(release, span) for span in spans) else ""


def in_one_line(survey: Survey, passages: Sequence[Passage], width: int) -> str:
    """Where the names do not fit, the largest groups of harnesses are counted instead."""
    is_repeated = len({each.release.id for each in survey.predictions}) < len(survey.predictions)
    groups: dict[tuple[Verdict, _Doubt], list[str]] = {}
    for prediction in survey.predictions:
        release, verdict = prediction.release, verdict_on(survey, prediction, passages)
        spans = [span for passage in passages for span in routes_of(prediction, passage) if span.verdict == verdict]
        name = release_name(release) if is_repeated or len(survey.predictions) <= 2 else release.harness.label
        groups.setdefault((verdict, _doubt(release, verdict, spans) if spans else ""), []).append(name)
    who = {group: ", ".join(groups[group]) for group in sorted(groups, key=lambda each: BEST_FIRST.index(each[0]))}
    largest = sorted(groups, key=lambda each: -len(groups[each]) - (each[0] == "ignored"))
    for group in (None, *(largest if survey.predictions[1:] else ())):
        if group:
            who[group] = counted(len(groups[group]), "harness", "harnesses")
        answer = "; ".join(_clause(*each, names) for each, names in who.items())
        if len(answer) < width:
            break
    return f"{answer[0].upper()}{answer[1:]}."


def _clause(verdict: Verdict, doubt: _Doubt, names: str) -> str:
    if doubt == "not known":
        return f"not known for {names} (in later releases: {verdict})"
    return f"{doubt} {verdict} in {names}".lstrip()
