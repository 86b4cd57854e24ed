"""Finds the very records that a lock names: among the released catalogues, or in the project's vendored copy."""

import os
from collections.abc import Iterable

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import digest, load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.lock import Lock, find_lock, records_folder, unusable_lock
from outlast.catalogue.releases.archive import find_release
from outlast.catalogue.source import LOCK_FILE, MANIFEST, read_table, record_files, refuse_newer_schema


def shipped_catalogue(wanted_digest: str) -> Catalogue | None:
    """The bundled catalogue or an earlier release, if it has this digest."""
    bundled = load_catalogue()
    return bundled if bundled.digest == wanted_digest else find_release(wanted_digest)


def digest_of_copy(folder: str) -> str | None:
    """The digest of whatever records are in `folder`, valid or not; None if it cannot be worked out."""
    try:
        return digest(map(read_table, record_files(folder)))
    except (OutlastError, OSError, KeyError, TypeError, RecursionError):
        return None


def pinned_catalogue(root: str) -> Catalogue:
    """The one that the project's lock names, or the bundled one if it has no lock."""
    return locked_catalogue(root, lock) if (lock := find_lock(root)) else load_catalogue()


def locked_catalogue(root: str, lock: Lock) -> Catalogue:
    """Raises an error that says how to get the records, if they are not here."""
    file, pin = os.path.join(root, LOCK_FILE), lock.catalogue
    if pin.path is not None:
        return _vendored(file, lock, records_folder(root, pin.path))
    if catalogue := shipped_catalogue(pin.digest):
        return catalogue
    raise OutlastError(
        f"{file}: pins catalogue {pin.version}, which this outlast does not have. Its newest is "
        f"{load_catalogue().version}.\n"
        f"Upgrade outlast (release {lock.outlast} wrote the lock), or run `outlast catalogue pin` to move to that."
    )


def refuse_newer_harnesses(pinned: Catalogue, names: Iterable[str]) -> None:
    """A harness that this outlast knows and the pinned catalogue does not is no misspelling."""
    newer = set(load_catalogue().known_harness_ids) - set(pinned.known_harness_ids)
    if harness := next((each for name in names if (each := name.partition("@")[0]) in newer), None):
        raise OutlastError(
            f"{LOCK_FILE} pins catalogue {pinned.version}, which has no {harness}.\n"
            "Run `outlast catalogue pin` to move to this outlast's; `outlast catalogue diff` shows what that changes."
        )


def _vendored(file: str, lock: Lock, folder: str | None) -> Catalogue:
    pin = lock.catalogue
    if folder is None:
        raise unusable_lock(f"{file}: catalogue.path: '{pin.path}' is not a folder inside the project")
    if not os.path.isfile(os.path.join(folder, MANIFEST)):
        raise OutlastError(
            f"{file}: the vendored catalogue {pin.path} is missing.\n"
            "Restore it from version control, or run `outlast catalogue pin` to vendor this outlast's."
        )
    refuse_newer_schema(folder)
    if (shipped := shipped_catalogue(pin.digest)) and digest_of_copy(folder) == pin.digest:
        return attrs.evolve(shipped, folder=folder)  # Already validated, by CI.
    try:
        catalogue = load_catalogue(folder)
    except OutlastError as error:
        advice = "Restore it from version control."
        if digest_of_copy(folder) == pin.digest:
            advice = f"It was pinned by outlast {lock.outlast}: use that or a later release."
        raise OutlastError(f"{error}\n{advice}") from error
    if catalogue.digest != pin.digest:
        raise OutlastError(
            f"{file}: the records in {pin.path} do not match the pinned digest.\n"
            f"Restore them from version control, or accept them with `outlast catalogue pin --catalogue {pin.path}`."
        )
    return catalogue
