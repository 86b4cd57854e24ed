"""Write a handover from which another session, in any harness, can carry on.

example: outlast make --to codex-cli --out HANDOVER.md
"""

import argparse

import attrs

from outlast.carry.handover.page import read_handover
from outlast.cli.options.sessions import add_session_arguments, chosen_transcript
from outlast.cli.output import add_report_options, emit, warn
from outlast.report.handover import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_session_arguments(parser)
    parser.add_argument("--to", metavar="HARNESS", help="add the instructions that this harness will not load here")
    add_report_options(parser, FORMATS, out=True)


def run(args: argparse.Namespace) -> int:
    handover = read_handover(chosen_transcript(args))
    if args.to is not None:
        from outlast.carry.handover.missing_instructions import instruction_gap  # It brings in the evaluator.

        handover = attrs.evolve(handover, gap=instruction_gap(handover.digest, args.to))
    for caveat in handover.digest.caveats:
        warn(caveat)
    emit(FORMATS, handover, args, detail=f"{handover.tool} / {handover.digest.session.id}", private=True)
    return 0
