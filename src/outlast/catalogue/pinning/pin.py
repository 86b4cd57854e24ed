"""Writes a project's lock, and vendors the catalogue where that is wanted or needed."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.choice import for_project
from outlast.catalogue.pinning.lock import (
    FORMAT_VERSION,
    Lock,
    Pin,
    find_lock,
    folder_in_project,
    locked_catalogue,
    refuse_newer_harnesses,
    write_lock,
)
from outlast.catalogue.pinning.vendoring import DEFAULT_PATH, recover, vendor
from outlast.catalogue.source import LOCK_FILE
from outlast.version import __version__


class LockChange(NamedTuple):
    """The lock that `pin` wrote to `file`, and the one that it replaced."""

    file: str
    new: Lock
    old: Lock | None


def pin(root: str, path: str | None, harnesses: Sequence[str], *, vendored: bool | None, latest: bool) -> LockChange:
    """Pins the catalogue at `path`, or else this outlast's. `vendored=None`: as before."""
    file = os.path.join(root, LOCK_FILE)
    with FolderLock(file):
        if copy := folder_in_project(root, DEFAULT_PATH):
            recover(copy)
        old = find_lock(root)
        if old and old.catalogue.path and harnesses and path is None and vendored is not False:
            catalogue = locked_catalogue(root, old)
            refuse_newer_harnesses(catalogue, harnesses)
        else:
            catalogue = load_catalogue(path)
        return LockChange(file, _write(root, catalogue, old, harnesses, vendored=vendored, latest=latest), old)


def _write(
    root: str, catalogue: Catalogue, old: Lock | None, harnesses: Sequence[str], *, vendored: bool | None, latest: bool
) -> Lock:
    """Releases that `old` pins stay, unless `latest` is set or `harnesses` names them."""
    releases = {harness: catalogue.release(harness).version for harness in for_project(catalogue, root).harness_ids}
    if old and not latest:
        releases |= {harness: version for harness, version in old.harnesses.items() if harness in catalogue.harness_ids}
    releases |= {release.id: release.version for release in map(catalogue.release, harnesses)}
    path = _copy(root, catalogue, old, vendored)
    own = path is not None and _is_own(root, catalogue, old)
    lock = Lock(
        format_version=FORMAT_VERSION,
        outlast=__version__,
        catalogue=Pin(version=catalogue.version, digest=catalogue.digest, path=path, own=own),
        harnesses=dict(sorted(releases.items())),
    )
    write_lock(root, lock)
    return lock


def _is_own(root: str, catalogue: Catalogue, old: Lock | None) -> bool:
    """Whether the project has the only copy of these records."""
    if catalogue.digest == load_catalogue().digest or not folder_in_project(root, os.path.abspath(catalogue.folder)):
        return False
    return old is None or old.catalogue.own or old.catalogue.digest != catalogue.digest


def _copy(root: str, catalogue: Catalogue, old: Lock | None, vendored: bool | None) -> str | None:
    """Where the lock is to find the catalogue. Any but the bundled one has to be in the project."""
    bundled = load_catalogue()
    if vendored is False and catalogue.digest != bundled.digest:
        raise OutlastError(f"{catalogue.folder}: is not this outlast's own catalogue, so it has to be vendored.")
    if vendored is False:
        return None
    if catalogue is not bundled and (inside := folder_in_project(root, os.path.abspath(catalogue.folder))):
        return os.path.relpath(inside, os.path.realpath(root)).replace(os.sep, "/")
    was_vendored = old is not None and old.catalogue.path is not None
    if not (vendored or was_vendored or catalogue.digest != bundled.digest):
        return None
    if not (target := folder_in_project(root, DEFAULT_PATH)):
        raise OutlastError(f"{os.path.join(root, DEFAULT_PATH)}: leads out of the project")
    vendor(catalogue, target, [old.catalogue.digest] if old and not old.catalogue.own else [])
    return DEFAULT_PATH
