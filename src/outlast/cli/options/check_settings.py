"""The options that say which repository and harnesses `check` and `fix` are about."""

import argparse

from outlast.cli.options.catalogues import add_catalogue, add_harness, choose_catalogue
from outlast.findings.config import FILE_NAME
from outlast.findings.opening import choose_settings
from outlast.findings.repository import CheckSettings
from outlast.project.snapshot import Snapshot


def add_assume(parser: argparse.ArgumentParser) -> None:
    about = "take a condition, such as the model or its window, to have this value; repeatable"
    parser.add_argument("--assume", action="append", default=[], type=_pair, metavar="NAME=VALUE", help=about)


def _pair(written: str) -> tuple[str, str]:
    name, equals, value = written.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError("write NAME=VALUE, such as window=200000")
    return name, value


def add_repository(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", default=".", metavar="DIR", help="a folder of the repository (default: here)")
    add_harness(parser, f"those in {FILE_NAME}, else those that the repository configures")
    add_assume(parser)
    add_catalogue(parser)


def settings_for(args: argparse.Namespace, snapshot: Snapshot) -> CheckSettings:
    return choose_settings(choose_catalogue(args.catalogue, snapshot.root), snapshot, args.harness, tuple(args.assume))
