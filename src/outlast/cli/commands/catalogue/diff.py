"""`outlast catalogue diff`."""

import argparse
import os
from typing import TYPE_CHECKING

from outlast.base.errors import OutlastError
from outlast.cli.options.catalogues import Choice, add_catalogue, choose_catalogue
from outlast.cli.output import add_format, deliver

if TYPE_CHECKING:
    from outlast.predict.survey import Survey
    from outlast.report.catalogue.diff import Comparison, Side

_BUNDLED, _PINNED = "bundled", "pinned"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", nargs="?", metavar="OLD", help="a catalogue's folder, bundled, pinned, or ID@VERSION")
    parser.add_argument("new", nargs="?", metavar="NEW", help="the same")
    parser.add_argument("--dir", default=".", help="where the agent starts (default: here)")
    parser.add_argument("--harness", action="append", metavar="ID", help="of two catalogues, only this (repeatable)")
    parser.add_argument("--no-home", action="store_true", help="leave out user-level files and settings")
    parser.add_argument("--all", action="store_true", help="list every record and file")
    parser.add_argument("--fail-on-change", action="store_true", help="exit 1 if an instruction's fate changes")
    add_catalogue(parser)
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    """Compare two catalogues or releases, and their effect here.

    Given one, it is compared with what this project uses. Given none, the
    project's vendored catalogue is compared with this outlast's.

    example: outlast catalogue diff claude-code@2.1.214 claude-code@2.1.358
    """
    from outlast.project.snapshot import take_snapshot
    from outlast.report.catalogue import diff as report
    from outlast.report.common.terminal import Terminal

    root = take_snapshot(args.dir).root
    given = [name for name in (args.old, args.new) if name is not None]
    if given and all(map(_is_release, given)):
        comparison = _compare_releases(args, root, given)
    else:
        comparison = _compare_catalogues(args, root, given)
    if args.format == "json":
        deliver(report.render_json(comparison), None)
    else:
        deliver(report.render_text(comparison, Terminal.detect(), everything=args.all), None)
    return int(args.fail_on_change and bool(comparison.effects))


def _is_release(name: str) -> bool:
    is_path = "/" in name or os.sep in name or os.path.isfile(os.path.join(name, "catalogue.toml"))
    return not is_path and name not in (_BUNDLED, _PINNED) and ("@" in name or not os.path.exists(name))


def _side(args: argparse.Namespace, choice: Choice, releases: list[str], name: str) -> "tuple[Side, Survey]":
    from outlast.predict.scenario import Scenario
    from outlast.predict.survey import survey
    from outlast.project.paths import portable
    from outlast.project.snapshot import take_snapshot
    from outlast.report.catalogue.diff import Side

    # A snapshot remembers what was derived from one catalogue's records, so each side has its own.
    snapshot = take_snapshot(args.dir, home=not args.no_home)
    surveyed = survey(
        choice.catalogue, snapshot, [Scenario(each, portable(args.dir)) for each in releases], chosen=True
    )
    return Side(
        name, choice.catalogue, {each.release.id: each.release.version for each in surveyed.predictions}
    ), surveyed


def _compare_releases(args: argparse.Namespace, root: str, given: list[str]) -> "Comparison":
    import attrs

    from outlast.catalogue.pinning.diff import extrapolated, release_changes
    from outlast.contribute.effects import effects_between
    from outlast.report.catalogue.diff import Comparison

    choice = choose_catalogue(args.catalogue, root)
    names = choice.harnesses([given[0].partition("@")[0], *given] if len(given) == 1 else given)
    old, new = (choice.catalogue.release(name) for name in (names[0], names[-1]))
    if old.id != new.id:
        raise OutlastError(f"These are two harnesses: run `outlast compact-matrix --compare {old.id} {new.id}`.")
    if args.harness:
        raise OutlastError("--harness is for comparing two catalogues.")
    (was, before), (now, after) = (_side(args, choice, [name], name) for name in (names[0], names[-1]))
    was, now = attrs.evolve(was, extrapolated=extrapolated(old)), attrs.evolve(now, extrapolated=extrapolated(new))
    return Comparison(was, now, root, release_changes(old, new), effects_between(before, after))


def _catalogue_named(name: str, root: str) -> Choice:
    from outlast.catalogue.loading import load_catalogue
    from outlast.catalogue.pinning.choice import LOCK_FILE, for_project
    from outlast.catalogue.pinning.lock import locked_catalogue, read_lock

    lock = read_lock(root)
    if name != _PINNED:
        catalogue = load_catalogue(None if name == _BUNDLED else name)
    elif lock is None:
        raise OutlastError(f"{root}: has no {LOCK_FILE}. Name the catalogues or releases to compare.")
    else:
        catalogue = locked_catalogue(root, lock)
    return Choice(for_project(catalogue, root), lock.harnesses if lock else {})


def _compare_catalogues(args: argparse.Namespace, root: str, given: list[str]) -> "Comparison":
    from outlast.catalogue.pinning.choice import LOCK_FILE
    from outlast.catalogue.pinning.diff import catalogue_changes
    from outlast.contribute.effects import effects_between
    from outlast.report.catalogue.diff import Comparison

    if mixed := next((name for name in given if "@" in name and _is_release(name)), None):
        raise OutlastError(f"{mixed} is a release and the other is a catalogue: give two of a kind.")
    current = args.catalogue or (_PINNED if not given or os.path.lexists(f"{root}/{LOCK_FILE}") else _BUNDLED)
    names = given if len(given) == 2 else [current, *(given or [_BUNDLED])]
    old, new = (_catalogue_named(name, root) for name in names)
    asked = [name.partition("@")[0] for name in args.harness or ()]
    records = [each for each in catalogue_changes(old.catalogue, new.catalogue) if each.harness in asked or not asked]
    sides = []
    for name, choice, other in zip(names, (old, new), (new, old), strict=True):
        # One that only the other side has is no mistake.
        wanted = [each for each in args.harness or () if _has(choice, each) or not _has(other, each)]
        releases = choice.harnesses(wanted, quiet=choice is old) if wanted or not asked else []
        sides.append(_side(args, choice, releases, f"{name} (catalogue {choice.catalogue.version})"))
    (was, before), (now, after) = sides
    return Comparison(was, now, root, records, effects_between(before, after))


def _has(choice: Choice, harness: str) -> bool:
    return f"{harness.partition('@')[0]}/harness" in choice.catalogue.records
