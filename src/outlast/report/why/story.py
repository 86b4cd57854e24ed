"""The sentences on what one harness does with a passage, and why."""

from collections.abc import Iterator

from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.kinds.conditions import Condition
from outlast.catalogue.model import Release
from outlast.findings.advice import remedy_for
from outlast.findings.predicted import problem_remedy, usual_remedy
from outlast.predict.context.conditions import MEND_THE_PLUGIN
from outlast.predict.locate import Alternative, Explanation, Passage, routes_of
from outlast.predict.results import BEST_FIRST, Prediction, Span
from outlast.predict.survey import Survey
from outlast.report.predict.assumptions import dependence
from outlast.report.why.answer import is_borrowed

_MOST_PROBLEMS = 3
_NO_CAUSE = (
    "If it seems to be missing, the cause is not known: the model may have it and not follow it, or your release, "
    "system, flags or app may differ. `outlast probe --harness {}` tries your own copy."
)
_SUBJECTS = {"listing": "the description", "body": "the body"}
_EDITS = {
    "at-once": "An edit shows in the next request.",
    "next-prompt": "An edit shows at the next prompt.",
    "after-compaction": "An edit shows only after a compaction.",
    "stale": "An edit does not show during the session.",
}


def tag_for(release: Release, span: Span) -> str:
    if span.known_from:
        return f"not measured before {span.known_from}"
    is_qualified = is_borrowed(release, span) and span.evidence != "unknown"
    return f"{span.evidence} on other releases" if is_qualified else span.evidence


def story(explanation: Explanation, prediction: Prediction, passage: Passage, *, with_fates: bool) -> Iterator[str]:
    survey, release, spans = explanation.survey, prediction.release, routes_of(prediction, passage)
    with_lines = len({span.verdict for span in spans}) > 1
    for span in spans:
        yield _route(survey, release, span, with_lines=with_lines, with_fates=with_fates)
    if not spans:
        yield "Nothing on this line is sent: of such a file, only what a hook prints or a setting gives as text is."
    others = explanation.alternatives[prediction.scenario]
    causes = [
        *(_route(survey, release, span, with_lines=False, with_fates=False) for span in _unlisted(prediction, spans)),
        *(remark for span in spans for remark in span.remarks),
        *_problems(survey, prediction, passage, spans),
        *_copies(explanation, prediction, passage),
        *(f"This depends on {dependence(prediction, name)}" for span in spans for name in span.depends_on),
        *(sentence for other in others for sentence in _otherwise(survey, prediction, other, passage)),
    ]
    yield from causes
    if any(other.supposes in ("usual", "changed") for other in others):
        return
    if release.is_older and any(is_borrowed(release, span) and any(span.present) for span in spans):
        yield "This release was not measured, and may have a fault of its own. If the text does not arrive, upgrade."
    elif not causes and len(survey.predictions) == 1 and {span.verdict for span in spans} == {"survives"}:
        yield _NO_CAUSE.format(release.id)


def _unlisted(prediction: Prediction, spans: list[Span]) -> list[Span]:
    """The agent does not pick a skill whose description is cut, however well its body would fare."""
    files = {span.file for span in spans if span.part == "body"}
    cut = (span for span in prediction.spans if span.file in files and (span.part, span.verdict) == ("listing", "cut"))
    return [span for span in cut if span not in spans][:1]


def _route(survey: Survey, release: Release, span: Span, *, with_lines: bool, with_fates: bool) -> str:
    subject = _SUBJECTS.get(span.part, "it")
    subject += f" (lines {span.lines[0]}-{span.lines[1]})" if with_lines else ""
    subject = f"In {span.known_from}, {subject}" if span.known_from and not span.cause else subject.capitalize()
    is_loss = span.verdict not in ("survives", "dormant") and not span.is_markup
    remedy = (remedy_for(survey.snapshot, release, span) or usual_remedy(release, span)) if is_loss else ""
    if span.cause == "subagent-only":
        remedy = span.remedy if release.get(Condition, f"{release.id}/agent") else "Ask about it with --subagent NAME."
    if span.cause:
        return f"{subject} {_outcome(span)}. {remedy}"
    fates = [fate.behaviour for name in span.records if (fate := release.get(Fate, name))] if with_fates else []
    after = " ".join(f"At a compaction: {fate.detail} {_EDITS.get(fate.edits or '', '')}" for fate in fates)
    if span.part == "hook" and span.verdict == "lost":
        after = "The hook does not run again after a compaction, so its output is then gone."
    if with_fates and span.trigger.endswith("is read"):
        after = f"Creating a file, or reading one in the shell, may not count. {after}"
    return f"{subject} {_outcome(span)}. {after} {remedy}"


