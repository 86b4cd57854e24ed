"""The options that describe a session, shared by the commands that predict."""

import argparse
import contextlib
import sys
from collections.abc import Iterator

from outlast.catalogue.pinning.choice import Choice
from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue
from outlast.cli.options.check_settings import add_assume
from outlast.findings.session import SessionOptions
from outlast.project import paths
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.report.common.terminal import Progress


def add_scenario(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", default=".", metavar="DIR", help="where the agent starts (default: here)")
    add_harness(parser)
    parser.add_argument("--read", nargs="*", action="extend", metavar="FILE", help="the agent reads exactly these")
    parser.add_argument("--skill", nargs="*", action="extend", metavar="NAME", help="it invokes exactly these")
    parser.add_argument("--trust", choices=("yes", "no"), help="take the project and its hooks as trusted, or not")
    add_assume(parser)
    parser.add_argument("--subagent", metavar="NAME", help="answer for this subagent, not the main conversation")
    parser.add_argument("--no-home", action="store_true", help="leave out user-level files and settings")
    parser.add_argument("--demo", action="store_true", help="use a small built-in project")
    add_catalogue(parser)


@contextlib.contextmanager
def open_session(args: argparse.Namespace) -> Iterator[tuple[Choice, Snapshot, SessionOptions]]:
    """While it is open, a terminal is told which file is being read."""
    if args.demo:
        from outlast.demo import demo_snapshot

        snapshot = demo_snapshot()
    else:
        snapshot = take_snapshot(args.dir, home=not args.no_home)
    options = SessionOptions(
        start=paths.join(snapshot.root, args.dir) if args.demo else paths.portable(args.dir),
        harnesses=args.harness,
        read=args.read,
        skills=args.skill,
        trusted=None if args.trust is None else args.trust == "yes",
        assumed=tuple(args.assume),
        subagent=args.subagent,
    )
    choice = choose_catalogue(args.catalogue, None if args.demo else snapshot.root)
    with Progress() as progress:
        if sys.stderr.isatty():
            snapshot.on_open = lambda path: progress(f"Reading {snapshot.display(path)}")
        yield choice, snapshot, options
