"""List the sessions of every harness, most recently changed first.

example: outlast list --here --long
"""

import argparse
import os
import sys

from outlast.cli.output import add_report_options, emit, warn
from outlast.report.sessions import FORMATS
from outlast.transcripts.listing import list_sessions
from outlast.transcripts.reading import HARNESSES


def _at_least_zero(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not '{text}'")
    return min(int(text), sys.maxsize)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=_at_least_zero, default=20, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--harness", action="append", choices=HARNESSES, metavar="ID", help="only this one (repeatable): %(choices)s"
    )
    parser.add_argument("--here", action="store_true", help="only sessions that started in this project")
    parser.add_argument(
        "-l", "--long", dest="all", action="store_true", help="add each session's compactions, project and title"
    )
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    listing = list_sessions(list(dict.fromkeys(args.harness or HARNESSES)), args.limit, os.getcwd(), here=args.here)
    for problem in listing.problems:
        warn(problem)
    emit(FORMATS, listing, args)
    return 0
