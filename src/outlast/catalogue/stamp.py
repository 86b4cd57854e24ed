"""A catalogue's version: a date, then the start of its digest, so that records cannot change under one version.

The manifest names the last release. Records that differ from it have that version, `.edited.`, and their own digest.
"""

import datetime
import os
import re

import attrs

from outlast.base.files import read_text, write_atomic
from outlast.catalogue.fields import key
from outlast.catalogue.source import MANIFEST, read_table
from outlast.catalogue.versions import VERSION_PATTERN

_EDITED = ".edited."
_STAMP = re.compile(r"(\d{4})\.(\d\d)\.(\d\d)(?:\.(\d{1,6}))?\+([0-9a-f]{8})")


@attrs.frozen(kw_only=True)
class Manifest:
    """`catalogue.toml`, which makes a folder a catalogue."""

    version: str = key("The last release. Only `outlast catalogue stamp` writes it.", pattern=VERSION_PATTERN)
    schema_version: int = key("The record schema that a reader must know.", minimum=1)


def _mark(digest: str) -> str:
    return digest.partition(":")[2][:8]


def is_stamped(version: str, digest: str) -> bool:
    found = _STAMP.fullmatch(version)
    return found is not None and found[5] == _mark(digest)


def last_release(version: str) -> str:
    """The release that a version is, or was edited from."""
    return version.partition(_EDITED)[0]


def edited_version(version: str, digest: str) -> str:
    return f"{last_release(version)}{_EDITED}{_mark(digest)}" if "+" in version else f"{version}+edited.{_mark(digest)}"


def current_version(written: str, digest: str) -> str:
    """The version of the records with this digest, whose manifest says `written`."""
    return edited_version(written, digest) if stamped_on(written) and not is_stamped(written, digest) else written


def stamped_on(version: str) -> datetime.date | None:
    found = _STAMP.fullmatch(version)
    try:
        return datetime.date(*map(int, found.groups()[:3])) if found else None
    except ValueError:
        return None


def next_version(version: str, digest: str, today: datetime.date) -> str:
    """`version` if it fits the digest; else one that sorts after it, even on a clock that is behind."""
    if is_stamped(version, digest):
        return version
    found, day = _STAMP.fullmatch(version), stamped_on(version)
    if found and day and day >= today:
        return f"{day:%Y.%m.%d}.{int(found[4] or 0) + 1}+{_mark(digest)}"
    return f"{today:%Y.%m.%d}+{_mark(digest)}"


def write_manifest(folder: str, **values: object) -> None:
    import tomli_w

    from outlast.catalogue.outline import with_comments

    file = os.path.join(folder, MANIFEST)
    fresh = "#:schema ../schemas/manifest.schema.json\n" + tomli_w.dumps(read_table(file) | values)
    write_atomic(file, with_comments(fresh, read_text(file)))
