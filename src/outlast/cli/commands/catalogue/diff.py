"""`outlast catalogue diff`."""

import argparse
import os

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.pinning.choice import Choice, for_project, named_catalogue
from outlast.catalogue.pinning.lock import find_lock
from outlast.catalogue.source import LOCK_FILE, MANIFEST
from outlast.catalogue.versions import is_version
from outlast.cli.options.catalogues import add_catalogue, choose_catalogue, harness_name
from outlast.cli.output import add_report_options, emit, warn
from outlast.contribute.comparison import Comparison, StartFolder, compare_catalogues, compare_releases, on_examples
from outlast.contribute.pin_preview import preview_pin
from outlast.project.snapshot import take_snapshot
from outlast.report.catalogue.diff import FORMATS

_BUNDLED, _PINNED = "bundled", "pinned"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old",
        nargs="?",
        type=harness_name,
        metavar="OLD",
        help="a catalogue's folder or version, bundled, pinned, or ID@VERSION",
    )
    parser.add_argument("new", nargs="?", type=harness_name, metavar="NEW", help="the same")
    parser.add_argument("--latest", action="store_true", help="preview `pin --latest` instead of `pin`")
    parser.add_argument("--examples", action="store_true", help="use the catalogue's examples, not this project")
    parser.add_argument("--dir", default=".", help="where the agent starts (default: here)")
    parser.add_argument("--harness", action="append", metavar="ID", help="of two catalogues, only this (repeatable)")
    parser.add_argument("--no-home", action="store_true", help="leave out user-level files and settings")
    parser.add_argument("--all", action="store_true", help="list every record and file")
    parser.add_argument("--fail-on-change", action="store_true", help="exit 1 if a verdict changes")
    add_catalogue(parser)
    add_report_options(parser, FORMATS, out=True)


def run(args: argparse.Namespace) -> int:
    """Compare two catalogues or releases, and their effect here.

    Given none, it previews `outlast catalogue pin` for your team's harnesses, from
    every folder that has instructions. Given one, it is compared with what this
    project uses.

    example: outlast catalogue diff claude-code@2.1.214 claude-code@2.1.358
    """
    comparison = _compare(args, take_snapshot(args.dir).root)
    if args.examples:
        comparison = on_examples(comparison)
    emit(FORMATS, comparison, args)
    return int(args.fail_on_change and bool(comparison.effects))


def _compare(args: argparse.Namespace, root: str) -> Comparison:
    start = StartFolder(args.dir, home=not args.no_home)
    given = [name for name in (args.old, args.new) if name is not None]
    if not given:
        return preview_pin(root, args.catalogue, args.harness, start, warn, latest=args.latest)
    if args.latest:
        raise OutlastError("--latest previews `outlast catalogue pin --latest`, so give no catalogue or release.")
    if all(map(_is_release, given)):
        if args.harness:
            raise OutlastError("--harness is for comparing two catalogues.")
        return compare_releases(choose_catalogue(args.catalogue, root), given, start)
    if mixed := next((name for name in given if "@" in name and _is_release(name)), None):
        raise OutlastError(f"{mixed} is a release and the other is a catalogue: give two of a kind.")
    names = given if len(given) == 2 else [args.catalogue or (_PINNED if find_lock(root) else _BUNDLED), *given]
    old, new = (_catalogue_named(name, root) for name in names)
    if args.examples:  # Every harness, whatever this project uses or pins.
        old, new = (Choice(attrs.evolve(each.catalogue, reported=None), {}) for each in (old, new))
    return compare_catalogues(names, old, attrs.evolve(new, warn=warn), args.harness or (), start)


def _is_release(name: str) -> bool:
    is_path = "/" in name or os.sep in name or os.path.isfile(os.path.join(name, MANIFEST))
    is_catalogue = is_path or is_version(name) or name in (_BUNDLED, _PINNED)
    return not is_catalogue and ("@" in name or not os.path.exists(name))


def _catalogue_named(name: str, root: str) -> Choice:
    lock = find_lock(root)
    if name != _PINNED:
        catalogue = named_catalogue(None if name == _BUNDLED else name)
        return Choice(for_project(catalogue, root), lock.harnesses if lock else {})
    if lock is None:
        raise OutlastError(f"{root}: has no {LOCK_FILE}. Name the catalogues or releases to compare.")
    return attrs.evolve(choose_catalogue(None, root), origin="given")
