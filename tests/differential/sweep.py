"""Measures a harness's recent releases, about one a month, and bisects each change to neighbouring releases.

The oldest and the newest release run every case. Those between run the cases on which these two differ, and the few
that send the most canaries. What it sees is added to releases/HARNESS.toml. Run it again to resume. It exits 1 if the
records get a newly measured canary wrong, and 2 if the newest release, or one that was named, could run no case.

examples: python -m tests.differential.sweep codex-cli --keep /tmp/observed
          python -m tests.differential.sweep claude-code --keep /tmp/observed --releases 2.1.214 2.1.358 --cases skills
"""

import argparse
import datetime
import itertools
import sys
from pathlib import Path

from outlast.catalogue.cases import expand
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import version_key
from outlast.probe.replay import for_release, select_cases
from tests.differential.comparison import ROOT
from tests.differential.history import unexplained, update_history
from tests.differential.observatory import Observatory, published
from tests.support import PROJECT


def changes(releases, known, answers):
    """Each (older, newer, question) for neighbours that answer differently. A change that is undone may be missed.

    `known(release)` has the answers so far, by question. `answers(release, questions)` asks, and leaves out the
    questions that the release cannot answer. Each round asks a release once, because it may have to be installed.
    """
    asked = set()
    while True:
        found, wanted = [], {}
        for older, newer, question in _differences({release: known(release) for release in releases}):
            between = releases[releases.index(older) + 1 : releases.index(newer)]
            if between := [release for release in between if (release, question) not in asked]:
                wanted.setdefault(between[len(between) // 2], []).append(question)
            else:
                found.append((older, newer, question))
        if not wanted:
            return sorted(found, key=lambda change: releases.index(change[1]))
        for release, questions in wanted.items():
            answers(release, questions)
            asked.update((release, question) for question in questions)


def _differences(table):
    for question in sorted({question for row in table.values() for question in row}):
        for older, newer in itertools.pairwise(release for release in table if question in table[release]):
            if table[older][question] != table[newer][question]:
                yield older, newer, question


def monthly(days, since, measured=()):
    """One release for each month since that day, a `measured` one where there is one, and the newest."""
    months = {}
    for version, day in days.items():
        if day >= since:
            months.setdefault((day.year, day.month), []).append(version)
    chosen = {next((each for each in versions if each in measured), versions[0]) for versions in months.values()}
    return sorted({*chosen, *list(days)[-1:]}, key=version_key)


def worth_asking(oldest, newest, broad):
    """The cases for the releases between two: those that differ, and the `broad` that send the most canaries."""
    by_breadth = sorted(newest, key=lambda name: -sum("Y" in marks for marks in newest[name].split()))
    return [name for place, name in enumerate(by_breadth) if place < broad or oldest.get(name) != newest[name]]


def _measure(observatory, wanted, broad):
    """Returns the releases that could run no case."""
    oldest, newest = (observatory.marks(version, observatory.cases) for version in (wanted[0], wanted[-1]))
    for version in wanted[1:-1] if oldest and newest else ():
        observatory.marks(version, worth_asking(oldest, newest, broad))
    return {version for version, _ in observatory.failed if not observatory.recalled(version)}


def _print_changes(observatory, releases):
    for older, newer, name in changes(releases, observatory.recalled, observatory.marks):
        before, after = (observatory.recalled(version)[name].split() for version in (older, newer))
        for canary, old, new in zip(expand(observatory.cases[name], ROOT).canaries, before, after, strict=True):
            if old != new:
                print(f"{older} to {newer}: {name}: {canary.path}: {old} to {new}")


def _arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for observations")
    parser.add_argument("--days", type=int, default=183, help="how far to go back; default: %(default)s")
    parser.add_argument("--releases", nargs="+", default=[], metavar="VERSION", help="these, in place of one a month")
    parser.add_argument("--skip", nargs="+", default=[], metavar="VERSION", help="never run these: hold them out")
    parser.add_argument("--cases", nargs="+", default=[], metavar="CASE", help="names or TOML files; default: all")
    parser.add_argument("--broad", type=int, default=3, help="how many cases every release runs; default: %(default)s")
    return parser.parse_args()


def main():
    args = _arguments()
    catalogue = load_catalogue(PROJECT / "catalogue")
    release = catalogue.release(args.harness)
    cases = for_release(select_cases(catalogue, args.harness, args.cases), release.version)
    observatory = Observatory(args.harness, {case.id.partition("/")[2]: case for case in cases}, args.keep)
    history = update_history(catalogue, args.harness)
    days = {version: day for version, day in published(release.harness.package).items() if version not in args.skip}
    since = datetime.date.today() - datetime.timedelta(args.days)
    named, newest = sorted(args.releases, key=version_key), list(days)[-1]
    try:
        while True:  # Another release of its month takes the place of one that cannot run.
            wanted = named or monthly(days, since, history)
            unusable = _measure(observatory, wanted, args.broad).intersection(wanted)
            if named or not unusable or newest in unusable:
                break
            days = {version: day for version, day in days.items() if version not in unusable}
        first, last = version_key(wanted[0]), version_key(wanted[-1])
        _print_changes(observatory, [version for version in days if first <= version_key(version) <= last])
    finally:
        news = unexplained(update_history(catalogue, args.harness, args.keep)) - unexplained(history)
    for version, name in sorted(news):
        print(f"{args.harness}@{version}: the records do not predict the case {name}")
    return 2 if unusable else int(bool(news))


if __name__ == "__main__":
    sys.exit(main())
