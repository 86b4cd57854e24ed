"""Write a session's handoff from the JSON that a SessionEnd hook gets on stdin.

Like any hook it exits 0, prints nothing on stdout, and says on stderr what it wrote.

example: outlast hook --session-end --format markdown --out handoffs/ < event.json
"""

import argparse

from outlast.base.errors import OutlastError
from outlast.hooks.run import actions, entry
from outlast.hooks.run.call import HookCall


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session-end", action="store_true", help="required")
    parser.add_argument("--format", choices=("json", "markdown"), default="json", help="default: json")
    parser.add_argument("--out", metavar="PATH", help="a file or a folder; default: $SESSION_HANDOVER_SESSIONEND_DIR")


def run(args: argparse.Namespace) -> int:
    if not args.session_end:
        raise OutlastError("outlast hook: give --session-end.")
    call = HookCall("sessionend", "claude-code", [])
    entry.run(call, lambda call: actions.write_handoff(call, markdown=args.format == "markdown", out=args.out))
    return 0
