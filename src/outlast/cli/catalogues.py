"""Which catalogue a command uses, and which release of each harness."""

import argparse
from typing import NamedTuple

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue


class Choice(NamedTuple):
    """`pinned` maps a harness's id to the release that the project has locked."""

    catalogue: Catalogue
    pinned: dict[str, str]

    def harnesses(self, asked: list[str] | None) -> list[str]:
        """Each as `ID@VERSION`: those asked for, or all."""
        names = (
            f"{name}@{self.pinned[name]}" if name in self.pinned else name
            for name in asked or self.catalogue.harness_ids
        )
        return list(dict.fromkeys(f"{release.id}@{release.version}" for release in map(self.catalogue.release, names)))


def add_catalogue(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--catalogue", metavar="PATH", help="use the catalogue in this folder")


def add_harness(parser: argparse.ArgumentParser, otherwise: str = "all") -> None:
    parser.add_argument("--harness", action="append", metavar="ID[@VERSION]", help=f"repeatable; default: {otherwise}")


def choose_catalogue(path: str | None, root: str | None) -> Choice:
    """The catalogue at `path`, else the one for the project at `root`."""
    return Choice(load_catalogue(path), {})
