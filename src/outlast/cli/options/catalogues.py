"""The options that say which catalogue a command uses, and which release of each harness."""

import argparse

from outlast.catalogue.pinning.choice import Choice, choose_for_project
from outlast.cli.output import warn


def add_catalogue(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--catalogue", metavar="PATH", help="use the catalogue in this folder")


def add_harness(parser: argparse.ArgumentParser, otherwise: str = "all") -> None:
    parser.add_argument("--harness", action="append", metavar="ID[@VERSION]", help=f"repeatable; default: {otherwise}")


def choose_catalogue(path: str | None, root: str | None) -> Choice:
    return choose_for_project(path, root, warn)
