"""`outlast catalogue new`, `lint` and `stamp`, which work on a checkout's catalogue."""

import argparse
import datetime
import os

from outlast.base.errors import OutlastError
from outlast.base.locations import folders_up_to_root, project_root
from outlast.base.wording import printable
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.pinning.locked import pinned_catalogue
from outlast.catalogue.pinning.own_records import is_own_records_folder, own_records_folder, with_own_records
from outlast.catalogue.source import BUNDLED, MANIFEST, OWN_RECORDS
from outlast.catalogue.stamp import last_release, next_version, write_manifest
from outlast.catalogue.validation import read_manifest
from outlast.cli.output import add_report_options, emit
from outlast.contribute.amendments import ERA, EVIDENCE, amend
from outlast.contribute.lint import lint as run_lints
from outlast.contribute.templates import PLACEHOLDER, create
from outlast.report.catalogue.lint import FORMATS

_FOLDER_HELP = "the catalogue's folder (default: the nearest catalogue/)"


def _nearest_catalogue() -> str | None:
    """Not beyond the repository's root: what lies above it is another project's."""
    folders = (folder for each in folders_up_to_root(".") for folder in (each, os.path.join(each, "catalogue")))
    return next((os.path.relpath(each) for each in folders if os.path.isfile(os.path.join(each, MANIFEST))), None)


def _folder_to_change(path: str | None) -> str:
    """Never the installed catalogue, which an upgrade replaces."""
    if (folder := path or _nearest_catalogue()) is None:
        raise OutlastError("There is no catalogue/ here. Work in a checkout of outlast, or give --catalogue PATH.")
    read_manifest(folder)
    return folder


def _project_records(root: str, *, may_be_installed: bool) -> str:
    if os.path.isdir(os.path.join(root, OWN_RECORDS)):
        return os.path.relpath(own_records_folder(root))
    if not may_be_installed:
        return _folder_to_change(None)
    folder = pinned_catalogue(root).folder
    return folder if os.path.isdir(folder) else BUNDLED  # An earlier release is an archive, without its cases.


def _add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--catalogue", metavar="PATH", help=_FOLDER_HELP)


def configure_new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="HARNESS[/NAME]", help="the harness, record or case")
    about = "era or evidence for a record that exists; else such as discovery, fate, budget or case"
    parser.add_argument("--kind", help=about)
    parser.add_argument("--release", metavar="VERSION", help="the release that you studied (default: the harness's)")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--project", action="store_true", help=f"write to this project's {OWN_RECORDS}")
    where.add_argument("--catalogue", metavar="PATH", help=_FOLDER_HELP)


def new(args: argparse.Namespace) -> int:
    """Write a record, an era, evidence, a case or a whole harness to fill in.

    An era is a range of releases that behave alike: add one when a harness changes.
    With --project and no --kind, a record is copied for this project to override.

    example: outlast catalogue new codex-cli/agents-budget --kind era --release 0.180.0
    """
    root = project_root()
    folder = os.path.relpath(own_records_folder(root)) if args.project else _folder_to_change(args.catalogue)
    beneath = pinned_catalogue(root) if args.project else None
    is_copy = beneath is not None and args.kind is None and args.id in beneath.records
    if is_copy or args.kind in (ERA, EVIDENCE):
        catalogue = with_own_records(beneath, root) if beneath else load_catalogue(folder)
        files = [amend(folder, catalogue, args.id, args.kind, args.release)]
    else:
        files = create(folder, beneath, args.id, args.kind, args.release)
    for file in files:
        print(printable(f"Wrote {file}"))
    task = "Edit it" if is_copy else f"Fill in each {PLACEHOLDER}"
    print(f"{task}, then run `outlast catalogue lint`. outlast's docs/records.md lists every key.")
    return 0


def configure_lint(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --catalogue")
    _add_folder(parser)
    parser.add_argument("--fix", action="store_true", help="rewrite files in the standard layout, keeping comments")
    parser.add_argument("--skip", action="append", default=[], metavar="LINT", help="leave one out (repeatable)")
    add_report_options(parser, FORMATS)


def lint(args: argparse.Namespace) -> int:
    """Check every record, and replay every case.

    Exit 1 if there is a fault. Away from a checkout, it checks the project's
    own records, or else the catalogue in use.

    example: outlast catalogue lint --fix
    """
    root = project_root()
    folder = (
        args.path or args.catalogue or _nearest_catalogue() or _project_records(root, may_be_installed=not args.fix)
    )
    beneath = pinned_catalogue(root) if is_own_records_folder(folder, root) else None
    outcome = run_lints(folder, skip=args.skip, fix=args.fix, beneath=beneath)
    emit(FORMATS, outcome, args)
    return int(bool(outcome.faults))


def configure_stamp(parser: argparse.ArgumentParser) -> None:
    _add_folder(parser)


def stamp(args: argparse.Namespace) -> int:
    """Give the catalogue a new version, if its records changed.

    This is a step of a release. Leave it out of a pull request.

    example: outlast catalogue stamp
    """
    catalogue = load_catalogue(_folder_to_change(args.catalogue))
    released = last_release(catalogue.version)
    version = next_version(released, catalogue.digest, datetime.date.today())
    if version == released:
        print(f"The records are those of version {version}; nothing to do.")
    else:
        write_manifest(catalogue.folder, version=version)
        print(f"The catalogue is now version {version} (was {released}).")
    return 0
