"""The settings and the catalogue under which `--since` judges the earlier commit: its own."""

import os
import tempfile
import tomllib
from collections.abc import Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import decode, write_atomic
from outlast.base.values import lookup, string
from outlast.catalogue.pinning.choice import Choice, choose_for_project
from outlast.catalogue.source import LOCK_FILE
from outlast.findings.opening import choose_settings
from outlast.findings.repository import CheckSettings, RepositoryPredictions
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.snapshot import Snapshot

_RECORDS_FOLDER = ".outlast"


def settings_at(
    then: Snapshot, choice: Choice, today: RepositoryPredictions, asked: Sequence[str] | None
) -> CheckSettings:
    if choice.origin != "given" and (records := _record_files(then)) != _record_files(today.snapshot):
        choice = _choice_from(records, choice)
    own = choose_settings(choice, then, asked)
    return attrs.evolve(own, assumed=today.settings.assumed)


def comparable(earlier: CheckSettings, now: CheckSettings) -> CheckSettings:
    """Today's harnesses and severities, with the base's records and requirements: a new requirement has to hold."""
    known, harnesses = earlier.catalogue.known_harness_ids, now.harnesses
    if len(now.releases_by_id) == len(harnesses):
        harnesses = tuple(earlier.releases_by_id.get(name, release) for name, release in now.releases_by_id.items())
    reported = sorted({*earlier.catalogue.harness_ids, *now.catalogue.harness_ids}.intersection(known))
    return attrs.evolve(
        now,
        catalogue=attrs.evolve(earlier.catalogue, reported=tuple(reported)),
        config=attrs.evolve(
            earlier.config, severity=now.config.severity, sample_folders=now.config.sample_folders, ignore=()
        ),
        harnesses=tuple(harness for harness in harnesses if harness.partition("@")[0] in known),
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
