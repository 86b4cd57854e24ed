"""Rules about size limits."""

import json
from collections.abc import Iterator, Sequence

import attrs

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.model import Release
from outlast.findings.config import FILE_NAME
from outlast.findings.model import Finding, Rule, Stage, caused_by
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.results import BudgetUse, Prediction, Span
from outlast.predict.spans import support
from outlast.project import paths

_MOST_RELATED = 8
_NEARLY_FULL = 0.9


def _is_shared(release: Release, span: Span) -> bool:
    budget = release.get(Budget, span.deciding_record)
    return budget is not None and budget.behaviour.per == "total"


def _cuts_a_skill(release: Release, span: Span) -> bool:
    if span.cause == "cut-at-compaction":
        return not _is_shared(release, span)
    return span.cause == "cut-at-load" and span.part == "body"


def _is_installed_skill(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Someone else's skill, which the team does not edit: it has its own licence, or is in the installer's lock."""
    snapshot, folder = repository.snapshot, paths.parent(finding.file)
    lock = snapshot.file_at(paths.child(snapshot.root, "skills-lock.json"))
    is_locked = lock is not None and json.dumps(paths.name_of(folder)).encode() + b":" in snapshot.content(lock)
    return is_locked or any(name.upper().startswith("LICEN") for name in snapshot.listing(folder).others)


def _nearly_full(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    """For each budget that nothing has yet overrun, the start folder that fills it most."""
    uses: dict[tuple[str, str], list[tuple[BudgetUse, Prediction]]] = {}
    for prediction in repository.predictions:
        for use in prediction.budgets:
            uses.setdefault((prediction.scenario.harness, use.record), []).append((use, prediction))
    for use, prediction in (
        max(each, key=lambda pair: pair[0].wanted / max(pair[0].limit, 1)) for each in uses.values()
    ):
        budget = prediction.release.get(Budget, use.record)
        if budget and budget.behaviour.stage == "load" and _NEARLY_FULL * use.limit <= use.wanted <= use.limit:
            spans = [span for span in prediction.spans if not set(budget.behaviour.members).isdisjoint(span.records)]
            room = f"{use.limit - use.wanted:,} of {use.limit:,} {use.unit} are left"
            message = f"is the largest part of a budget that is nearly full ({budget.record.title}): {room}"
            yield from _on_largest(repository, prediction, spans, BUDGET_NEARLY_FULL, message, (use.record,))


def _over_the_ceiling(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    if (ceiling := repository.config.max_start_tokens) is None:
        return
    for harness in repository.settings.harnesses:
        own = [each for each in repository.predictions if each.scenario.harness == harness]
        heaviest = max(own[1:] or own, key=lambda each: each.start_tokens).scenario.start
        whole = max(own[0], repository.whole_at(harness, heaviest), key=lambda each: each.start_tokens)
        if (tokens := whole.start_tokens) > ceiling:
            message = f"is the largest part of about {tokens:,} tokens at start, where {FILE_NAME} allows {ceiling:,}"
            found = _on_largest(repository, whole, whole.spans, START_TOKENS, message, ())
            yield from (attrs.evolve(finding, amount=tokens) for finding in found)


def _on_largest(
    repository: RepositoryPredictions,
    prediction: Prediction,
    spans: Sequence[Span],
    rule: Rule,
    message: str,
    records: tuple[str, ...],
) -> Iterator[Finding]:
    """A finding about a total, placed on the file that adds most to it."""
    if sent := [span for span in spans if span.present.start]:
        span, backing = max(sent, key=lambda span: span.bytes[1] - span.bytes[0]), support(prediction.release, records)
        start = repository.snapshot.display(prediction.scenario.start)
        yield Finding(
            rule,
            span.file,
            span.path,
            span.lines[0],
            message,
            harness=prediction.release.id,
            subject="".join(records),
            starts=() if start == "." else (start,),
            evidence=backing.grade,
            disputed=backing.disputed,
            records=records,
        )


START_TOKENS = Rule(
    "start-tokens",
    "error",
    "A harness starts with more tokens of instructions than `max_start_tokens` allows.",
    "Shorten it, or move detail to files that load on demand.",
    find=_over_the_ceiling,
)
BUDGET_NEARLY_FULL = Rule(
    "budget-nearly-full",
    "note",
    "Nine tenths of a size limit are used, so a small addition will be cut.",
    "Make room before you add more.",
    find=_nearly_full,
)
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
    "The end of a skill is cut when it is invoked, or at a compaction. For an installed skill, it is a note.",
    "Put what matters most at the top, and move reference material to other files.",
    stage=Stage.LOADS_AGAIN,
    matches=_cuts_a_skill,
    is_meant=_is_installed_skill,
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
