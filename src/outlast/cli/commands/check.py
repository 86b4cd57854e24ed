"""Gate a repository's instructions: exit 1 if any finding is an error.

Looks from the root and from every folder that has instructions, with the project
trusted and nothing from your home. outlast.toml names the team's harnesses, what
must survive a compaction, and which findings to ignore.

example: outlast check --since origin/main --format github
"""

import argparse

from outlast.cli.options.check_settings import add_repository, settings_for
from outlast.cli.output import add_report_options, emit
from outlast.findings.check import check
from outlast.findings.opening import open_repository
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.since import check_since
from outlast.report.check.formats import FORMATS
from outlast.report.common.terminal import Progress


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--since", metavar="GIT_REF", help="report only what is worse than it was there")
    add_report_options(parser, FORMATS, out=True)
    parser.add_argument("--all", action="store_true", help="list every finding, notes too")


def run(args: argparse.Namespace) -> int:
    snapshot = open_repository(args.dir)
    settings = settings_for(args, snapshot)
    with Progress() as progress:
        repository = RepositoryPredictions(settings, snapshot, progress)
        checked = check(repository) if args.since is None else check_since(repository, args.since)
    emit(FORMATS, checked, args)
    return 1 if checked.count("error") else 0
