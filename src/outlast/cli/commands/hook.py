"""Write a session's handoff from the JSON that a SessionEnd hook gets on stdin.

Like any hook it exits 0, prints nothing on stdout, and says on stderr what it wrote.

example: outlast hook --session-end --format markdown --out handoffs/ < event.json
"""

import argparse

from outlast.base.errors import OutlastError
from outlast.cli.output import add_format


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session-end", action="store_true", help="required")
    add_format(parser, "json", "markdown")
    parser.add_argument("--out", metavar="PATH", help="a file or a folder; default: $SESSION_HANDOVER_SESSIONEND_DIR")


def run(args: argparse.Namespace) -> int:
    if not args.session_end:
        raise OutlastError("outlast hook: give --session-end.")
    from outlast.hooks.run import actions, entry
    from outlast.hooks.run.call import HookCall

    markdown = args.format == "markdown"
    entry.run(
        HookCall("sessionend", "claude-code", []),
        lambda call: actions.write_handoff(call, markdown=markdown, out=args.out),
    )
    return 0
