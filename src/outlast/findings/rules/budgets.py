"""Rules about size limits."""

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.model import Release
from outlast.findings.model import Finding, Rule, Stage, caused_by
from outlast.predict.results import Prediction, Span

_MOST_RELATED = 8


def _is_shared(release: Release, span: Span) -> bool:
    budget = release.get(Budget, span.deciding_record)
    return budget is not None and budget.behaviour.per == "total"


def _cuts_a_skill(release: Release, span: Span) -> bool:
    if span.cause == "cut-at-compaction":
        return not _is_shared(release, span)
    return span.cause == "cut-at-load" and span.part == "body"


CUT_BY_BUDGET = Rule(
    "cut-by-budget",
    "error",
    "A size limit cuts instructions as they load.",
    is_fixable=True,
    matches=lambda _, span: span.cause == "cut-at-load" and span.part in ("text", "setting"),
)
HOOK_OUTPUT_CUT = Rule(
    "hook-output-cut",
    "warning",
    "A hook prints more than the harness passes on.",
    matches=caused_by("cut-at-load", part="hook"),
)
SKILL_END_CUT = Rule(
    "skill-end-cut",
    "warning",
    "The end of a skill is cut when it is invoked, or at a compaction.",
    "Put what matters most at the top, and move reference material to other files.",
    stage=Stage.LOADS_AGAIN,
    matches=_cuts_a_skill,
)
LISTING_CUT = Rule(
    "listing-cut",
    "warning",
    "A skill's description is cut or left out of the list of skills that the model gets.",
    wording="is not fully listed: {reason}",
    matches=caused_by("cut-at-load", part="listing"),
)
SKILLS_CROWDED_OUT = Rule(
    "skills-crowded-out",
    "note",
    "A skill may be dropped at a compaction if many others were invoked.",
    stage=Stage.LOADS_AGAIN,
    wording="may be dropped at a compaction: {reason}",
    matches=lambda release, span: span.cause == "cut-at-compaction" and _is_shared(release, span),
)


def files_on_the_budget(prediction: Prediction, finding: Finding) -> tuple[str, ...]:
    """The other files that spend the budget which cut this one, if they are few."""
    budget = prediction.release.get(Budget, finding.records[-1]) if finding.rule is CUT_BY_BUDGET else None
    if budget is None or budget.behaviour.per != "total":
        return ()
    members = set(budget.behaviour.members)
    others = {span.path for span in prediction.spans if any(span.present) and not members.isdisjoint(span.records)}
    others.discard(finding.path)
    return tuple(sorted(others, key=len)) if len(others) <= _MOST_RELATED else ()
