"""Show how each harness compacts: the trigger, the mechanism, what stays and goes,
and where to put what must last, with an evidence tag on each fact.

example: outlast compact-matrix --compare claude-code codex-cli
"""

import argparse

from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue
from outlast.cli.output import deliver
from outlast.project.snapshot import take_snapshot
from outlast.report.common.terminal import Terminal
from outlast.report.compact_matrix import html as compact_matrix_html
from outlast.report.compact_matrix import text as compact_matrix

_FORMATS = ("text", "markdown", "html", "json")


def configure(parser: argparse.ArgumentParser) -> None:
    add_harness(parser)
    parser.add_argument("--compare", nargs=2, metavar=("A", "B"), help="two harnesses or releases, topic by topic")
    parser.add_argument("--out", metavar="FILE", help="write the report to a file")
    parser.add_argument("--format", choices=_FORMATS, help="default: text; markdown with --out")
    add_catalogue(parser)


def run(args: argparse.Namespace) -> int:
    choice = choose_catalogue(args.catalogue, take_snapshot().root)
    catalogue, compare = choice.catalogue, bool(args.compare)
    releases = [catalogue.release(name) for name in choice.harnesses(args.compare or args.harness)]
    chosen = args.format or ("markdown" if args.out else "text")
    if chosen == "json":
        report = compact_matrix.render_json(catalogue, releases)
    elif chosen == "html":
        report = compact_matrix_html.render(catalogue, releases)
    elif chosen == "markdown":
        report = compact_matrix.render_markdown(catalogue, releases, compare=compare)
    else:
        terminal = Terminal() if args.out else Terminal.detect()
        report = compact_matrix.render_text(catalogue, releases, terminal, compare=compare)
    deliver(report, args.out, f"{len(releases)} harness{'es' * (len(releases) != 1)}")
    return 0
