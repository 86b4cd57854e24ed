"""`outlast catalogue pin`."""

import argparse
import os

from outlast.cli.options.catalogues import add_catalogue
from outlast.cli.output import add_format, deliver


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
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    """Write outlast.lock, which holds predictions steady.

    It pins this outlast's catalogue and each harness's release. Run again, it
    moves to this outlast's catalogue and keeps the releases. With --harness, a
    vendored catalogue stays as it is.

    example: outlast catalogue pin --vendor --harness claude-code@2.1.214
    """
    from outlast.base.files import FolderLock
    from outlast.catalogue.loading import load_catalogue
    from outlast.catalogue.pinning.choice import LOCK_FILE
    from outlast.catalogue.pinning.lock import folder_in_project, locked_catalogue, read_lock, refuse_newer_harnesses
    from outlast.catalogue.pinning.pin import pin
    from outlast.catalogue.pinning.vendoring import DEFAULT_PATH, recover
    from outlast.project.snapshot import take_snapshot
    from outlast.report.catalogue import pin as report

    root = take_snapshot(args.dir).root
    file = os.path.join(root, LOCK_FILE)
    with FolderLock(file):
        if vendored := folder_in_project(root, DEFAULT_PATH):
            recover(vendored)
        old = read_lock(root)
        if old and old.catalogue.path and args.harness and args.catalogue is None and args.vendor is not False:
            catalogue = locked_catalogue(root, old)
            refuse_newer_harnesses(catalogue, args.harness)
        else:
            catalogue = load_catalogue(args.catalogue)
        lock = pin(root, catalogue, old, args.harness, vendored=args.vendor, latest=args.latest)
    deliver(report.render_json(file, lock) if args.format == "json" else report.render_text(file, lock, old), None)
    return 0
