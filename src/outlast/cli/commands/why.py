"""Follow one passage through each harness: whether it arrives and stays, by which
route, under which record, and on what evidence.

example: outlast why "never push to main"
example: outlast why db/AGENTS.md:12 --harness codex-cli
"""

import argparse

from outlast.cli.options.scenarios import add_scenario, open_session
from outlast.cli.output import add_report_options, emit
from outlast.findings.explanation import explain
from outlast.report.why import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("passage", metavar="TEXT|FILE[:LINE]", help="some words of an instruction, or where it is")
    add_scenario(parser)
    add_report_options(parser, FORMATS)
    parser.add_argument("--all", action="store_true", help="follow every match in every harness, with all the evidence")


def run(args: argparse.Namespace) -> int:
    with open_session(args) as session:
        explanation = explain(*session, args.passage)
    emit(FORMATS, explanation, args)
    return 0
