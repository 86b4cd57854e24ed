"""Measures a harness's recent releases, about one a month, and bisects each change to neighbouring releases.

What it sees is added to releases/HARNESS.toml. Run it again to resume. It exits 1 if the records get a newly measured
canary wrong, and 2 if a release could not be measured.

examples: python -m tests.differential.sweep codex-cli --keep /tmp/observed
          python -m tests.differential.sweep claude-code --keep /tmp/observed --releases 2.1.214 2.1.358 --cases skills
"""

import argparse
import datetime
import itertools
import sys
from pathlib import Path

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import version_key
from outlast.probe.replay import select_cases
from tests.differential.history import unexplained, update_history
from tests.differential.observatory import Observatory, published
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


def monthly(days, since, measured=()):
    """One release for each month since that day, a `measured` one where there is one, and the newest."""
    months = {}
    for version, day in days.items():
        if day >= since:
            months.setdefault((day.year, day.month), []).append(version)
    chosen = {next((each for each in versions if each in measured), versions[0]) for versions in months.values()}
    return sorted({*chosen, *list(days)[-1:]}, key=version_key)


def _print_changes(observatory, releases):
    for older, newer, names in changes(releases, list(observatory.cases), observatory.canaries):
        before, after = observatory.canaries(older, names), observatory.canaries(newer, names)
        for name in names:
            for old, new in zip(before[name], after[name], strict=True):
                if old != new:
                    print(f"{older} to {newer}: {name}: {old.path}: {old.expected} to {new.expected}", flush=True)


def _arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for observations")
    parser.add_argument("--days", type=int, default=183, help="how far to go back; default: %(default)s")
    parser.add_argument("--releases", nargs="+", metavar="VERSION", help="these, in place of one a month")
    parser.add_argument("--cases", nargs="+", default=[], metavar="CASE", help="names or TOML files; default: all")
    return parser.parse_args()


def main():
    args = _arguments()
    catalogue = load_catalogue(PROJECT / "catalogue")
    cases = {case.id.partition("/")[2]: case for case in select_cases(catalogue, args.harness, args.cases)}
    observatory = Observatory(args.harness, cases, args.keep)
    history = update_history(catalogue, args.harness)
    days = published(catalogue.release(args.harness).harness.package)
    wanted = args.releases or monthly(days, datetime.date.today() - datetime.timedelta(args.days), history)
    measured = [version for version in wanted if observatory.canaries(version, list(cases)) is not None]
    for older, newer in itertools.pairwise(measured):
        between = [version for version in days if version_key(older) < version_key(version) < version_key(newer)]
        _print_changes(observatory, [older, *between, newer])
    news = unexplained(update_history(catalogue, args.harness, args.keep)) - unexplained(history)
    for version, name in sorted(news):
        print(f"{args.harness}@{version}: the records do not predict the case {name}")
    return 2 if measured != wanted else int(bool(news))


if __name__ == "__main__":
    sys.exit(main())
