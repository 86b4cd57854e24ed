"""Say whether this is a good moment to compact, what to save first, and what to tell the summariser.

example: outlast ready
"""

import argparse
import os

from outlast.carry.digest.digest import read_digest
from outlast.carry.digest.uncommitted import read_worktree
from outlast.carry.handover.missing_instructions import what_lasts
from outlast.carry.ready.readiness import assess
from outlast.carry.state.file import find_state, read_state
from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from outlast.cli.output import add_report_options, emit
from outlast.hooks.install.status import restores
from outlast.report.readiness import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser)
    parser.add_argument(
        "--state", metavar="FILE", help="the state file (default: $OUTLAST_STATE, else the project's STATE.md)"
    )
    parser.add_argument("--all", action="store_true", help="list every item in full")
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    digest = read_digest(chosen_transcript(args))
    folder = digest.folder or os.getcwd()
    state = read_state(os.path.realpath(args.state)) if args.state else find_state(folder)
    worktree = read_worktree(digest.session.cwd)
    emit(
        FORMATS,
        assess(
            digest, state, worktree, what_lasts(digest, folder), restore_hook=restores(digest.session.harness, folder)
        ),
        args,
    )
    return 0
