"""Copies a catalogue into a project, with the schemas that its files name for editors."""

import os
import shutil
from collections.abc import Collection, Iterator

import tomli_w

from outlast.base.errors import OutlastError
from outlast.base.files import read_bytes, write_atomic
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.locked import digest_of_copy
from outlast.catalogue.releases.archive import read_archive
from outlast.catalogue.source import MANIFEST, SCHEMAS, case_files, harness_folders, record_files, refuse_newer_schema

DEFAULT_PATH = ".outlast/catalogue"

_HINTED_SCHEMAS = ("record", "case", "manifest")


def catalogue_files(folder: str) -> list[str]:
    cases = [file for harness in harness_folders(folder) for file in case_files(folder, harness)]
    return [os.path.join(folder, MANIFEST), *record_files(folder), *cases]


def vendor(catalogue: Catalogue, target: str, replaceable: Collection[str]) -> None:
    """Makes `target` a copy. Records already there are replaced only if their digest is among `replaceable`."""
    if os.path.realpath(catalogue.folder) != target:
        if os.path.exists(target) and os.listdir(target):
            _check_replaceable(target, (*replaceable, catalogue.digest))
        _swap_in(catalogue.folder, target)
    for name in (f"{schema}.schema.json" for schema in _HINTED_SCHEMAS):
        hinted = os.path.join(os.path.dirname(target), "schemas", name)
        # Through a symlink, a write could land anywhere.
        if os.path.realpath(hinted) == hinted:
            write_atomic(hinted, read_bytes(os.path.join(SCHEMAS, name)))


def _check_replaceable(target: str, digests: Collection[str]) -> None:
    if not os.path.isfile(os.path.join(target, MANIFEST)):
        raise OutlastError(f"{target}: is not a catalogue, and not empty. Move it away first.")
    refuse_newer_schema(target)
    if digest_of_copy(target) not in digests:
        raise OutlastError(
            f"{target}: has records of this project's own, and they would be lost.\n"
            f"Keep them with `outlast catalogue pin --catalogue {target}`, or move the folder away first."
        )


def _contents(source: str) -> Iterator[tuple[str, bytes]]:
    """Each file of a catalogue's folder or archive, by its path within the catalogue."""
    if os.path.isdir(source):
        yield from ((os.path.relpath(file, source), read_bytes(file)) for file in catalogue_files(source))
        return
    manifest, records = read_archive(source)
    yield MANIFEST, tomli_w.dumps(manifest).encode()
    yield from ((f"{record['id']}.toml", tomli_w.dumps(record).encode()) for record in records)


def _swap_in(source: str, target: str) -> None:
    """The copy is built aside, so that the target is never half of each."""
    fresh, old = (os.path.join(_staging(target), name) for name in ("fresh", "old"))
    os.makedirs(_staging(target))
    try:
        for name, content in _contents(source):
            copy = os.path.join(fresh, name)
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            with open(copy, "wb") as stream:
                stream.write(content)
        if os.path.exists(target):
            _keep_other_files(target, fresh)
            os.rename(target, old)
        os.rename(fresh, target)
    finally:
        recover(target)


def _staging(target: str) -> str:
    return os.path.join(os.path.dirname(target), ".pinning")


def recover(target: str) -> None:
    """Clears up after a swap, however far it got. Between its two renames, the user's files are only in `old`."""
    old = os.path.join(_staging(target), "old")
    if not os.path.lexists(target) and os.path.isdir(old) and os.path.realpath(old) == old:
        os.rename(old, target)
    if os.path.islink(_staging(target)):
        os.unlink(_staging(target))
    elif os.path.exists(_staging(target)):
        shutil.rmtree(_staging(target))


def _keep_other_files(target: str, fresh: str) -> None:
    """Whatever the user keeps beside the records, such as a README or a case of their own."""
    records = set(record_files(target))

    def superseded(folder: str, names: list[str]) -> list[str]:
        paths = {name: os.path.join(folder, name) for name in names}
        return [
            name
            for name, path in paths.items()
            if path in records or os.path.isfile(os.path.join(fresh, os.path.relpath(path, target)))
        ]

    shutil.copytree(target, fresh, symlinks=True, ignore=superseded, dirs_exist_ok=True)
