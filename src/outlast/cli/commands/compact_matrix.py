"""Show how each harness compacts: the trigger, the mechanism, what stays and goes,
and where to put what must last, with an evidence tag on each fact.

example: outlast compact-matrix --compare claude-code codex-cli
"""

import argparse

from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue
from outlast.cli.output import add_report_options, emit
from outlast.project.snapshot import take_snapshot
from outlast.report.compact_matrix.model import compaction_matrix
from outlast.report.compact_matrix.render import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_harness(parser)
    parser.add_argument("--compare", nargs=2, metavar=("A", "B"), help="two harnesses or releases, topic by topic")
    add_report_options(parser, FORMATS, out=True, file_format="markdown")
    add_catalogue(parser)


def run(args: argparse.Namespace) -> int:
    choice = choose_catalogue(args.catalogue, take_snapshot().root)
    releases = [choice.catalogue.release(name) for name in choice.harnesses(args.compare or args.harness)]
    matrix = compaction_matrix(choice.catalogue, releases, compare=bool(args.compare))
    emit(FORMATS, matrix, args, detail=f"{len(releases)} harness{'es' * (len(releases) != 1)}")
    return 0
