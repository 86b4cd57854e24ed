"""The one policy of `predict` and `check`: which findings are reported, and at what severity."""

import contextlib

import attrs

from outlast.base.errors import OutlastError
from outlast.findings.config import Config
from outlast.findings.config_file import read_config
from outlast.findings.model import Finding, Severity
from outlast.findings.predicted import predicted_findings
from outlast.findings.registry import worst_first
from outlast.findings.repository import CheckSettings, RepositoryPredictions
from outlast.findings.rules.drift import drifted_rules
from outlast.findings.rules.hidden import UNLOADED_FILE, harnesses_without_instructions, told_once
from outlast.findings.rules.imports import broken_symlinks
from outlast.findings.rules.required import unmet_requirements
from outlast.predict.survey import Survey
from outlast.project.tracked import Tracked


@attrs.frozen
class Checked:
    """The result of `check`. `ignored` counts the findings that `outlast.toml` left out.

    `since` is the revision compared with, and `known` counts the findings that are no worse than they were there.
    """

    repository: RepositoryPredictions
    findings: tuple[Finding, ...]
    ignored: int
    since: str | None = None
    commit: str | None = None
    known: int = 0

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def check(repository: RepositoryPredictions) -> Checked:
    found = _weighed(repository, told_once(repository, worst_first(predicted_findings(repository))))
    if repository.tries_every_start:
        found = _with_repository_findings(repository, found)
    config = repository.config
    kept = [_rated(config, each) for each in found if not config.ignores(each.rule.id, each.path, each.harness)]
    return Checked(repository, tuple(worst_first(kept)), len(found) - len(kept))


def findings_of(survey: Survey) -> tuple[Finding, ...]:
    """The findings of `predict`: for the harnesses in use, or for all where the project configures none."""
    in_use = tuple(each for each in survey.predictions if each.release.id in survey.in_use) or survey.predictions
    config = Config()
    with contextlib.suppress(OutlastError):
        config = read_config(survey.catalogue, survey.snapshot)
    harnesses = tuple(prediction.scenario.harness for prediction in in_use)
    settings = CheckSettings(survey.catalogue, config, harnesses, Tracked.of(survey.snapshot))
    session = attrs.evolve(survey, predictions=in_use)
    return check(RepositoryPredictions(settings, survey.snapshot, session=session)).findings


def _weighed(repository: RepositoryPredictions, findings: list[Finding]) -> list[Finding]:
    """Without those where nothing is lost, and with a note where the loss is likely to be meant."""
    real = (each for each in findings if not each.rule.is_moot(repository, each))
    return [attrs.evolve(each, severity="note") if each.rule.is_meant(repository, each) else each for each in real]


def _with_repository_findings(repository: RepositoryPredictions, found: list[Finding]) -> list[Finding]:
    """Adds what no single prediction shows. Where that says more about a file, it replaces what was found."""
    missed = harnesses_without_instructions(repository, found)
    explained = {finding.file for finding in missed}
    found = [each for each in found if each.rule is not UNLOADED_FILE or each.file not in explained] + missed
    unmet = list(unmet_requirements(repository))
    required = {(finding.harness, finding.file) for finding in unmet}
    found = [f for f in found if f.severity == "error" or not f.ranges or (f.harness, f.file) not in required]
    return found + _weighed(repository, [*broken_symlinks(repository), *unmet, *drifted_rules(repository)])


def _rated(config: Config, finding: Finding) -> Finding:
    """A finding without records is about the repository alone, so it needs no evidence about a harness."""
    severity = config.severity.get(finding.rule.id, finding.severity)
    is_weak = bool(finding.records) and (finding.disputed or finding.evidence in ("community-reported", "unknown"))
    if severity == "error" and is_weak and not config.fail_on_weak_evidence:
        severity = "warning"
    return attrs.evolve(finding, severity=severity)
