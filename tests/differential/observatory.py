"""Runs cases on any published npm release of a harness, and never twice."""

import contextlib
import datetime
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

from outlast.base.errors import OutlastError
from outlast.catalogue.versions import version_key
from outlast.probe.sandbox.workspace import scratch_folder
from tests.differential.comparison import Notebook
from tests.differential.history import UNEXPLAINED, kept_row, marks_of, read_history
from tests.probe.harnesses import installed, search_path
from tests.support import PROJECT

_FAILURES_TO_GIVE_UP = 3


def published(package):
    """The day of each stable release, in the order of their versions."""
    command = ["npm", "view", package.removeprefix("npm:"), "time", "--json"]
    listed = subprocess.run(command, env=os.environ | {"PATH": search_path()}, capture_output=True, check=True).stdout
    times = {version: time for version, time in json.loads(listed).items() if version.replace(".", "").isdigit()}
    return {version: datetime.date.fromisoformat(times[version][:10]) for version in sorted(times, key=version_key)}


@contextlib.contextmanager
def _borrowed(name):
    """The installation. A release that was not there is removed again: each takes some hundred megabytes."""
    folder = Path(os.environ["OUTLAST_TEST_HARNESSES"], name)
    was_there = folder.exists()
    try:
        done = subprocess.run([PROJECT / ".ci/install-harnesses", name], check=False, capture_output=True, text=True)
        if done.returncode:
            raise OutlastError(f"it could not be installed: {done.stderr.strip()}")
        with scratch_folder() as cache:
            yield installed(name, cache)
    finally:
        if not was_there:
            shutil.rmtree(folder, ignore_errors=True)


@attrs.frozen
class Observatory:
    """One harness's `cases`, by name. What was seen before comes from the `keep` folder or the committed history.

    What `failed` is not tried again until the next run.
    """

    harness: str
    cases: dict
    keep: Path
    failed: set = attrs.field(factory=set, init=False)
    _recalled: dict = attrs.field(factory=dict, init=False)

    def _notebook(self, version):
        return Notebook(self.keep / f"{self.harness}@{version}")

    def recalled(self, version):
        """The marks of each case that has been run on that release."""
        if version not in self._recalled:
            self._recalled[version] = self._read(version)
        return self._recalled[version]

    def _read(self, version):
        rows = {name: marks_of(case) for name, case in self.cases.items() if case.version == version}
        rows = {name: row for name, row in rows.items() if "????" not in row}
        rows |= {
            name: row.replace(UNEXPLAINED, "") for name, row in read_history(self.harness).get(version, {}).items()
        }
        kept = {name: kept_row(self._notebook(version), case) for name, case in self.cases.items()}
        return {name: row for name in self.cases if (row := kept[name] or rows.get(name))}

    def marks(self, version, names):
        """The marks of those of the cases that the release can run."""
        seen = self.recalled(version)
        if missing := [name for name in names if name not in seen and (version, name) not in self.failed]:
            try:
                with _borrowed(f"{self.harness}@{version}") as installation:
                    self._run(installation, version, missing)
            except (OutlastError, pytest.skip.Exception) as error:  # npm leaves out a program that it cannot get.
                print(f"{self.harness}@{version} was not measured: {error}", file=sys.stderr)
                missing = list(self.cases)
            seen = self.recalled(version)
            self.failed.update((version, name) for name in missing if name not in seen)
        return {name: seen[name] for name in names if name in seen}

    def _run(self, installation, version, names):
        for tried, name in enumerate(names, 1):
            try:
                self._notebook(version).observe(self.cases[name], installation)
                self._recalled.pop(version, None)
            except OutlastError as error:
                print(f"{self.harness}@{version} cannot run {name}: {error}", file=sys.stderr)
                if tried == _FAILURES_TO_GIVE_UP and not self.recalled(version):
                    raise OutlastError(f"its first {tried} cases failed") from error
