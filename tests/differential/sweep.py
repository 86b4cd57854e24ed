"""Measures a harness's recent releases, about one a month, and bisects each change to neighbouring releases.

The oldest and the newest release run every case. Those between run the cases whose change the records do not explain,
and the few that change or send the most canaries. A change that one case has bisected is not bisected with others.
What it sees is added to releases/HARNESS.toml. Run it again to resume. It exits 1 if the records get a newly measured
canary wrong, and 2 if the newest release, or one that was named, could run no case.

examples: python -m tests.differential.sweep codex-cli --keep /tmp/observed
          python -m tests.differential.sweep claude-code --keep /tmp/observed --releases 2.1.214 2.1.358 --cases skills
"""

import argparse
import datetime
import functools
import itertools
import sys
from pathlib import Path

from outlast.catalogue.cases import expand
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import version_key
from outlast.probe.replay import for_release, select_cases
from tests.differential.comparison import ROOT
from tests.differential.history import judged, unexplained, update_history
from tests.differential.observatory import Observatory, published
from tests.support import PROJECT


def changes(releases, known, answers, is_settled=lambda *_: False):
    """Each (older, newer, question) for neighbours that answer differently. A change that is undone may be missed.

    `known(release)` has the answers so far, by question. `answers(release, questions)` asks, and leaves out the
    questions that the release cannot answer. Each round asks a release once, because it may have to be installed.
    A difference that `is_settled(older, newer, question)` is not narrowed down.
    """
    asked = set()
    while True:
        found, wanted = [], {}
        for older, newer, question in _differences({release: known(release) for release in releases}):
            between = releases[releases.index(older) + 1 : releases.index(newer)]
            between = [release for release in between if (release, question) not in asked]
            if not between:
                found.append((older, newer, question))
            elif not is_settled(older, newer, question):
                wanted.setdefault(between[len(between) // 2], []).append(question)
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


def worth_asking(oldest, newest, broad, is_explained=lambda _: False):
    """The cases for the releases between two: the `broad` that tell most, and those with an unexplained change."""

    def telling(name):
        now, then = newest[name].split(), oldest.get(name, newest[name]).split()
        return sum(old != new for old, new in zip(then, now, strict=True)), sum("Y" in marks for marks in now)

    return [
        name
        for place, name in enumerate(sorted(newest, key=telling, reverse=True))
        if place < broad or name not in oldest or (oldest[name] != newest[name] and not is_explained(name))
    ]


def eras_are_bisected(starts, releases, known):
    """Whether each era's start lies between two neighbours in `releases` that a case tells apart."""
    located = [
        (version_key(older), version_key(newer))
        for older, newer, _ in _differences({release: known(release) for release in releases})
        if releases.index(newer) == releases.index(older) + 1
    ]
    first, last = version_key(releases[0]), version_key(releases[-1])
    within = (start for start in map(version_key, starts) if first < start <= last)
    return all(any(older < start <= newer for older, newer in located) for start in within)


def _explainer(catalogue, observatory):
    """Tells whether the records predict what two releases did with a case."""

    @functools.cache
    def is_explained(older, newer, name):
        rows = {version: {name: observatory.recalled(version)[name]} for version in (older, newer)}
        return not unexplained(judged(catalogue, observatory.cases, rows))

    return is_explained


def _measure(observatory, wanted, broad, is_explained):
    """Returns the releases that could run no case."""
    oldest, newest = (observatory.marks(version, observatory.cases) for version in (wanted[0], wanted[-1]))
    for version in wanted[1:-1] if oldest and newest else ():
        is_known = functools.partial(is_explained, wanted[0], wanted[-1])
        observatory.marks(version, worth_asking(oldest, newest, broad, is_known))
    return {version for version, _ in observatory.failed if not observatory.recalled(version)}


def _print_changes(observatory, releases, starts, is_explained):
    def is_settled(older, newer, name):
        span = releases[releases.index(older) : releases.index(newer) + 1]
        return is_explained(older, newer, name) and eras_are_bisected(starts, span, observatory.recalled)

    for older, newer, name in changes(releases, observatory.recalled, observatory.marks, is_settled):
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
    is_explained = _explainer(catalogue, observatory)
    starts = {era.since for record in release.records for era in record.eras[1:]}
    try:
        while True:  # Another release of its month takes the place of one that cannot run.
            wanted = named or monthly(days, since, history)
            unusable = _measure(observatory, wanted, args.broad, is_explained).intersection(wanted)
            if named or not unusable or newest in unusable:
                break
            days = {version: day for version, day in days.items() if version not in unusable}
        first, last = version_key(wanted[0]), version_key(wanted[-1])
        span = [version for version in days if first <= version_key(version) <= last]
        _print_changes(observatory, span, starts, is_explained)
    finally:
        news = unexplained(update_history(catalogue, args.harness, args.keep)) - unexplained(history)
    for version, name in sorted(news):
        print(f"{args.harness}@{version}: the records do not predict the case {name}")
    return 2 if unusable else int(bool(news))


if __name__ == "__main__":
    sys.exit(main())
