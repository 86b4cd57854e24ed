"""The verdict on a passage, and the one line that gives it for every harness."""

from collections.abc import Sequence

from outlast.base.wording import counted
from outlast.catalogue.model import Release
from outlast.predict.locate import Explanation, Passage, routes_of
from outlast.predict.results import BEST_FIRST, Prediction, Span, Verdict
from outlast.predict.survey import Survey
from outlast.report.common.evidence import release_name
from outlast.report.predict.matrix import deciding_span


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


def _wording(explanation: Explanation, prediction: Prediction, verdict: Verdict) -> str:
    """A clause with `{}` for the harnesses' names.

    An obstacle in other releases is the likely cause in this one too. That they have none says less.
    """
    (survey, passages, alternatives), release = explanation, prediction.release
    spans = [span for passage in passages for span in routes_of(prediction, passage) if span.verdict == verdict]
    others = ((each, verdict_on(survey, each.prediction, passages)) for each in alternatives[prediction.scenario])
    differing = {each.supposes: (each, then) for each, then in others if then != verdict}
    if "changed" in differing:
        (_, _, (before, after)), then = differing["changed"]
        return f"perhaps {max(verdict, then, key=BEST_FIRST.index)} in {{}} ({verdict} in {before}, {then} in {after})"
    likely = next((span.likely for span in spans if span.likely), "unknown")
    if verdict == "unknown" != likely:
        is_far = not release.is_of_measured_major
        return f"not known for {{}} (in other releases: {likely})" if is_far else f"probably {likely} in {{}}"
    wording = _as_far_as_measured(release, verdict, spans) if spans and verdict != "unknown" else f"{verdict} in {{}}"
    if "condition" in differing:
        (_, other, _), then = differing["condition"]
        wording += f", but {then} if {'='.join(other.scenario.conditions[-1])}"
    return wording


def _as_far_as_measured(release: Release, verdict: Verdict, spans: Sequence[Span]) -> str:
    is_for_agent = all(span.cause == "subagent-only" for span in spans)
    told = "sent only to its own agent" if is_for_agent else verdict
    if (verdict != "ignored" or is_for_agent) and all(release.known_from(span.records[:1]) for span in spans):
        return f"not known for {{}} (in later releases: {told})"
    if release.version == release.harness.release or not any(is_borrowed(release, span) for span in spans):
        return f"{told} in {{}}"
    if verdict == "survives" or is_for_agent:
        return f"not measured for {{}} (in the nearest that were: {told})"
    has_obstacle = any(span.cause for span in spans)
    return (
        f"probably {told} in {{}}" if has_obstacle else f"{told} in the releases nearest {{}}, which was not measured"
    )


def in_one_line(explanation: Explanation, width: int) -> str:
    """Where the names do not fit, the largest groups of harnesses are counted instead."""
    survey, passages, _ = explanation
    is_repeated = len({each.release.id for each in survey.predictions}) < len(survey.predictions)
    groups: dict[tuple[Verdict, str], list[str]] = {}
    for prediction in survey.predictions:
        release, verdict = prediction.release, verdict_on(survey, prediction, passages)
        name = release_name(release) if is_repeated or len(survey.predictions) <= 2 else release.harness.label
        groups.setdefault((verdict, _wording(explanation, prediction, verdict)), []).append(name)
    who = {group: ", ".join(groups[group]) for group in sorted(groups, key=lambda each: BEST_FIRST.index(each[0]))}
    largest = sorted(groups, key=lambda each: -len(groups[each]) - (each[0] == "ignored"))
    for group in (None, *(largest if survey.predictions[1:] else ())):
        if group:
            who[group] = counted(len(groups[group]), "harness", "harnesses")
        answer = "; ".join(wording.replace("{}", names, 1) for (_, wording), names in who.items())
        if len(answer) < width:
            break
    return f"{answer[0].upper()}{answer[1:]}."
