"""Install a hook in each harness's settings, leaving the rest of them as they are.

  restore     puts your own words back after every compaction
  precompact  writes a handover file before every compaction
  sessionend  writes a short handoff file when a session ends

Without --harness, restore goes to each harness that has a folder in your home (or in the
project), and the other two go to Claude Code.

example: outlast hook-install restore --harness claude-code
"""

import argparse

from outlast.cli.output import add_report_options, emit
from outlast.hooks.install.installer import install
from outlast.hooks.run.call import HOOKS
from outlast.report.hook_changes import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_hook_arguments(parser)
    parser.add_argument(
        "--skill", action="store_true", help="with restore: add a skill that has the agent keep STATE.md"
    )


def add_hook_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hook", nargs="?", choices=HOOKS, default="precompact", help="default: %(default)s")
    parser.add_argument("--harness", action="append", metavar="ID", help="repeatable")
    parser.add_argument("--project", action="store_true", help="the repository's settings instead of your own")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and write nothing")
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    emit(FORMATS, install(args.hook, args.harness, project=args.project, dry_run=args.dry_run, skill=args.skill), args)
    return 0
