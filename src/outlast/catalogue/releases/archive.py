"""Writes and reads the archive of a released catalogue: its records as they were written, without comments or cases."""

import datetime
import gzip
import json
import os

from outlast.base.files import read_bytes, write_atomic
from outlast.catalogue.cache import CACHE_FILE, cached
from outlast.catalogue.loading import assemble, load_catalogue
from outlast.catalogue.model import Catalogue
from outlast.catalogue.source import MANIFEST, Table, read_table, record_files
from outlast.catalogue.stamp import is_stamped
from outlast.catalogue.versions import version_key

FOLDER = os.path.dirname(__file__)

_SUFFIX = ".json.gz"


def released_versions() -> list[str]:
    """Oldest first."""
    return sorted(
        (name.removesuffix(_SUFFIX) for name in os.listdir(FOLDER) if name.endswith(_SUFFIX)), key=version_key
    )


def find_release(digest: str) -> Catalogue | None:
    """The released catalogue whose records have this digest."""
    candidates = (load_release(version) for version in released_versions() if is_stamped(version, digest))
    return next((catalogue for catalogue in candidates if catalogue.digest == digest), None)


def load_release(version: str) -> Catalogue:
    """The `folder` of any but the bundled one is its archive."""
    if (bundled := load_catalogue()).version == version:
        return bundled
    file = os.path.join(FOLDER, version + _SUFFIX)
    return cached(lambda: assemble(version, read_archive(file)[1], file), file=f"{CACHE_FILE}.{version}")


def read_archive(file: str) -> tuple[Table, list[Table]]:
    """The manifest and the records."""
    manifest, *records = json.loads(gzip.decompress(read_bytes(file)))
    for item in (item for record in records for era in record["eras"] for item in era["evidence"]):
        item["date"] = datetime.date.fromisoformat(item["date"])
    return manifest, records


def write_archive(folder: str) -> str:
    """Archives the stamped catalogue in `folder`, unless that has been done. Returns the archive's path."""
    manifest = read_table(os.path.join(folder, MANIFEST))
    file = os.path.join(FOLDER, manifest["version"] + _SUFFIX)
    if not os.path.exists(file):
        text = json.dumps([manifest, *map(read_table, record_files(folder))], separators=(",", ":"), default=str)
        write_atomic(file, gzip.compress(text.encode(), mtime=0))
    return file
