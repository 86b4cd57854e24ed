"""`outlast catalogue pin`."""

import argparse

from outlast.catalogue.pinning.pin import pin
from outlast.cli.options.catalogues import add_catalogue
from outlast.cli.output import add_report_options, emit
from outlast.project.snapshot import take_snapshot
from outlast.report.catalogue.pin import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", default=".", metavar="DIR", help="a folder of the project (default: here)")
    parser.add_argument(
        "--harness", action="append", default=[], metavar="ID[@VERSION]", help="pin this release (repeatable)"
    )
    parser.add_argument("--latest", action="store_true", help="move every harness to the catalogue's release")
    parser.add_argument(
        "--vendor",
        action=argparse.BooleanOptionalAction,
        help="keep a copy of the catalogue in .outlast/, for later releases of outlast (default: as before)",
    )
    add_catalogue(parser)
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    """Write outlast.lock, which holds predictions steady.

    It pins this outlast's catalogue and each harness's release. Run again, it
    moves to this outlast's catalogue and keeps the releases. With --harness, a
    vendored catalogue stays as it is.

    example: outlast catalogue pin --vendor --harness claude-code@2.1.214
    """
    root = take_snapshot(args.dir).root
    emit(FORMATS, pin(root, args.catalogue, args.harness, vendored=args.vendor, latest=args.latest), args)
    return 0
