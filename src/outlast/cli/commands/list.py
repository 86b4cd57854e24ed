"""List the sessions of every harness, most recently changed first.

example: outlast list --here --limit 5
"""

import argparse
import os
import sys

from outlast.cli.output import add_format, warn


def _at_least_zero(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not '{text}'")
    return min(int(text), sys.maxsize)


def configure(parser: argparse.ArgumentParser) -> None:
    from outlast.transcripts.reading import HARNESSES

    parser.add_argument("--limit", type=_at_least_zero, default=20, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--harness", action="append", choices=HARNESSES, metavar="ID", help="only this one (repeatable): %(choices)s"
    )
    parser.add_argument("--here", action="store_true", help="only sessions that started in this project")
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    from outlast.report.sessions import sessions_json, sessions_text
    from outlast.transcripts.listing import list_sessions
    from outlast.transcripts.reading import HARNESSES

    listing = list_sessions(list(dict.fromkeys(args.harness or HARNESSES)), args.limit, os.getcwd(), here=args.here)
    for problem in listing.problems:
        warn(problem)
    sys.stdout.write(sessions_json(listing) if args.format == "json" else sessions_text(listing))
    return 0
