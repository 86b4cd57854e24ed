"""`outlast catalogue new`, `lint` and `stamp`, which work on a checkout's catalogue."""

import argparse
import datetime
import os
from pathlib import Path

from outlast.base.errors import OutlastError
from outlast.base.wording import printable
from outlast.catalogue.source import MANIFEST
from outlast.cli.options.catalogues import choose_catalogue
from outlast.cli.output import add_format, deliver

_FOLDER_HELP = "the catalogue's folder (default: the nearest catalogue/)"


def _nearest_catalogue() -> str | None:
    """Not beyond the repository's root: what lies above it is another project's."""
    above = [Path.cwd(), *Path.cwd().parents]
    root = next((index for index, folder in enumerate(above) if (folder / ".git").exists()), len(above))
    del above[root + 1 :]
    found = (folder for each in above for folder in (each, each / "catalogue") if (folder / MANIFEST).is_file())
    return next(map(os.path.relpath, found), None)


def _folder_to_change(path: str | None) -> str:
    """Never the installed catalogue, which an upgrade replaces."""
    from outlast.catalogue.validation import read_manifest

    if (folder := path or _nearest_catalogue()) is None:
        raise OutlastError("There is no catalogue/ here. Work in a checkout of outlast, or give --catalogue PATH.")
    read_manifest(folder)
    return folder


def _add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--catalogue", metavar="PATH", help=_FOLDER_HELP)


def configure_new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="HARNESS[/NAME]", help="the new harness, record or case")
    parser.add_argument("--kind", help="such as discovery, fate, budget or case; leave it out to see them all")
    parser.add_argument("--release", metavar="VERSION", help="the release that you studied (default: the harness's)")
    _add_folder(parser)


def new(args: argparse.Namespace) -> int:
    """Write a record, a case or a whole harness to fill in.

    example: outlast catalogue new codex-cli/rule-size --kind budget
    """
    from outlast.contribute.templates import PLACEHOLDER, create

    for file in create(_folder_to_change(args.catalogue), args.id, args.kind, args.release):
        print(printable(f"Wrote {file}"))
    print(f"Settle each {PLACEHOLDER}, then run `outlast catalogue lint --fix`. docs/records.md has the other keys.")
    return 0


def configure_lint(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --catalogue")
    _add_folder(parser)
    parser.add_argument("--fix", action="store_true", help="rewrite files in canonical form, keeping their comments")
    parser.add_argument("--skip", action="append", default=[], metavar="LINT", help="leave one out (repeatable)")
    add_format(parser, "text", "json")


def lint(args: argparse.Namespace) -> int:
    """Check every record, and replay every case.

    Exit 1 if there is a fault. Away from a checkout, it checks the catalogue in use.

    example: outlast catalogue lint --fix
    """
    from outlast.contribute.lint import lint as run_lints
    from outlast.project.snapshot import take_snapshot
    from outlast.report.catalogue import lint as report
    from outlast.report.common.terminal import Terminal

    folder = args.path or args.catalogue or _nearest_catalogue()
    if folder is None:
        folder = _folder_to_change(None) if args.fix else choose_catalogue(None, take_snapshot().root).catalogue.folder
    outcome = run_lints(folder, skip=args.skip, fix=args.fix)
    if args.format == "json":
        deliver(report.render_json(outcome), None)
    else:
        deliver(report.render_text(outcome, Terminal.detect()), None)
    return int(bool(outcome.faults))


def configure_stamp(parser: argparse.ArgumentParser) -> None:
    _add_folder(parser)


def stamp(args: argparse.Namespace) -> int:
    """Give the catalogue a new version, if its records changed.

    example: outlast catalogue stamp
    """
    from outlast.catalogue.loading import load_catalogue
    from outlast.catalogue.stamp import next_version, write_version

    catalogue = load_catalogue(_folder_to_change(args.catalogue))
    version = next_version(catalogue.version, catalogue.digest, datetime.date.today())
    if version == catalogue.version:
        print(f"The records are those of version {version}; nothing to do.")
    else:
        write_version(catalogue.folder, version)
        print(f"The catalogue is now version {version} (was {catalogue.version}).")
    return 0
