"""The one policy of `predict` and `check`: which findings are reported, and at what severity."""

from collections.abc import Iterable

import attrs

from outlast.base.wording import counted
from outlast.findings.config import Config
from outlast.findings.model import SEVERITIES, Finding, Rule, Severity
from outlast.findings.predicted import predicted_findings
from outlast.findings.registry import RULES, worst_first
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.hidden import UNLOADED_FILE, told_once
from outlast.project import paths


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

    def fails(self, threshold: Severity = "error") -> bool:
        return any(SEVERITIES.index(each.severity) <= SEVERITIES.index(threshold) for each in self.findings)

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def check(repository: RepositoryPredictions) -> Checked:
    checked = check_each(repository)
    return attrs.evolve(checked, findings=summed(checked.findings))


def check_each(repository: RepositoryPredictions, rules: Iterable[Rule] | None = None) -> Checked:
    """As `check`, with a finding of its own for each file. With `rules`, no other rule searches the repository."""
    found = _weighed(repository, told_once(repository, worst_first(predicted_findings(repository))))
    for rule in RULES.values() if rules is None else rules:
        if repository.tries_every_start or rule.is_seen_in_one_session:
            more = _weighed(repository, rule.find(repository, found))
            found = _unexplained(found, more) + more
    kept = rated(repository.config, found)
    return Checked(repository, tuple(worst_first(kept)), len(found) - len(kept))


def errors_in(repository: RepositoryPredictions) -> list[Finding]:
    rules = (rule for rule in RULES.values() if repository.config.severity.get(rule.id, rule.severity) == "error")
    return [finding for finding in check_each(repository, rules).findings if finding.severity == "error"]


def _weighed(repository: RepositoryPredictions, findings: Iterable[Finding]) -> list[Finding]:
    """Without those where nothing is lost, and with a note where the loss is likely to be meant."""
    real = (each for each in findings if not each.rule.is_moot(repository, each))
    return [attrs.evolve(each, severity="note") if each.rule.is_meant(repository, each) else each for each in real]


def _unexplained(found: list[Finding], causes: list[Finding]) -> list[Finding]:
    """Without the losses, short of errors, for which `causes` give a better reason."""
    explained: dict[str, set[str]] = {}
    for cause in causes:
        for path in cause.explains:
            explained.setdefault(path, set()).add(cause.harness)

    def is_explained(finding: Finding) -> bool:
        harnesses = {each for path in paths.ancestors(finding.file) for each in explained.get(path, ())}
        return bool(harnesses) and (finding.rule is UNLOADED_FILE or not harnesses.isdisjoint(("", finding.harness)))

    return [f for f in found if f.severity == "error" or not f.ranges or not is_explained(f)] if explained else found


def rated(config: Config, findings: Iterable[Finding]) -> list[Finding]:
    """Those that the team does not ignore, at the severities that it has chosen."""
    kept = (each for each in findings if not config.ignores(each.rule.id, each.path, each.harness))
    return [capped(config, attrs.evolve(f, severity=config.severity.get(f.rule.id, f.severity))) for f in kept]


def capped(config: Config, finding: Finding) -> Finding:
    """A guess is never an error. A finding without records is about the repository alone, so it needs no evidence."""
    is_hearsay = bool(finding.records) and finding.evidence in ("community-reported", "unknown")
    is_weak = is_hearsay or finding.disputed or finding.predates_evidence
    is_guess = bool(finding.depends_on) or (is_weak and not config.fail_on_weak_evidence)
    return attrs.evolve(finding, severity="warning") if is_guess and finding.severity == "error" else finding


def summed(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Worst first, with one note for each harness in place of those of a rule that `is_summed`."""
    groups: dict[object, list[Finding]] = {}
    for position, each in enumerate(worst_first(findings)):
        is_summed = each.rule.is_summed and each.severity == "note"
        groups.setdefault((each.rule, each.harness) if is_summed else position, []).append(each)
    return tuple(_as_one(first, others) if others else first for first, *others in groups.values())


def _as_one(first: Finding, others: list[Finding]) -> Finding:
    message = f"{first.message}, like {counted(len(others), 'more file')}"
    return attrs.evolve(first, message=message, related=tuple(each.path for each in others))
