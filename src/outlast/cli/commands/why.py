"""Follow one passage through each harness: whether it arrives and stays, by which
route, under which record, and on what evidence.

example: outlast why "never push to main"
example: outlast why db/AGENTS.md:12 --harness codex-cli
"""

import argparse

from outlast.base.errors import OutlastError
from outlast.cli.options.scenarios import add_scenario, find_file, open_project, survey_for
from outlast.cli.output import add_report_options, emit
from outlast.predict.locate import Explanation, passage_at, passages_saying
from outlast.report.why import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("passage", metavar="TEXT|FILE[:LINE]", help="some words of an instruction, or where it is")
    add_scenario(parser)
    add_report_options(parser, FORMATS)
    parser.add_argument("--all", action="store_true", help="follow every match, with all the evidence")


def run(args: argparse.Namespace) -> int:
    if not args.passage.strip():
        raise OutlastError("Give some words of an instruction, or a file.")
    snapshot, start = open_project(args)
    name, _, number = args.passage.rpartition(":")
    has_line = bool(name) and number.isdecimal() and len(number) < 10
    path = find_file(snapshot, start, name if has_line else args.passage)
    survey = survey_for(args, snapshot, start, also=[path] if path else [])
    if path:
        passages = [passage_at(snapshot, snapshot.file_at(path) or path, int(number) if has_line else None)]
    elif not (passages := passages_saying(survey, args.passage)):
        unread = {
            f"\nNot searched: {snapshot.display(span.file)} {span.reason}."
            for prediction in survey.predictions
            for span in prediction.spans
            if span.cause == "unreadable"
        }
        nowhere = f"'{args.passage}' is not a file, and no instruction file under {snapshot.root} says it."
        raise OutlastError(nowhere + "".join(sorted(unread)))
    emit(FORMATS, Explanation(survey, passages), args)
    return 0
