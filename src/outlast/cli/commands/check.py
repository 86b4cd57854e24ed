"""Gate a repository's instructions: exit 1 if any finding is an error.

Looks from the root and from every folder that has instructions, with the project
trusted and nothing from your home. outlast.toml names the team's harnesses, what
must survive a compaction, and which findings to ignore.

example: outlast check --since origin/main --format github
"""

import argparse
import os

from outlast.cli.options.catalogues import choose_catalogue
from outlast.cli.options.check_settings import add_repository
from outlast.cli.output import add_report_options, emit
from outlast.findings.gate import run_check
from outlast.findings.opening import open_repository
from outlast.report.check.formats import FORMATS
from outlast.report.common.terminal import Progress


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--since", metavar="GIT_REF", help="report only what is worse than it was there")
    parser.add_argument("--fail-on", choices=("error", "warning"), default="error", help="exit 1 for this or worse")
    parser.add_argument(
        "--tracked", action="store_true", help="leave out files that git does not track, as under pre-commit"
    )
    add_report_options(parser, FORMATS, out=True)
    parser.add_argument("--all", action="store_true", help="list every finding, notes too")


def run(args: argparse.Namespace) -> int:
    snapshot = open_repository(args.dir, tracked_only=args.tracked or os.environ.get("PRE_COMMIT") == "1")
    choice = choose_catalogue(args.catalogue, snapshot.root)
    with Progress() as progress:
        checked = run_check(
            choice, snapshot, harnesses=args.harness, since=args.since, assumed=tuple(args.assume), progress=progress
        )
    emit(FORMATS, checked, args)
    return 1 if checked.fails(args.fail_on) else 0
