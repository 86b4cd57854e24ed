"""Writes a project's lock, and vendors the catalogue where that is wanted or needed."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.choice import for_project, named_catalogue
from outlast.catalogue.pinning.lock import FORMAT_VERSION, Lock, Pin, find_lock, folder_in_project, write_lock
from outlast.catalogue.pinning.locked import locked_catalogue, refuse_newer_harnesses, shipped_catalogue
from outlast.catalogue.pinning.own_records import with_own_records
from outlast.catalogue.pinning.vendoring import DEFAULT_PATH, recover, vendor
from outlast.catalogue.releases.archive import find_release
from outlast.catalogue.source import LOCK_FILE
from outlast.version import __version__


class PinRequest(NamedTuple):
    """The arguments of `pin`. `catalogue=None` is this outlast's, and `vendored=None` is as before."""

    catalogue: str | None = None
    harnesses: Sequence[str] = ()
    latest: bool = False
    vendored: bool | None = None


class LockChange(NamedTuple):
    """The lock that `pin` wrote to `file`, and the one that it replaced."""

    file: str
    new: Lock
    old: Lock | None
    is_released: bool


def plan_pin(root: str, old: Lock | None, request: PinRequest) -> tuple[Catalogue, dict[str, str]]:
    """The catalogue and the release of each harness that a request would pin. Nothing is written."""
    if old and request.harnesses and request.catalogue is None and request.vendored is not False:
        catalogue = locked_catalogue(root, old)
        refuse_newer_harnesses(catalogue, request.harnesses)
    else:
        catalogue = named_catalogue(request.catalogue)
    in_use = for_project(with_own_records(catalogue, root), root)
    releases = {harness: in_use.release(harness).version for harness in in_use.harness_ids}
    if old and not request.latest:
        releases |= {harness: was for harness, was in old.harnesses.items() if harness in in_use.known_harness_ids}
    releases |= {release.id: release.version for release in map(in_use.release, request.harnesses)}
    return catalogue, dict(sorted(releases.items()))


def pin(root: str, request: PinRequest) -> LockChange:
    file = os.path.join(root, LOCK_FILE)
    with FolderLock(file):
        if copy := folder_in_project(root, DEFAULT_PATH):
            recover(copy)
        old = find_lock(root)
        catalogue, releases = plan_pin(root, old, request)
        is_released = find_release(catalogue.digest) is not None
        if request.vendored is False and not is_released:
            raise OutlastError(f"Catalogue {catalogue.version} has not been released, so it has to be vendored.")
        path = None if request.vendored is False else _path_in_project(root, catalogue)
        own = path is not None and _is_own(catalogue, old)
        is_wanted = bool(old and old.catalogue.path) if request.vendored is None else request.vendored
        if path is None and (is_wanted or not is_released):
            path = _vendor(root, catalogue, old)
        pinned = Pin(version=catalogue.version, digest=catalogue.digest, path=path, own=own)
        lock = Lock(format_version=FORMAT_VERSION, outlast=__version__, catalogue=pinned, harnesses=releases)
        write_lock(root, lock)
    return LockChange(file.replace(os.sep, "/"), lock, old, is_released)


def _path_in_project(root: str, catalogue: Catalogue) -> str | None:
    """Where a catalogue that the project keeps is. outlast's own may lie there too, in a virtual environment."""
    inside = folder_in_project(root, os.path.abspath(catalogue.folder))
    if inside is None or catalogue is load_catalogue() or not os.path.isdir(inside):
        return None
    return os.path.relpath(inside, os.path.realpath(root)).replace(os.sep, "/")


def _is_own(catalogue: Catalogue, old: Lock | None) -> bool:
    """Whether the project has the only copy of the records that it keeps."""
    if shipped_catalogue(catalogue.digest):
        return False
    return old is None or old.catalogue.own or old.catalogue.digest != catalogue.digest


def _vendor(root: str, catalogue: Catalogue, old: Lock | None) -> str:
    if not (target := folder_in_project(root, DEFAULT_PATH)):
        raise OutlastError(f"{os.path.join(root, DEFAULT_PATH)}: leads out of the project")
    vendor(catalogue, target, [old.catalogue.digest] if old and not old.catalogue.own else [])
    return DEFAULT_PATH
