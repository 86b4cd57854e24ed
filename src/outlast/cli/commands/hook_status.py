"""Show the hooks that are installed for you and for this project, whether each can run, and what it last did.

example: outlast hook-status
"""

import argparse

from outlast.cli.output import add_report_options, emit
from outlast.hooks.install.status import hook_status
from outlast.report.hook_status import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--harness", action="append", metavar="ID", help="repeatable; default: all")
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    emit(FORMATS, hook_status(args.harness), args)
    return 0
