"""Show the changes that get the instructions to every chosen harness; --write makes them.

It adds imports and settings, corrects a rule's key, glob or suffix, unscopes a rule
that must survive, and raises a budget. A change is kept only if a new prediction shows
that it works and makes nothing worse. It never deletes or rewords instructions.

example: outlast fix --harness claude-code --harness gemini-cli --write
"""

import argparse
import contextlib

import attrs

from outlast.base.files import FolderLock
from outlast.cli.options.check_settings import add_repository, settings_for
from outlast.cli.output import add_report_options, emit
from outlast.findings.config import FILE_NAME
from outlast.findings.opening import open_repository
from outlast.findings.repository import RepositoryPredictions
from outlast.fix.pending import write_changes
from outlast.fix.plan import plan_fix
from outlast.report.common.terminal import Progress
from outlast.report.fix import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--write", action="store_true", help="make the changes")
    parser.add_argument("--narrow", action="store_true", help="also correct keys that make a rule load less often")
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    snapshot = open_repository(args.dir)
    lock = FolderLock(f"{snapshot.root}/.{FILE_NAME}") if args.write else contextlib.nullcontext()
    with lock, Progress() as progress:
        plan = plan_fix(RepositoryPredictions(settings_for(args, snapshot), snapshot, progress), narrow=args.narrow)
        if args.write:
            write_changes(list(plan.changes))
    emit(FORMATS, attrs.evolve(plan, is_written=args.write), args)
    return 0
