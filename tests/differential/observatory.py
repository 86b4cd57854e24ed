"""Runs cases on any published npm release of a harness, and never twice."""

import contextlib
import datetime
import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.cases import expand
from outlast.catalogue.versions import version_key
from tests.differential.comparison import ROOT, Notebook
from tests.differential.history import as_seen, read_history
from tests.probe.harnesses import installed, search_path
from tests.support import PROJECT


def published(package):
    """The day of each stable release, in the order of their versions."""
    command = ["npm", "view", package.removeprefix("npm:"), "time", "--json"]
    listed = subprocess.run(command, env=os.environ | {"PATH": search_path()}, capture_output=True, check=True).stdout
    times = {version: time for version, time in json.loads(listed).items() if version.replace(".", "").isdigit()}
    return {version: datetime.date.fromisoformat(times[version][:10]) for version in sorted(times, key=version_key)}


@contextlib.contextmanager
def _borrowed(name):
    """A release that has to be installed is removed again: each takes some hundred megabytes."""
    folder = Path(os.environ["OUTLAST_TEST_HARNESSES"], name)
    was_there = folder.exists()
    try:
        subprocess.run([PROJECT / ".ci/install-harnesses", name], check=True, capture_output=True)
        yield
    finally:
        if not was_there:
            shutil.rmtree(folder, ignore_errors=True)


@attrs.frozen
class Observatory:
    """One harness's `cases`, by name. What was seen before comes from the `keep` folder or the committed history."""

    harness: str
    cases: dict
    keep: Path

    def _recalled(self, version, names):
        notebook, rows = self._notebook(version), read_history(self.harness).get(version, {})
        seen = {name: self.cases[name] for name in names if self.cases[name].version == version}
        seen = {name: case for name, case in seen.items() if "{{????}}" not in "".join(case.files.values())}
        seen |= {name: as_seen(self.cases[name], version, rows[name]) for name in names if name in rows}
        return seen | {name: notebook.recalled(self.cases[name]) for name in names if notebook.has(self.cases[name])}

    def _notebook(self, version):
        return Notebook(self.keep / f"{self.harness}@{version}")

    def canaries(self, version, names):
        """Each case's canaries as that release marked them, or None if it cannot run one of them."""
        release, seen = f"{self.harness}@{version}", self._recalled(version, names)
        missing = [name for name in names if name not in seen]
        try:
            with _borrowed(release) if missing else contextlib.nullcontext():
                for name in missing:
                    seen[name] = self._notebook(version).observed(
                        self.cases[name], functools.partial(installed, release)
                    )
        except (OutlastError, subprocess.CalledProcessError) as error:
            print(f"{release} was not measured: {error}", file=sys.stderr)
            return None
        return {name: expand(seen[name], ROOT).canaries for name in names}
