"""The choice of catalogue for a project that has a lock or records of its own. Other projects never import this."""

import os

from outlast.catalogue.model import suggest
from outlast.catalogue.pinning.choice import Choice, Origin, Warn, for_project, named_catalogue
from outlast.catalogue.pinning.lock import Lock, find_lock
from outlast.catalogue.pinning.locked import pinned_catalogue, shipped_catalogue
from outlast.catalogue.pinning.own_records import is_own_records_folder, with_own_records
from outlast.catalogue.source import LOCK_FILE


def choose_pinned(path: str | None, root: str, warn: Warn) -> Choice:
    """A `path` that names the project's own records says that the user trusts them."""
    lock = find_lock(root)
    if path is not None and not is_own_records_folder(path, root):
        given = named_catalogue(path)
        if lock and given.digest != lock.catalogue.digest:
            warn(f"{path} is not the catalogue that {LOCK_FILE} pins ({lock.catalogue.version}).")
        return Choice(for_project(given, root), lock.harnesses if lock else {}, "given", warn)
    base = pinned_catalogue(root)
    catalogue = with_own_records(base, root)
    origin = _origin(lock) if catalogue is base else "own records"
    if path is None and not shipped_catalogue(catalogue.digest):
        from outlast.catalogue.pinning.trust import as_untrusted

        catalogue = as_untrusted(catalogue)
    if catalogue.untrusted:
        warn(
            "this project's own records say where to look, so your home and the files that git ignores are left out. "
            f"If you trust them, add --catalogue {os.path.relpath(catalogue.folder)}."
        )
    pinned, known = lock.harnesses if lock else {}, catalogue.known_harness_ids
    for harness in pinned:
        if harness not in known:
            warn(f"{LOCK_FILE} pins '{harness}', which its catalogue lacks. {suggest(harness, known)}")
    return Choice(for_project(catalogue, root), pinned, origin, warn)


def _origin(lock: Lock | None) -> Origin:
    if lock is None:
        return "bundled"
    return "vendored" if lock.catalogue.path else "pinned"
