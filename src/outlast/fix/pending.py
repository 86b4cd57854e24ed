"""Changes to a repository that exist only in memory until they are written."""

import contextlib
import os
import pathlib
from itertools import chain
from typing import NamedTuple

from outlast.base.errors import OutlastError, cause
from outlast.base.files import read_bytes, write_atomic
from outlast.project import paths
from outlast.project.quoting import may_quote
from outlast.project.snapshot import Snapshot
from outlast.project.sources import EntryKind, FolderListing, InMemory


class RefusedError(OutlastError):
    """A change that is left to a person. The message is a clause that says why."""


class FileChange(NamedTuple):
    """One file's new content. `origin` differs from `path` for a move, and `before` is None for a new file.

    For a new symlink, `after` is its target.
    """

    origin: str
    path: str
    before: bytes | None
    after: bytes
    is_link: bool = False


class _Remembered:
    """A snapshot as the source of another, so that trying a change does not read the disk again."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def kind(self, path: str) -> EntryKind | None:
        return self._snapshot.kind(path)

    def listing(self, folder: str) -> FolderListing:
        listing = self._snapshot.listing(folder)
        return self._snapshot.source.listing(folder) if folder in self._snapshot.unreadable else listing

    def read(self, path: str) -> bytes:
        data = self._snapshot.read(path)
        return self._snapshot.source.read(path) if data is None else data

    def link_target(self, path: str) -> str:
        return self._snapshot.source.link_target(path)

    def is_executable(self, path: str) -> bool:
        return os.access(path, os.X_OK)

    def modified(self, path: str) -> float:
        return self._snapshot.source.modified(path)


class PendingChanges:
    """Edits and renames that are not yet written. Paths are real ones, as `place` gives them."""

    def __init__(self, base: Snapshot) -> None:
        self.base = base
        self._files: dict[str, bytes | None] = {}
        self._links: dict[str, str] = {}
        self.origins: dict[str, str] = {}

    def copy(self) -> "PendingChanges":
        other = PendingChanges(self.base)
        other._files, other._links, other.origins = dict(self._files), dict(self._links), dict(self.origins)
        return other

    def snapshot(self) -> Snapshot:
        return self.base.seen_through(InMemory(self._files, self._links, base=_Remembered(self.base)))

    def place(self, path: str) -> str:
        """Where writing to `path` would land. Refused unless that is an ordinary file of the repository."""
        base, real = self.base, self.base.resolve(path)
        if real is None:
            existing = next(step for step in reversed(paths.ancestors(path)) if base.resolve(step))
            rest = paths.relative(path, existing)
            folder = base.resolve(existing) or existing
            if base.kind(folder) != "folder" or base.kind(paths.child(folder, rest.partition("/")[0])):
                raise RefusedError(f"a file or a broken symlink is in the way of {base.display(path)}")
            real = paths.child(folder, rest)
        if not paths.is_inside(real, base.root) or ".git" in paths.relative(real, base.root).lower().split("/"):
            raise RefusedError(f"{base.display(path)} leads out of the repository")
        if real != path and not may_quote(base, real):
            raise RefusedError(f"{base.display(path)} is a symlink to a file that git ignores")
        if base.kind(real) not in ("file", None) or (base.kind(real) and base.read(real) is None):
            raise RefusedError(f"{base.display(path)} is not a file that can be read")
        return real

    def read(self, file: str) -> bytes | None:
        if file in self._files:
            return self._files[file]
        return self.base.read(file) if self.base.kind(file) else None

    def write(self, file: str, content: bytes) -> None:
        if content == self.read(file):
            raise RefusedError(f"{self.base.display(file)} has that already")
        if self.read(file) is None and self._is_taken(file):
            raise RefusedError(f"{self.base.display(file)} would clash with a name that is there")
        self._files[file] = content

    def move(self, file: str, target: str) -> None:
        content = self.read(file)
        if content is None or self._is_taken(target, but=file):
            raise RefusedError(f"{self.base.display(target)} exists already")
        self._files |= {file: None, target: content}
        self.origins[target] = self.origins.pop(file, file)

    def link(self, link: str, target: str) -> None:
        written = paths.relative(target, paths.parent(link))
        if self._links.get(link) != written and self._is_taken(link):
            raise RefusedError(f"{self.base.display(link)} exists already")
        self._links[link] = written

    def _is_taken(self, path: str, but: str = "") -> bool:
        """Names that differ only in letter case are one name on some of the team's disks."""
        folder, name = paths.parent(path), paths.name_of(path).lower()
        entries = chain(*self.base.listing(folder)) if self.base.kind(folder) == "folder" else ()
        is_on_disk = any(each.lower() == name and paths.child(folder, each) != but for each in entries)
        return (
            is_on_disk or self._files.get(path) is not None or not self._links.keys().isdisjoint(paths.ancestors(path))
        )

    def changes(self) -> list[FileChange]:
        changed = ((self.origins.get(path, path), path, after) for path, after in sorted(self._files.items()))
        return [
            FileChange(origin, path, self.base.read(origin) if self.base.kind(origin) else None, after)
            for origin, path, after in changed
            if after is not None
        ] + [FileChange(link, link, None, os.fsencode(target), True) for link, target in sorted(self._links.items())]


def _is_respelt(origin: str, path: str) -> bool:
    """Whether `path` exists only because the disk ignores case. Not every such disk gives both names one inode."""
    return path.lower() == origin.lower() and paths.name_of(path) not in os.listdir(paths.parent(path))


def write_changes(changes: list[FileChange]) -> None:
    """Nothing is written if any file has changed meanwhile or is read-only. Each step leaves every file whole."""
    for origin, path, before, *_ in changes:
        is_taken = path != origin and os.path.lexists(path) and not _is_respelt(origin, path)
        found = read_bytes(origin) if os.path.lexists(origin) else None
        if is_taken or found != before or paths.portable(origin) != origin:
            raise OutlastError(
                f"{path}: changed while the fix was being worked out. Nothing was written; run it again."
            )
        folder = next(filter(os.path.isdir, reversed(paths.ancestors(origin))))
        for place in (folder,) if before is None else (folder, origin):
            if not os.access(place, os.W_OK):
                raise OutlastError(f"{place}: is read-only. Nothing was written.")
    for done, change in enumerate(changes):
        try:
            _write(change)
        except OutlastError as error:
            raise OutlastError(f"{error}. {done} of {len(changes)} files were changed; run it again.") from error


def _sweep(change: FileChange) -> None:
    """Removes the scratch copy of this very change that a killed run left beside its file."""
    for scratch in pathlib.Path(change.origin).parent.glob(".outlast-*.tmp"):
        with contextlib.suppress(OSError, OutlastError):
            if change.after.startswith(read_bytes(scratch)):
                scratch.unlink()


def _write(change: FileChange) -> None:
    if change.after != change.before and not change.is_link:
        _sweep(change)
        write_atomic(change.origin, change.after)
    try:
        os.makedirs(paths.parent(change.path), exist_ok=True)
        if change.is_link:
            target = os.fsdecode(change.after)
            is_folder = os.path.isdir(paths.join(paths.parent(change.path), target))
            os.symlink(os.path.normpath(target), change.path, target_is_directory=is_folder)
        elif change.path != change.origin:
            os.rename(change.origin, change.path)
    except OSError as error:
        raise OutlastError(f"{change.origin}: cannot {'link' if change.is_link else 'move'}: {cause(error)}") from error
