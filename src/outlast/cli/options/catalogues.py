"""Which catalogue a command uses, and which release of each harness."""

import argparse
import datetime
import os
from typing import NamedTuple

from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.choice import LOCK_FILE, ProjectCatalogue, age_warning, for_project
from outlast.cli.output import warn

QUIET_VARIABLE = "OUTLAST_NO_AGE_WARNING"


class Choice(NamedTuple):
    """`pinned` maps a harness's id to the release that the project has locked."""

    catalogue: Catalogue
    pinned: dict[str, str]
    from_lock: bool = False

    def harnesses(self, asked: list[str] | None, *, quiet: bool = False) -> list[str]:
        """Each as `ID@VERSION`: those asked for, or the default ones. Asking for an opt-in harness brings it in."""
        if asked and self.from_lock:
            from outlast.catalogue.pinning.lock import refuse_newer_harnesses

            refuse_newer_harnesses(self.catalogue, asked)
        names = (
            f"{name}@{self.pinned[name]}" if name in self.pinned else name
            for name in asked or self.catalogue.harness_ids
        )
        releases = [self.catalogue.release(name) for name in names]
        if isinstance(self.catalogue, ProjectCatalogue):
            self.catalogue.hidden.difference_update(release.id for release in releases)
        if not (quiet or os.environ.get(QUIET_VARIABLE)) and (age := age_warning(releases, datetime.date.today())):
            remedy = "Upgrade outlast, then run `outlast catalogue pin`" if self.pinned else "Upgrade outlast"
            warn(f"{age} {remedy}; `outlast probe` checks your own release.")
        return list(dict.fromkeys(f"{release.id}@{release.version}" for release in releases))


def add_catalogue(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--catalogue", metavar="PATH", help="use the catalogue in this folder")


def add_harness(parser: argparse.ArgumentParser, otherwise: str = "all") -> None:
    parser.add_argument("--harness", action="append", metavar="ID[@VERSION]", help=f"repeatable; default: {otherwise}")


def choose_catalogue(path: str | None, root: str | None) -> Choice:
    """The catalogue at `path`, else the one for the project at `root`. Pinned releases hold for either."""
    catalogue, pinned = _locked(path, root) if root and os.path.lexists(f"{root}/{LOCK_FILE}") else (None, {})
    return Choice(for_project(catalogue or load_catalogue(path), root), pinned, bool(catalogue) and path is None)


def _locked(path: str | None, root: str) -> tuple[Catalogue | None, dict[str, str]]:
    from outlast.catalogue.model import suggest
    from outlast.catalogue.pinning.lock import locked_catalogue, read_lock

    if (lock := read_lock(root)) is None:
        return None, {}
    catalogue = locked_catalogue(root, lock) if path is None else load_catalogue(path)
    if catalogue.digest != lock.catalogue.digest:
        warn(f"{path} is not the catalogue that {LOCK_FILE} pins ({lock.catalogue.version}).")
    known = catalogue.harness_ids
    for harness in lock.harnesses if path is None else ():
        if harness not in known:
            warn(f"{LOCK_FILE} pins '{harness}', which its catalogue lacks. {suggest(harness, known)}")
    return catalogue, {harness: version for harness, version in lock.harnesses.items() if harness in known}
