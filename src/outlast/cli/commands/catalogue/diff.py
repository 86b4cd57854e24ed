"""`outlast catalogue diff`."""

import argparse
import os

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.pinning.choice import Choice, for_project
from outlast.catalogue.pinning.lock import find_lock, locked_catalogue
from outlast.catalogue.source import LOCK_FILE, MANIFEST
from outlast.cli.options.catalogues import add_catalogue, choose_catalogue
from outlast.cli.output import add_report_options, emit, warn
from outlast.contribute.comparison import Comparison, StartFolder, compare_catalogues, compare_releases
from outlast.project.snapshot import take_snapshot
from outlast.report.catalogue.diff import FORMATS

_BUNDLED, _PINNED = "bundled", "pinned"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", nargs="?", metavar="OLD", help="a catalogue's folder, bundled, pinned, or ID@VERSION")
    parser.add_argument("new", nargs="?", metavar="NEW", help="the same")
    parser.add_argument("--dir", default=".", help="where the agent starts (default: here)")
    parser.add_argument("--harness", action="append", metavar="ID", help="of two catalogues, only this (repeatable)")
    parser.add_argument("--no-home", action="store_true", help="leave out user-level files and settings")
    parser.add_argument("--all", action="store_true", help="list every record and file")
    parser.add_argument("--fail-on-change", action="store_true", help="exit 1 if a verdict changes")
    add_catalogue(parser)
    add_report_options(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    """Compare two catalogues or releases, and their effect here.

    Given one, it is compared with what this project uses. Given none, the
    project's vendored catalogue is compared with this outlast's.

    example: outlast catalogue diff claude-code@2.1.214 claude-code@2.1.358
    """
    comparison = _compare(args, take_snapshot(args.dir).root)
    emit(FORMATS, comparison, args)
    return int(args.fail_on_change and bool(comparison.effects))


def _compare(args: argparse.Namespace, root: str) -> Comparison:
    start = StartFolder(args.dir, home=not args.no_home)
    given = [name for name in (args.old, args.new) if name is not None]
    if given and all(map(_is_release, given)):
        if args.harness:
            raise OutlastError("--harness is for comparing two catalogues.")
        return compare_releases(choose_catalogue(args.catalogue, root), given, start)
    if mixed := next((name for name in given if "@" in name and _is_release(name)), None):
        raise OutlastError(f"{mixed} is a release and the other is a catalogue: give two of a kind.")
    current = args.catalogue or (_PINNED if not given or find_lock(root) else _BUNDLED)
    names = given if len(given) == 2 else [current, *(given or [_BUNDLED])]
    old, new = (_catalogue_named(name, root) for name in names)
    return compare_catalogues(names, old, attrs.evolve(new, warn=warn), args.harness or (), start)


def _is_release(name: str) -> bool:
    is_path = "/" in name or os.sep in name or os.path.isfile(os.path.join(name, MANIFEST))
    return not is_path and name not in (_BUNDLED, _PINNED) and ("@" in name or not os.path.exists(name))


def _catalogue_named(name: str, root: str) -> Choice:
    lock = find_lock(root)
    if name != _PINNED:
        catalogue = load_catalogue(None if name == _BUNDLED else name)
    elif lock is None:
        raise OutlastError(f"{root}: has no {LOCK_FILE}. Name the catalogues or releases to compare.")
    else:
        catalogue = locked_catalogue(root, lock)
    return Choice(for_project(catalogue, root), lock.harnesses if lock else {})
