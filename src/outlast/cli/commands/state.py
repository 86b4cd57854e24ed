"""Create the state file, or add to it what a session has established. Nothing that you wrote is changed.

Its six headings are goal, constraints, decisions and reasons, tried and rejected, unverified hypotheses
and exact references. A line that you delete is not added again.

example: outlast state --dry-run
"""

import argparse
import os

from outlast.carry.digest.digest import read_digest
from outlast.carry.state.file import PATH_VARIABLE, TITLES, state_path
from outlast.carry.state.review import check_state, refresh_state
from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from outlast.cli.output import add_report_options, emit, warn
from outlast.report.state import FORMATS
from outlast.transcripts.choosing import NoSession


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser)
    parser.add_argument(
        "--state", metavar="FILE", help="the state file (default: $OUTLAST_STATE, else the project's STATE.md)"
    )
    parser.add_argument("--language", choices=list(TITLES), help="of new headings (default: the file's, else en)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="show what would be added, and write nothing")
    mode.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the file is stale")
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    path = os.path.realpath(args.state) if args.state else state_path(os.getcwd())
    try:
        digest = read_digest(chosen_transcript(args))
    except NoSession:
        if args.session or args.last:
            raise
        warn("this project has no session yet")
        digest = None
    if args.check:
        review = check_state(path, digest)
    else:
        named = bool(args.state or os.environ.get(PATH_VARIABLE))
        review = refresh_state(path, digest, language=args.language, adopt=named, dry_run=args.dry_run)
    emit(FORMATS, review, args)
    return int(args.check and bool(review.warnings))
