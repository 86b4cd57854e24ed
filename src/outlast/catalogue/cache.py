"""Keeps the parsed bundled catalogue beside the package's bytecode, and on the same terms.

Parsing several hundred TOML files would otherwise cost more than a whole prediction.
"""

import contextlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable

from outlast.catalogue.model import Catalogue
from outlast.catalogue.source import BUNDLED, harness_folders
from outlast.errors import OutlastError
from outlast.files import write_atomic

_PACKAGE = os.path.dirname(__file__)
CACHE_FILE = os.path.join(_PACKAGE, "__pycache__", f"bundled.{sys.implementation.cache_tag}.pickle")
_SEAL_BYTES = 4


def _fingerprint(source: str) -> int:
    """Changes with any record, and with the code of the models."""
    folders = [_PACKAGE, os.path.join(_PACKAGE, "kinds"), source]
    folders += (os.path.join(source, harness) for harness in harness_folders(source))
    entries = (entry for folder in folders for entry in os.scandir(folder) if entry.name.endswith((".py", ".toml")))
    stamps = sorted(f"{entry.path} {entry.stat().st_size} {entry.stat().st_mtime_ns}" for entry in entries)
    return zlib.crc32("\n".join(stamps).encode(errors="replace"))


def _seal(fingerprint: int, content: bytes) -> bytes:
    """Covers the content too, because a damaged pickle can raise anything, or load."""
    return zlib.crc32(content, fingerprint).to_bytes(_SEAL_BYTES)


def cached(parse: Callable[[], Catalogue], source: str = BUNDLED, file: str = CACHE_FILE) -> Catalogue:
    fingerprint = _fingerprint(source)
    with contextlib.suppress(OSError), open(file, "rb") as stream:
        seal, content = stream.read(_SEAL_BYTES), stream.read()
        if seal == _seal(fingerprint, content):
            catalogue: Catalogue = pickle.loads(content)
            return catalogue
    catalogue = parse()
    if os.access(os.path.dirname(os.path.dirname(file)), os.W_OK):
        content = pickle.dumps(_with_behaviours(catalogue))
        with contextlib.suppress(OutlastError):
            write_atomic(file, _seal(fingerprint, content) + content)
    return catalogue


def _with_behaviours(catalogue: Catalogue) -> Catalogue:
    """Each is pickled apart, so that a command imports only the kinds of record that it uses."""
    from outlast.catalogue.kinds import all_kinds
    from outlast.catalogue.structure import structure

    kinds = all_kinds()
    behaviours = {
        (record.id, era.since): pickle.dumps(structure(era.behaviour, kinds[record.kind]))
        for record in catalogue.records.values()
        for era in record.eras
        if era.behaviour is not None
    }
    return Catalogue(catalogue.version, catalogue.digest, catalogue.records, catalogue.folder, behaviours)
