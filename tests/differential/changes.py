"""Finds each release in which a harness changed what some cases show, by bisection over its npm releases.

example: python -m tests.differential.changes claude-code 2.1.214 2.1.358 agents-md-only skills --keep /tmp/observed
"""

import argparse
import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from outlast.base.errors import OutlastError
from outlast.catalogue.cases import expand
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import version_key
from outlast.probe.replay import select_cases
from tests.differential.comparison import ROOT, Notebook
from tests.probe.harnesses import installed, search_path
from tests.support import PROJECT


def changes(releases, questions, answers):
    """Yields (older, newer, questions) for neighbours that answer differently. A change that is undone may be missed.

    `answers(release, questions)` gives a table by question, or None for a release that cannot be measured.
    """
    oldest, newest = answers(releases[0], questions), answers(releases[-1], questions)
    differing = [question for question in questions if oldest[question] != newest[question]]
    releases = list(releases)
    while differing and len(releases) > 2:
        middle = len(releases) // 2
        if answers(releases[middle], differing) is not None:
            yield from changes(releases[: middle + 1], differing, answers)
            yield from changes(releases[middle:], differing, answers)
            return
        del releases[middle]
    if differing:
        yield releases[0], releases[-1], differing


def _published(package, oldest, newest):
    command = ["npm", "view", package.removeprefix("npm:"), "versions", "--json"]
    listed = subprocess.run(command, env=os.environ | {"PATH": search_path()}, capture_output=True, check=True).stdout
    stable = sorted((version for version in json.loads(listed) if "-" not in version), key=version_key)
    return [oldest, *(v for v in stable if version_key(oldest) < version_key(v) < version_key(newest)), newest]


def _canaries(args, cases, version, names):
    """A release that has to be installed is removed again: each takes some hundred megabytes."""
    name = f"{args.harness}@{version}"
    notebook, folder = Notebook(args.keep / name), Path(os.environ["OUTLAST_TEST_HARNESSES"], name)
    borrowed = not folder.exists() and not all(notebook.has(cases[each]) for each in names)
    try:
        if borrowed:
            subprocess.run([PROJECT / ".ci/install-harnesses", name], check=True, capture_output=True)
        seen = {each: notebook.observed(cases[each], functools.partial(installed, name)) for each in names}
    except (OutlastError, subprocess.CalledProcessError) as error:
        print(f"{name} was not measured: {error}", file=sys.stderr)
        if version in (args.oldest, args.newest):
            raise SystemExit(2) from error
        return None
    finally:
        if borrowed:
            shutil.rmtree(folder, ignore_errors=True)
    return {each: expand(case, ROOT).canaries for each, case in seen.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("harness", "oldest", "newest"):
        parser.add_argument(name)
    parser.add_argument("cases", nargs="+", metavar="CASE", help="a case of the catalogue, or a TOML file")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for observations")
    args = parser.parse_args()
    catalogue = load_catalogue(PROJECT / "catalogue")
    cases = {case.id: case for case in select_cases(catalogue, args.harness, args.cases)}
    releases = _published(catalogue.release(args.harness).harness.package, args.oldest, args.newest)
    answers = functools.partial(_canaries, args, cases)
    for older, newer, names in changes(releases, list(cases), answers):
        before, after = answers(older, names), answers(newer, names)
        for name in names:
            for old, new in zip(before[name], after[name], strict=True):
                if old != new:
                    print(f"{older} to {newer}: {name}: {old.path}: {old.expected} to {new.expected}", flush=True)


if __name__ == "__main__":
    main()
