"""The options that describe a session, shared by the commands that predict."""

import argparse
import os
import sys
from collections.abc import Iterable

from outlast.base.errors import OutlastError
from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey, survey
from outlast.project import paths
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.report.common.terminal import Progress


def add_scenario(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", default=".", metavar="DIR", help="where the agent starts (default: here)")
    add_harness(parser)
    parser.add_argument("--read", nargs="*", action="extend", metavar="FILE", help="the agent reads exactly these")
    parser.add_argument("--skill", nargs="*", action="extend", metavar="NAME", help="it invokes exactly these")
    parser.add_argument("--trust", choices=("yes", "no"), help="take the project and its hooks as trusted, or not")
    parser.add_argument("--no-home", action="store_true", help="leave out user-level files and settings")
    parser.add_argument("--demo", action="store_true", help="use a small built-in project")
    add_catalogue(parser)


def open_project(args: argparse.Namespace) -> tuple[Snapshot, str]:
    """The snapshot and the start folder."""
    if not args.demo:
        return take_snapshot(args.dir, home=not args.no_home), paths.portable(args.dir)
    from outlast.demo import demo_snapshot

    snapshot = demo_snapshot()
    return snapshot, paths.join(snapshot.root, args.dir)


def find_file(snapshot: Snapshot, start: str, written: str) -> str | None:
    """A path as typed: relative to the working folder, else to the start folder or the root."""
    spelt = os.path.expanduser(written).replace(os.sep, "/")
    candidates = (paths.join(folder, spelt) for folder in (paths.portable("."), start, snapshot.root))
    return next((path for path in candidates if snapshot.file_at(path)), None)


def survey_for(args: argparse.Namespace, snapshot: Snapshot, start: str, also: Iterable[str] = ()) -> Survey:
    catalogue, harnesses = choose_catalogue(args.catalogue, None if args.demo else snapshot.root).select(args.harness)
    read = {written: find_file(snapshot, start, written) for written in args.read or ()}
    if missing := [written for written, path in read.items() if path is None]:
        raise OutlastError("\n".join(f"{written}: no such file to read" for written in missing))
    scenarios = [
        Scenario(
            harness,
            start,
            read=None if args.read is None else tuple(filter(None, read.values())),
            skills=None if args.skill is None else tuple(args.skill),
            trusted=None if args.trust is None else args.trust == "yes",
        )
        for harness in harnesses
    ]
    with Progress() as progress:
        if sys.stderr.isatty():
            snapshot.on_open = lambda path: progress(f"Reading {snapshot.display(path)}")
        return survey(catalogue, snapshot, scenarios, chosen=bool(args.harness), also=also)
