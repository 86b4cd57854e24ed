"""`outlast.lock`: the catalogue and the harness releases that a project has pinned."""

import os
import re
from collections.abc import Iterable

import attrs
import tomli_w

from outlast.base.boundary import is_in_git_folder, refuse_escape
from outlast.base.errors import OutlastError
from outlast.base.files import read_text, write_atomic
from outlast.base.locations import is_within
from outlast.catalogue.fields import key
from outlast.catalogue.loading import digest, load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.outline import with_comments
from outlast.catalogue.source import (
    LOCK_FILE,
    MANIFEST,
    Table,
    bundled_manifest,
    harness_folders,
    read_table,
    record_files,
    refuse_newer_schema,
)
from outlast.catalogue.versions import VERSION_PATTERN, is_version

FORMAT_VERSION = 1

_DIGEST_PATTERN = "^sha256:[0-9a-f]{64}$"
_KINDS_THAT_NAME_NO_FILE = ("budget", "fate", "note")
_HEADER = "# Written by `outlast catalogue pin`. Commit it.\n"


@attrs.frozen(kw_only=True)
class Pin:
    """The catalogue that a lock names."""

    version: str = key("Its version.", pattern=VERSION_PATTERN)
    digest: str = key("The digest of its records.", pattern=_DIGEST_PATTERN)
    path: str | None = key("The vendored copy, from the lock's folder.", None, minLength=1)
    own: bool = key("Whether that copy holds the project's own records, which `pin` must not replace.", False)


@attrs.frozen(kw_only=True)
class Lock:
    """`outlast.lock`, at a project's root."""

    format_version: int = key("The format of this file.", minimum=1)
    outlast: str = key("The release of outlast that wrote it.")
    catalogue: Pin = key("What predictions are made from.")
    harnesses: dict[str, str] = key(
        "Each harness's release, by id.", additionalProperties={"type": "string", "pattern": VERSION_PATTERN}
    )


def find_lock(root: str) -> Lock | None:
    return read_lock(root) if os.path.lexists(os.path.join(root, LOCK_FILE)) else None


def read_lock(root: str) -> Lock:
    file = os.path.join(root, LOCK_FILE)
    try:
        table = read_table(file)
    except OutlastError as error:
        raise _unusable(str(error)) from error
    if type(found := table.get("format_version")) is int and found > FORMAT_VERSION:
        raise OutlastError(
            f"{file}: is in format {found}, and this outlast reads up to {FORMAT_VERSION}. Upgrade outlast."
        )
    if lock := _plainly_valid(table):
        return lock
    from outlast.catalogue.validation import schema_faults

    raise _unusable("\n".join(map(str, schema_faults(table, "lock", file))) or f"{file}: not a lock")


def _plainly_valid(table: Table) -> Lock | None:
    """Every command of a pinned project reads the lock, so jsonschema is imported only to explain a bad one."""
    try:
        pin = Pin(**table["catalogue"])
        lock = attrs.evolve(Lock(**table), catalogue=pin)
        checks = (
            type(lock.format_version) is int and lock.format_version == FORMAT_VERSION,
            type(pin.own) is bool,
            re.fullmatch(_DIGEST_PATTERN, pin.digest),
            *map(is_version, (pin.version, *lock.harnesses.values())),
            *(type(text) is str and text for text in (lock.outlast, "." if pin.path is None else pin.path)),
        )
    except (KeyError, TypeError, AttributeError):
        return None
    return lock if all(checks) else None


def _unusable(reason: str) -> OutlastError:
    return OutlastError(f"{reason}\nCorrect {LOCK_FILE}, or delete it and run `outlast catalogue pin`.")


def write_lock(root: str, lock: Lock) -> None:
    file = os.path.join(root, LOCK_FILE)
    text = tomli_w.dumps(attrs.asdict(lock, filter=lambda field, value: value is not field.default))
    write_atomic(file, with_comments(text, read_text(file)) if os.path.exists(file) else _HEADER + text)


def folder_in_project(root: str, path: str) -> str | None:
    """The real folder at `path`, if that is beneath `root` and not in `.git`."""
    if "\0" in path:
        return None
    top, folder = os.path.realpath(root), os.path.realpath(os.path.join(root, path.replace("\\", "/")))
    return folder if is_within(folder, top) and folder != top and not is_in_git_folder(folder, top) else None


def digest_of_copy(folder: str) -> str | None:
    """The digest of whatever records are in `folder`, valid or not; None if it cannot be worked out."""
    try:
        return digest(map(read_table, record_files(folder)))
    except (OutlastError, OSError, KeyError, TypeError, RecursionError):
        return None


def locked_catalogue(root: str, lock: Lock) -> Catalogue:
    """The very records that were pinned, or an error that says how to get them."""
    file, pin = os.path.join(root, LOCK_FILE), lock.catalogue
    if pin.path is not None:
        return _vendored(file, lock, folder_in_project(root, pin.path))
    bundled = load_catalogue()
    if bundled.digest != pin.digest:
        raise OutlastError(
            f"{file}: pins catalogue {pin.version} (digest {pin.digest[7:19]}), but this outlast has "
            f"{bundled.version} (digest {bundled.digest[7:19]}).\n"
            "To move to this catalogue, run `outlast catalogue pin`.\n"
            f"To keep the pinned one, install outlast {lock.outlast} and run `outlast catalogue pin --vendor`."
        )
    return bundled


def refuse_newer_harnesses(pinned: Catalogue, names: Iterable[str]) -> None:
    """A harness that this outlast knows and the pinned catalogue does not is no misspelling."""
    newer = set(load_catalogue().known_harness_ids) - set(pinned.known_harness_ids)
    if harness := next((each for name in names if (each := name.partition("@")[0]) in newer), None):
        raise OutlastError(
            f"{LOCK_FILE} pins catalogue {pinned.version}, which has no {harness}.\n"
            "Run `outlast catalogue pin` to move to this outlast's; `outlast catalogue diff` shows what that changes."
        )


def _vendored(file: str, lock: Lock, folder: str | None) -> Catalogue:
    pin, bundled = lock.catalogue, load_catalogue()
    if folder is None:
        raise _unusable(f"{file}: catalogue.path: '{pin.path}' is not a folder inside the project")
    if not os.path.isfile(manifest := os.path.join(folder, MANIFEST)):
        raise OutlastError(
            f"{file}: the vendored catalogue {pin.path} is missing.\n"
            "Restore it from version control, or run `outlast catalogue pin` to vendor this outlast's."
        )
    for harness in harness_folders(folder):
        refuse_escape(os.path.join(folder, harness))
    refuse_newer_schema(folder)
    if bundled.digest == pin.digest == digest_of_copy(folder) and read_table(manifest) == bundled_manifest():
        return attrs.evolve(bundled, folder=folder)  # Already validated, by CI.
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
    return attrs.evolve(catalogue, untrusted=_names_other_files(catalogue, bundled))


def _names_other_files(catalogue: Catalogue, shipped: Catalogue) -> bool:
    """Whether a record that says where to look is not outlast's own."""
    pointing = (record for record in catalogue.records.values() if record.kind not in _KINDS_THAT_NAME_NO_FILE)
    return any(record != shipped.records.get(record.id) for record in pointing)
