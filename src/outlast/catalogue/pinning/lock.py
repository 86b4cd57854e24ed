"""`outlast.lock`: the catalogue and the harness releases that a project has pinned."""

import os
import re

import attrs
import tomli_w

from outlast.base.boundary import is_in_git_folder, refuse_escape
from outlast.base.errors import OutlastError
from outlast.base.files import read_text, write_atomic
from outlast.base.locations import is_within
from outlast.catalogue.fields import key
from outlast.catalogue.outline import with_comments
from outlast.catalogue.source import (
    LOCK_FILE,
    Table,
    harness_folders,
    read_table,
)
from outlast.catalogue.versions import VERSION_PATTERN, is_version

FORMAT_VERSION = 1

_DIGEST_PATTERN = "^sha256:[0-9a-f]{64}$"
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
        raise unusable_lock(str(error)) from error
    if type(found := table.get("format_version")) is int and found > FORMAT_VERSION:
        raise OutlastError(
            f"{file}: is in format {found}, and this outlast reads up to {FORMAT_VERSION}. Upgrade outlast."
        )
    if lock := _plainly_valid(table):
        return lock
    from outlast.catalogue.validation import schema_faults

    raise unusable_lock("\n".join(map(str, schema_faults(table, "lock", file))) or f"{file}: not a lock")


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


def unusable_lock(reason: str) -> OutlastError:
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
    if not is_within(folder, top) or folder == top or is_in_git_folder(folder, top):
        return None
    refuse_escape(os.path.join(root, path))  # Such as a link to a folder that git ignores.
    return folder


def records_folder(root: str, path: str) -> str | None:
    """As `folder_in_project`, for a folder of records. Not even the names in one that leads elsewhere are read."""
    folder = folder_in_project(root, path)
    for harness in harness_folders(folder) if folder and os.path.isdir(folder) else ():
        refuse_escape(os.path.join(root, path, harness))
    return folder
