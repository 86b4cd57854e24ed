"""`check --since`: compares a repository with a commit, each under its own settings and catalogue."""

import os
import tempfile
import tomllib
from collections.abc import Iterator, Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import decode, write_atomic
from outlast.base.git import Git
from outlast.base.values import lookup, string
from outlast.base.wording import counted
from outlast.catalogue.pinning.choice import Choice, choose_for_project
from outlast.catalogue.source import LOCK_FILE
from outlast.findings.check import Checked, capped, check, check_each, rated, summed
from outlast.findings.config import FILE_NAME
from outlast.findings.model import Finding, Stage
from outlast.findings.opening import choose_settings
from outlast.findings.registry import RULES
from outlast.findings.repository import CheckSettings, RepositoryPredictions
from outlast.findings.rules.change import (
    GATE_LOOSENED,
    INSTRUCTIONS_LOST,
    added_filters,
    loosened_settings,
    lost_instructions,
)
from outlast.findings.worse import made_worse
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.revision import MissingObjectError, base_commit, snapshot_at
from outlast.project.snapshot import Snapshot

_RECORDS_FOLDER = ".outlast"


def check_since(
    choice: Choice, repository: RepositoryPredictions, ref: str, harnesses: Sequence[str] | None
) -> Checked:
    """`harnesses` are those that were asked for, if any."""
    settings, snapshot, progress = repository.settings, repository.snapshot, repository.progress
    if not snapshot.has_git:
        raise OutlastError(f"--since {ref}: {snapshot.root} is not in a git repository")
    git = Git(snapshot.root)
    if (commit := base_commit(git, ref)) is None:
        return attrs.evolve(check(repository), since=ref)
    try:
        then = snapshot_at(snapshot, git, commit)
        earlier, unusable = _settings_then(choice, settings, snapshot, then, harnesses)
        if not (harnesses or settings.config.harnesses):
            # Moving a harness's only file away must not take the harness out of the check.
            settings = choose_settings(
                choice, snapshot, [*dict.fromkeys(_ids(settings) + _ids(earlier))], settings.assumed
            )
        now = check_each(RepositoryPredictions(settings, snapshot, progress))
        before = check_each(RepositoryPredictions(_comparable(earlier, settings), then, progress))
        worse = _worse(before, now)
        gate = _gate_changes(before, now, earlier) if unusable is None else [unusable]
    except MissingObjectError as error:
        raise OutlastError(str(error)) from error
    known = len(now.findings) - sum(finding.rule is not INSTRUCTIONS_LOST for finding in worse)
    return attrs.evolve(
        now, findings=summed(worse + rated(earlier.config, gate)), since=ref, commit=commit, known=known
    )


def _ids(settings: CheckSettings) -> list[str]:
    return [harness.partition("@")[0] for harness in settings.harnesses]


def _settings_then(
    choice: Choice, settings: CheckSettings, now: Snapshot, then: Snapshot, harnesses: Sequence[str] | None
) -> tuple[CheckSettings, Finding | None]:
    """Today's stand in for settings that cannot be used, with a finding that says so."""
    try:
        records = _record_files(then)
        if choice.origin != "given" and records != _record_files(now):
            choice = _choice_from(records, choice)
        return attrs.evolve(
            choose_settings(choice, then, harnesses), tracked=settings.tracked, assumed=settings.assumed
        ), None
    except OutlastError as error:
        message = f"cannot be compared with the base's settings: {str(error).replace(paths.child(now.root, ''), '')}"
        return settings, Finding(
            GATE_LOOSENED, paths.child(now.root, FILE_NAME), FILE_NAME, 1, message, severity="note"
        )


def _record_files(snapshot: Snapshot) -> dict[str, bytes]:
    """The lock and the project's own records, by their paths from the root."""
    found = find_files(snapshot, snapshot.root, LOCK_FILE)
    try:
        lock = tomllib.loads(decode(snapshot.content(snapshot.file_at(found[0]) or found[0]))) if found else {}
    except (ValueError, RecursionError):
        lock = {}
    for folder in {_RECORDS_FOLDER, string(lookup(lock, "catalogue.path")) or _RECORDS_FOLDER}:
        found = found + find_files(snapshot, paths.join(snapshot.root, folder), "**/*.toml")
    inside = (path for path in found if snapshot.file_at(path) == path and paths.is_inside(path, snapshot.root))
    return {snapshot.display(path): snapshot.content(path) for path in inside}


def _choice_from(files: dict[str, bytes], today: Choice) -> Choice:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            write_atomic(os.path.join(folder, name), data)
        try:
            choice = choose_for_project(None, folder, lambda _: None)
        except OutlastError as error:
            raise OutlastError(str(error).replace(folder + os.sep, "")) from error
    reported = (each for each in today.catalogue.harness_ids if each in choice.catalogue.known_harness_ids)
    return attrs.evolve(choice, catalogue=attrs.evolve(choice.catalogue, reported=tuple(reported)))


