"""Compares the evaluator with a real harness on generated layouts.

example: python -m tests.differential.run claude-code --first 0 --count 50 --keep /tmp/observed
"""

import argparse
import sys
from pathlib import Path

import attrs
import pytest

from outlast.catalogue.cases import Case, expand
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.source import read_table
from outlast.catalogue.structure import structure
from outlast.catalogue.writing import case_toml
from outlast.errors import OutlastError
from outlast.files import write_atomic
from outlast.probe.workspace import scratch_folder
from tests.differential.comparison import ROOT, disagreements, observed, shrunk
from tests.differential.layouts import layout
from tests.probe.harnesses import installed
from tests.support import PROJECT


def _arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness", help="ID or ID@VERSION, as installed under $OUTLAST_TEST_HARNESSES")
    parser.add_argument("--first", type=int, default=0, help="the number of the first layout")
    parser.add_argument("--count", type=int, default=25, help="how many layouts")
    parser.add_argument("--keep", type=Path, help="a folder for observations; those already in it are not run again")
    parser.add_argument("--shrink", action="store_true", help="print a minimal case for each layout that disagrees")
    return parser.parse_args()


def _observation(args, number, installation):
    file = args.keep and args.keep / args.harness / f"{number}.toml"
    if file and file.exists():
        return structure(read_table(str(file)), Case)
    case = observed(layout(installation.harness, installation.version, number), installation)
    if file:
        write_atomic(file, case_toml(case))
    return case


def _compare(args, installation):
    catalogue = load_catalogue(PROJECT / "catalogue")
    canaries, wrong, failed = [], [], 0
    for number in range(args.first, args.first + args.count):
        try:
            case = _observation(args, number, installation)
        except OutlastError as error:
            print(f"layout {number} was not measured: {error}", file=sys.stderr)
            failed += 1
            continue
        found = disagreements(catalogue, case)
        canaries.append(len(expand(case, ROOT).canaries))
        wrong.append(len(found))
        for canary, said in found.items():
            print(f"layout {number}: {canary.path} byte {canary.offset}: predicted {said}, seen {canary.expected}")
        if found and args.shrink:
            print(case_toml(shrunk(catalogue, case, installation)))
    print(
        f"{sum(canaries) - sum(wrong)} of {sum(canaries)} canaries and {wrong.count(0)} of {len(wrong)} layouts agree"
    )
    return 2 if failed else int(any(wrong))


def main():
    args = _arguments()
    try:
        installation = installed(args.harness)
    except (OutlastError, pytest.skip.Exception) as error:
        print(error, file=sys.stderr)
        return 2
    with scratch_folder() as cache:
        return _compare(args, attrs.evolve(installation, cache=cache))


if __name__ == "__main__":
    sys.exit(main())
