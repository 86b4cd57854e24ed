"""The options that say which catalogue a command uses, and which release of each harness."""

import argparse

from outlast.catalogue.pinning.choice import Choice, choose_for_project
from outlast.cli.output import warn


def add_catalogue(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--catalogue", metavar="PATH", help="use the catalogue in this folder, or a released version")


def add_harness(parser: argparse.ArgumentParser, otherwise: str = "all") -> None:
    about = f"repeatable; ID@installed is your own copy's release (default: {otherwise})"
    parser.add_argument("--harness", action="append", type=harness_name, metavar="ID[@VERSION]", help=about)


def harness_name(written: str) -> str:
    """An argument that may be `ID@installed`. Only then are the harness drivers imported."""
    if not written.endswith("@installed"):
        return written
    from outlast.probe.installed_release import with_installed_release

    return with_installed_release(written)


def choose_catalogue(path: str | None, root: str | None) -> Choice:
    return choose_for_project(path, root, warn)
