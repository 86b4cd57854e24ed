"""Show how each harness compacts: the trigger, the mechanism, what stays and goes,
and where to put what must last, with an evidence tag on each fact.

example: outlast compact-matrix --compare claude-code codex-cli
"""

import argparse

from outlast.base.locations import project_root
from outlast.base.wording import counted
from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue, harness_name
from outlast.cli.output import add_report_options, emit
from outlast.report.compact_matrix.model import compaction_matrix
from outlast.report.compact_matrix.render import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add_harness(parser)
    parser.add_argument(
        "--compare", nargs=2, type=harness_name, metavar=("A", "B"), help="two harnesses or releases, topic by topic"
    )
    add_report_options(parser, FORMATS, out=True, file_format="markdown")
    add_catalogue(parser)


def run(args: argparse.Namespace) -> int:
    catalogue, names = choose_catalogue(args.catalogue, project_root()).select(args.compare or args.harness)
    matrix = compaction_matrix(catalogue, [catalogue.release(name) for name in names], compare=bool(args.compare))
    emit(FORMATS, matrix, args, detail=counted(len(names), "harness", "harnesses"))
    return 0
