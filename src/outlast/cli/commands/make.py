"""Write a handover from which another session, in any harness, can carry on.

example: outlast make --to codex-cli --out HANDOVER.md
"""

import argparse

from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from outlast.cli.output import add_format, deliver, warn


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser)
    parser.add_argument("--to", metavar="HARNESS", help="add the instructions that this harness will not load here")
    parser.add_argument("--out", metavar="FILE", help="write the handover here instead of printing it")
    add_format(parser, "markdown", "json")


def run(args: argparse.Namespace) -> int:
    from outlast.carry.handover.page import read_handover
    from outlast.report.handover import as_json, as_markdown

    transcript = chosen_transcript(args)
    if args.to is None:
        handover, gap = read_handover(transcript), None
    else:
        from outlast.carry.handover.missing_instructions import instruction_gap, receiver

        target = receiver(args.to)
        handover = read_handover(transcript)
        gap = instruction_gap(handover.digest, target)
    for caveat in handover.digest.caveats:
        warn(caveat)
    report = as_json(handover, gap) if args.format == "json" else as_markdown(handover, gap)
    deliver(report, args.out, f"{handover.tool} / {handover.digest.session.id}", mode=0o600)
    return 0
