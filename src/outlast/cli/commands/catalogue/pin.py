"""`outlast catalogue pin`."""

import argparse

from outlast.catalogue.pinning.pin import PinRequest, pin
from outlast.cli.options.catalogues import add_catalogue, harness_name
from outlast.cli.output import add_report_options, emit
from outlast.project.snapshot import take_snapshot
from outlast.report.catalogue.pin import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", default=".", metavar="DIR", help="a folder of the project (default: here)")
    parser.add_argument(
        "--harness",
        action="append",
        default=[],
        type=harness_name,
        metavar="ID[@VERSION]",
        help="pin this release; ID@installed is your own copy's (repeatable)",
    )
    parser.add_argument("--latest", action="store_true", help="move every harness to the catalogue's release")
    parser.add_argument(
        "--vendor",
        action=argparse.BooleanOptionalAction,
        help="keep a whole copy of the catalogue in .outlast/ (default: as before, or if it is not released)",
    )
    add_catalogue(parser)
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    """Write outlast.lock, which holds predictions steady.

    It pins this outlast's catalogue and each harness's release. Run again, it
    moves to this outlast's catalogue and keeps the releases. With --harness,
    the pinned catalogue stays. `outlast catalogue diff` previews the change.

    example: outlast catalogue pin --harness claude-code@installed
    """
    root = take_snapshot(args.dir).root
    emit(FORMATS, pin(root, PinRequest(args.catalogue, args.harness, args.latest, args.vendor)), args)
    return 0