def _outcome(span: Span) -> str:
    if span.cause is None:
        return f"loads {span.trigger}" + (f" through {span.via}" if span.via != span.path else "")
    opening = {"cut": "is cut: ", "dormant": "", "unknown": "may not load: "}.get(span.verdict, "does not load: ")
    return opening + span.reason


def _problems(survey: Survey, prediction: Prediction, passage: Passage, spans: list[Span]) -> list[str]:
    """Those of the file itself, and of any settings that the answer names."""
    display, reasons = survey.snapshot.display, " ".join(span.reason for span in spans)
    is_stopped = any(
        span.verdict == "ignored" and (span.cause == "harness-fails" or span.remedy == MEND_THE_PLUGIN)
        for span in spans
    )
    told = (
        f"{display(each.file)}:{each.line}: {each.message}. {problem_remedy(prediction.release, each)}"
        for each in prediction.problems
        if (each.file == passage.file and each.code != "unread-settings" and not _is_told(each.message, reasons))
        or (
            each.code == "misplaced-key"
            and any(span.cause and each.records[0] in span.records for span in spans)
            and "names it" not in reasons
        )
        or (is_stopped and each.code == "malformed-settings")
    )
    scenario = (f"{each.message.removesuffix('.')}." for each in prediction.problems if each.code == "scenario")
    return [*told, *scenario][:_MOST_PROBLEMS]


def _is_told(message: str, reasons: str) -> bool:
    return message.removeprefix("probably adds nothing: ").partition(", so ")[0] in reasons


def _copies(explanation: Explanation, prediction: Prediction, passage: Passage) -> Iterator[str]:
    def senders(each: Passage) -> list[Span]:
        return [span for span in routes_of(prediction, each) if span.part == "text" and span.present.start]

    others = (span.path for each in explanation.passages if each.file != passage.file for span in senders(each))
    if senders(passage) and (other := next(others, None)):
        yield f"{other} says it too and also loads at start, so it may be sent twice."


def _otherwise(survey: Survey, prediction: Prediction, alternative: Alternative, passage: Passage) -> Iterator[str]:
    supposes, other, (before, after) = alternative
    routes, theirs = routes_of(prediction, passage), routes_of(other, passage)
    told = {(span.part, span.verdict, span.cause) for span in (*routes, *_unlisted(prediction, routes))}
    news = [span for span in (*theirs, *_unlisted(other, theirs)) if (span.part, span.verdict, span.cause) not in told]
    for span in sorted(news, key=lambda span: -BEST_FIRST.index(span.verdict))[:1] or theirs[:1]:
        answer = f"the verdict is `{span.verdict}`: {_SUBJECTS.get(span.part, 'it')} {_outcome(span)}"
        answer += ", and is gone after a compaction." if span.verdict in ("lost", "returns") else "."
        if supposes == "condition":
            yield from [f"With `--assume {'='.join(other.scenario.conditions[-1])}`, {answer}"] if news else ()
        elif supposes == "changed":
            yield f"This changed after {before} and by {after}. If this release has the change, {answer}"
        elif supposes != "trust":
            yield f"In {other.release.version} {answer}"
        elif other.scenario.trusted:
            remedy = span.cause and remedy_for(survey.snapshot, other.release, span)
            still = "Even then" if span.verdict == "ignored" else "Then"
            if not any(each.cause in ("untrusted", "unapproved") for each in routes):
                still = "The project's own settings are not read until you trust it. Then"
            yield f"{still}, as `--trust yes` shows, it {_outcome(span)}. {remedy or ''}"
        elif any(any(each.present) or each.verdict == "unknown" for each in routes):
            yield "This assumes that you trust the project. If you have not, it does not load: try `--trust no`."
