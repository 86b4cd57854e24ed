"""Show the hooks that are installed for you and for this project, whether each can run, and what it last did.

example: outlast hook-status
"""

import argparse

from outlast.cli.output import add_format


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--harness", action="append", metavar="ID", help="repeatable; default: all")
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    from outlast.hooks.install.status import hook_status
    from outlast.report.common.terminal import Terminal
    from outlast.report.hook_status import status_json, status_text

    status = hook_status(args.harness)
    print(status_json(status) if args.format == "json" else status_text(status, Terminal.detect()), end="")
    return 0