def _comparable(earlier: CheckSettings, now: CheckSettings) -> CheckSettings:
    """Today's harnesses and severities, with the base's records and requirements: a new requirement has to hold."""
    releases, known = dict(zip(_ids(earlier), earlier.harnesses, strict=True)), earlier.catalogue.known_harness_ids
    is_repeated = len(set(_ids(now))) < len(now.harnesses)
    pairs = (pair for pair in zip(_ids(now), now.harnesses, strict=True) if pair[0] in known)
    harnesses = tuple(release if is_repeated else releases.get(name, release) for name, release in pairs)
    config = attrs.evolve(
        earlier.config, severity=now.config.severity, sample_folders=now.config.sample_folders, ignore=()
    )
    reported = sorted({*earlier.catalogue.harness_ids, *(name for name in now.catalogue.harness_ids if name in known)})
    return CheckSettings(
        attrs.evolve(earlier.catalogue, reported=tuple(reported)), config, harnesses, now.tracked, now.assumed
    )


def _worse(before: Checked, now: Checked) -> list[Finding]:
    """A finding that explains the loss of the main instructions becomes the error for it."""
    worse, config = list(made_worse(before, now)), now.repository.config
    for lost in rated(config, lost_instructions(before.repository, now.repository)):
        own = [each for each in worse if each.harness in ("", lost.harness) and each.rule is not INSTRUCTIONS_LOST]
        ids = (rule.id for rule in RULES.values() if rule.stage is Stage.NEVER_LOADS)
        if any(each.severity == "error" for each in own) or any(
            config.ignores(i, lost.path, lost.harness) for i in ids
        ):
            continue
        if cause := next(
            (each for each in own if each.file == lost.file and each.rule.stage is Stage.NEVER_LOADS), None
        ):
            worse.remove(cause)
            lost = attrs.evolve(cause, severity=lost.severity, remedy=f"{cause.remedy} {lost.remedy}")
        worse.append(capped(config, lost))
    return worse


def _gate_changes(before: Checked, now: Checked, earlier: CheckSettings) -> list[Finding]:
    repository, snapshot = now.repository, now.repository.snapshot
    changes = [
        *loosened_settings(snapshot, earlier.config, repository.config, RULES),
        *_changed_harnesses(snapshot, earlier, repository.settings),
        *added_filters(before.repository, repository),
    ]
    if not changes:
        return []
    unchanged = check_each(RepositoryPredictions(earlier, snapshot, repository.progress))
    errors = {(each.rule, each.path) for each in _worse(before, unchanged) if each.severity == "error"}
    errors -= {(each.rule, each.path) for each in _worse(before, now) if each.severity == "error"}
    first = min(changes, key=lambda each: each.severity == "note")
    if errors and first.remedy:
        named = ", ".join(sorted(f"{rule.id} in {path}" for rule, path in errors)[:3])
        said = f"As the gate was, this branch has {counted(len(errors), 'more error')}: {named}. {GATE_LOOSENED.remedy}"
        changes[changes.index(first)] = attrs.evolve(first, severity="warning", remedy=said)
    return changes


def _changed_harnesses(
    snapshot: Snapshot,
    earlier: CheckSettings,
    now: CheckSettings,
) -> Iterator[Finding]:
    """An upgrade of the pin is a note: what it makes worse is among the other findings."""
    lock, settings = (paths.child(snapshot.root, name) for name in (LOCK_FILE, FILE_NAME))
    if dropped := [name for name in _ids(earlier) if name not in _ids(now)]:
        yield Finding(GATE_LOOSENED, settings, FILE_NAME, 1, f"no longer checks {', '.join(dropped)}")
    file = (
        lock
        if snapshot.kind(lock) or not snapshot.kind(settings) or earlier.catalogue.digest != now.catalogue.digest
        else settings
    )
    moved = [
        new
        for name, new in zip(_ids(now), now.harnesses, strict=True)
        if name in _ids(earlier) and new not in earlier.harnesses
    ]
    if earlier.catalogue.digest != now.catalogue.digest and now.catalogue.untrusted:
        message = f"changes the project's own records, which the verdicts rest on (catalogue {now.catalogue.version})"
        folder = paths.child(snapshot.root, _RECORDS_FOLDER)
        file = lock if snapshot.kind(lock) else min(find_files(snapshot, folder, "**/*.toml"), default=lock)
        yield Finding(GATE_LOOSENED, file, snapshot.display(file), 1, message)
    elif earlier.catalogue.digest != now.catalogue.digest or moved:
        catalogue = [f"catalogue {now.catalogue.version}"] if earlier.catalogue.digest != now.catalogue.digest else []
        message = f"moves the check to {', '.join(catalogue + moved)}"
        remedy = "What that makes worse is among the other findings."
        yield Finding(GATE_LOOSENED, file, snapshot.display(file), 1, message, severity="note", remedy=remedy)
