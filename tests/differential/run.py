"""Compares the evaluator with a real harness, on generated layouts or on the catalogue's cases.

examples: python -m tests.differential.run claude-code --first 0 --count 50 --keep /tmp/observed
          python -m tests.differential.run claude-code@2.1.214 --cases
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import pytest

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.writing import case_toml
from outlast.probe.replay import for_release, select_cases
from outlast.probe.sandbox.workspace import scratch_folder
from tests.differential.comparison import Notebook, disagreements, observed, shrunk, tally
from tests.differential.layouts import layout
from tests.probe.harnesses import installed
from tests.support import PROJECT

_SUMMARY = (
    "Of {counts[counted]} canaries that were sent or predicted to be, {agree} agree and {counts[always]} were in every "
    "request.\nOf {counts[all]} canaries in all, the catalogue makes no prediction for {counts[unknown]}.\n"
    "{counts[clean]} of {counts[layouts]} layouts have no disagreement."
)


def _arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness", help="ID or ID@VERSION, as installed under $OUTLAST_TEST_HARNESSES")
    parser.add_argument("--first", type=int, default=0, help="the number of the first layout")
    parser.add_argument("--count", type=int, default=25, help="how many layouts")
    parser.add_argument("--cases", nargs="*", metavar="NAME", help="run cases in place of layouts; by default all")
    parser.add_argument("--keep", type=Path, help="a folder for observations; those already in it are not run again")
    parser.add_argument("--shrink", action="store_true", help="print a minimal case for each layout that disagrees")
    return parser.parse_args()


def _questions(args, catalogue, installation):
    if args.cases is not None:
        return for_release(select_cases(catalogue, installation.harness, args.cases), installation.version)
    numbers = range(args.first, args.first + args.count)
    return (layout(installation.harness, installation.version, number) for number in numbers)


def _observation(args, question, installation):
    if not args.keep:
        return observed(question, installation)
    notebook = Notebook(args.keep / args.harness)
    if not notebook.has(question):
        notebook.observe(question, installation)
    return notebook.recalled(question)


def _compare(args, installation):
    catalogue = load_catalogue(PROJECT / "catalogue")
    counts = Counter()
    for question in _questions(args, catalogue, installation):
        try:
            case = _observation(args, question, installation)
        except OutlastError as error:
            print(f"{question.id} was not measured: {error}", file=sys.stderr)
            counts["failed"] += 1
            continue
        found = disagreements(catalogue, case)
        counts += tally(catalogue, case)
        for canary, said in found.items():
            print(f"{case.id}: {canary.path} byte {canary.offset}: predicted {said}, seen {canary.expected}")
        if found and args.shrink:
            print(case_toml(shrunk(catalogue, case, installation)))
    print(_SUMMARY.format(agree=counts["counted"] - counts["wrong"], counts=counts))
    return 2 if counts["failed"] else int(counts["wrong"] > 0)


def main():
    args = _arguments()
    try:
        with scratch_folder() as cache:
            return _compare(args, installed(args.harness, cache))
    except (OutlastError, pytest.skip.Exception) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
