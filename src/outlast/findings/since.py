"""`check --since`: compares a repository with a commit, each under its own settings and catalogue."""

from collections.abc import Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.base.git import Git
from outlast.base.wording import counted, one_line
from outlast.catalogue.pinning.choice import Choice
from outlast.findings.baseline import comparable, settings_at
from outlast.findings.check import Checked, capped, check, check_each, rated, summed
from outlast.findings.config import place_in_settings
from outlast.findings.model import Finding, Stage
from outlast.findings.opening import choose_settings
from outlast.findings.registry import RULES
from outlast.findings.repository import CheckSettings, RepositoryPredictions
from outlast.findings.rules.change import (
    GATE_LOOSENED,
    INSTRUCTIONS_LOST,
    added_filters,
    changed_harnesses,
    loosened_settings,
    lost_instructions,
)
from outlast.findings.rules.setup import NOT_JUDGED
from outlast.findings.worse import made_worse
from outlast.project import paths
from outlast.project.revision import MissingObjectError, Revision, base_commit


def check_since(choice: Choice, repository: RepositoryPredictions, ref: str, asked: Sequence[str] | None) -> Checked:
    """`asked` are the harnesses that the caller named, if any."""
    snapshot = repository.snapshot
    if not snapshot.has_git:
        raise OutlastError(f"--since {ref}: {snapshot.root} is not in a git repository")
    git = Git(snapshot.root)
    if (commit := base_commit(git, ref)) is None:
        return attrs.evolve(check(repository), since=ref)
    try:
        compared = _compared(choice, repository, Revision(snapshot, git, commit), asked)
    except MissingObjectError as error:
        raise OutlastError(str(error)) from error
    return attrs.evolve(compared, since=ref, commit=commit)


def _compared(choice: Choice, today: RepositoryPredictions, base: Revision, asked: Sequence[str] | None) -> Checked:
    settings, snapshot, then, unjudged = today.settings, today.snapshot, base.snapshot(), []
    try:
        earlier = settings_at(then, choice, today, asked)
    except OutlastError as error:
        why = one_line(str(error).replace(paths.child(snapshot.root, ""), ""), 300)
        message = f"was not compared with the base's settings, which cannot be used: {why}"
        earlier, unjudged = settings, [_unjudged(*place_in_settings(snapshot, "")[:2], message)]
    if not settings.are_named:
        # Moving a harness's only file away must not take the harness out of the check.
        both = list(settings.releases_by_id | earlier.releases_by_id)
        settings = attrs.evolve(choose_settings(choice, snapshot, both, settings.assumed), are_named=False)
    now = check_each(RepositoryPredictions(settings, snapshot, today.progress))
    before = check_each(RepositoryPredictions(comparable(earlier, settings), then, today.progress))
    worse, gate = _worse(before, now), rated(earlier.config, _gate_changes(before, now, earlier))
    filtered = "counts as unchanged, because comparing it would mean running its git filter"
    unjudged += [_unjudged(file, snapshot.display(file), filtered) for file in sorted(base.filtered)]
    known = len(now.findings) - sum(finding.rule is not INSTRUCTIONS_LOST for finding in worse)
    return attrs.evolve(now, findings=summed([*worse, *gate, *rated(earlier.config, unjudged)]), known=known)


def _unjudged(file: str, path: str, message: str) -> Finding:
    return Finding(NOT_JUDGED, file, path, 1, message, severity="note", remedy="Run `check` without --since too.")


def _worse(before: Checked, now: Checked) -> list[Finding]:
    """Where another finding explains the loss of the main instructions, that one is the error."""
    worse, config = list(made_worse(before, now)), now.repository.config
    causes = [rule for rule in RULES.values() if rule.stage is Stage.NEVER_LOADS]
    for lost in rated(config, lost_instructions(before.repository, now.repository)):
        own = [each for each in worse if each.harness in ("", lost.harness)]
        errors = (each for each in own if each.severity == "error" and each.rule is not INSTRUCTIONS_LOST)
        is_told = any(each.file == lost.file or not each.ranges for each in errors)
        if is_told or any(config.ignores(rule.id, lost.path, lost.harness) for rule in causes):
            continue
        if cause := next((each for each in own if each.file == lost.file and each.rule in causes), None):
            worse.remove(cause)
            lost = capped(config, attrs.evolve(cause, severity=lost.severity, remedy=f"{cause.remedy} {lost.remedy}"))
        worse.append(lost)
    return worse


def _gate_changes(before: Checked, now: Checked, earlier: CheckSettings) -> list[Finding]:
    """The first says which errors the branch would have had under the gate as it was."""
    repository, snapshot = now.repository, now.repository.snapshot
    changes = [
        *loosened_settings(snapshot, earlier.config, repository.config, RULES),
        *changed_harnesses(snapshot, earlier, repository.settings),
        *added_filters(before.repository, repository),
    ]
    # A declared removal has no remedy, and is meant to take an error away.
    if first := min((each for each in changes if each.remedy), key=lambda each: each.severity == "note", default=None):
        as_it_was = check_each(RepositoryPredictions(earlier, snapshot, repository.progress))
        if gone := sorted(_errors(before, as_it_was) - _errors(before, now)):
            errors = f"As the gate was, this branch has {counted(len(gone), 'more error')}: {', '.join(gone[:3])}."
            changes[changes.index(first)] = attrs.evolve(
                first, severity="warning", remedy=f"{errors} {GATE_LOOSENED.remedy}"
            )
    return changes


def _errors(before: Checked, now: Checked) -> set[str]:
    return {f"{each.rule.id} in {each.path}" for each in _worse(before, now) if each.severity == "error"}
