"""The findings that predictions show, each told once however many start folders show it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import attrs

from outlast.base.ranges import Range, is_blank, merged
from outlast.catalogue.model import Release
from outlast.findings.advice import recorded_remedy
from outlast.findings.losses import loss_finding
from outlast.findings.model import Finding, Rule
from outlast.findings.registry import RULES
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.budgets import files_on_the_budget
from outlast.findings.rules.hidden import OUT_OF_REACH, UNLOADED_FILE
from outlast.findings.rules.scopes import DROPPED_FILE, MALFORMED_FRONT_MATTER
from outlast.predict.discovery.known_files import is_ordinary_page
from outlast.predict.results import Prediction, Problem, Span
from outlast.predict.spans import support
from outlast.predict.survey import Survey, telling_routes
from outlast.project import paths


def predicted_findings(repository: RepositoryPredictions) -> list[Finding]:
    sightings: dict[object, list[tuple[Prediction, Finding]]] = {}
    at_start = {span.file for each in repository.survey.predictions for span in each.spans if span.present.start}
    is_ours = cache(lambda file: file in at_start or repository.ownership.is_ours(file))
    for prediction in repository.predictions:
        for finding in _harness_findings(repository, prediction, is_ours):
            detail = None if finding.ranges else (finding.line, finding.message)
            key = (prediction.scenario.harness, finding.rule, finding.file, detail)
            sightings.setdefault(key, []).append((prediction, finding))
    return [_across_starts(repository, seen) for seen in sightings.values()]


def _across_starts(repository: RepositoryPredictions, seen: Sequence[tuple[Prediction, Finding]]) -> Finding:
    """The worst of what several start folders show, with the folders that show it."""
    prediction, worst = min(seen, key=lambda sighting: sighting[1].ranges[:1])
    snapshot = repository.snapshot
    showing = (each for each, finding in seen if finding.ranges[:1] == worst.ranges[:1])
    starts = tuple(snapshot.display(paths.join(snapshot.root, each.scenario.start)) for each in showing)
    if worst.rule is OUT_OF_REACH and repository.tries_every_start:
        worst = attrs.evolve(worst, rule=UNLOADED_FILE, severity=UNLOADED_FILE.severity)
    return attrs.evolve(
        worst,
        ranges=tuple(merged(stretch for _, finding in seen for stretch in finding.ranges)),
        starts=() if starts[0] == "." else starts,
        related=files_on_the_budget(prediction, worst),
    )


def _harness_findings(
    repository: RepositoryPredictions, prediction: Prediction, is_ours: Callable[[str], bool]
) -> Iterator[Finding]:
    """At most one finding of each rule for each file, besides its problems. Harnesses pass over each other's files."""
    survey, release, dropped = repository.survey, prediction.release, set()
    start = paths.join(survey.snapshot.root, prediction.scenario.start)
    for file, spans in prediction.by_file().items():
        if file in repository.reached and all(span.cause == "not-searched" for span in spans):
            continue
        losses = _losses_by_rule(survey, release, spans)
        if not (losses and is_ours(file)):
            continue
        is_never_sent = all(span.verdict == "ignored" for span in spans)
        if is_never_sent and is_ordinary_page(survey.catalogue, survey.snapshot, file):
            continue
        for rule, (span, ranges) in losses.items():
            if rule not in (UNLOADED_FILE, OUT_OF_REACH) or span.part == "hook" or paths.is_inside(file, start):
                yield loss_finding(survey, prediction, span, ranges, rule)
        if DROPPED_FILE in losses:
            dropped.add(file)
    for problem in prediction.problems:
        if (problem.code != MALFORMED_FRONT_MATTER.id or problem.file not in dropped) and is_ours(problem.file):
            yield _problem_finding(survey, release, problem)


def _losses_by_rule(survey: Survey, release: Release, spans: list[Span]) -> dict[Rule, tuple[Span, list[Range]]]:
    """For each rule that matches some of one file's text: its first span, and all its ranges."""
    losses: dict[Rule, tuple[Span, list[Range]]] = {}
    # Of two reasons for one file, a refused import says more than that the file is hidden.
    routes = sorted((span for span in spans if span.part != "read"), key=lambda span: span.cause != "import-refused")
    for within, span in telling_routes(routes) if routes else ():
        rules = () if span.verdict == "survives" else RULES.values()
        rule = next((rule for rule in rules if rule.matches(release, span)), None)
        if rule and not is_blank(survey.snapshot.content(span.file), within):
            losses.setdefault(rule, (span, []))[1].append(within)
    return losses


def usual_remedy(release: Release, span: Span) -> str:
    return next((rule.remedy for rule in RULES.values() if rule.matches(release, span)), "")


def problem_remedy(release: Release, problem: Problem) -> str:
    return problem.remedy or RULES[problem.code].remedy or recorded_remedy(release, problem.records) or ""


def _problem_finding(survey: Survey, release: Release, problem: Problem) -> Finding:
    rule, backing = RULES[problem.code], support(release, problem.records)
    return Finding(
        rule,
        problem.file,
        survey.snapshot.display(problem.file),
        problem.line,
        problem.message,
        remedy=problem_remedy(release, problem),
        harness=release.id,
        subject=problem.target,
        evidence=backing.grade,
        disputed=backing.disputed,
        predates_evidence=backing.known_from is not None,
        records=problem.records,
    )
