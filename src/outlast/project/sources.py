"""Where a snapshot's files come from: the disk, memory, or one laid over another."""

import os
import stat
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from outlast.base.errors import OutlastError
from outlast.base.files import read_regular_file
from outlast.project import paths

EntryKind = Literal["file", "folder", "link", "other"]


class FolderListing(NamedTuple):
    """A folder's entries. `others` are all entries but real folders, so symlinks too."""

    folders: list[str]
    others: list[str]


class Source(Protocol):
    """Files by absolute path. No method follows a symlink in the path's last part."""

    def kind(self, path: str) -> EntryKind | None: ...

    def listing(self, folder: str) -> FolderListing:
        """Raises OSError if the folder cannot be listed."""

    def read(self, path: str) -> bytes:
        """Raises OutlastError if the file cannot be read."""

    def link_target(self, path: str) -> str: ...

    def modified(self, path: str) -> float: ...

    def is_executable(self, path: str) -> bool: ...


class Disk:
    """The files of this machine."""

    def kind(self, path: str) -> EntryKind | None:
        try:
            mode = os.lstat(path).st_mode
        except (OSError, ValueError):
            return None
        if stat.S_ISREG(mode):
            return "file"
        return "folder" if stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "other"

    def listing(self, folder: str) -> FolderListing:
        folders: list[str] = []
        others: list[str] = []
        with os.scandir(folder) as entries:
            for entry in entries:
                (folders if entry.is_dir(follow_symlinks=False) else others).append(entry.name)
        return FolderListing(folders, others)

    def read(self, path: str) -> bytes:
        return read_regular_file(path)

    def link_target(self, path: str) -> str:
        return os.readlink(path).replace(os.sep, "/")

    def modified(self, path: str) -> float:
        return os.lstat(path).st_mtime

    def is_executable(self, path: str) -> bool:
        return os.access(path, os.X_OK)  # Always true on Windows, which has no such bit.


class InMemory:
    """Files given as a mapping, later ones newer. With `base`, they lie over it, and None removes a file."""

    def __init__(
        self,
        files: Mapping[str, bytes | None],
        links: Mapping[str, str] | None = None,
        folders: tuple[str, ...] = (),
        base: Source | None = None,
    ) -> None:
        self._files, self._links, self._base = dict(files), dict(links or {}), base
        self._ages = {path: age for age, path in enumerate(files)}
        self._children: dict[str, set[str]] = {folder: set() for folder in folders}
        for path in (*files, *self._links, *folders):
            for step in paths.ancestors(path)[1:]:
                self._children.setdefault(paths.parent(step), set()).add(paths.name_of(step))

    def kind(self, path: str) -> EntryKind | None:
        if path in self._files:
            return None if self._files[path] is None else "file"
        if path in self._links:
            return "link"
        if path in self._children:
            return "folder"
        return self._base.kind(path) if self._base else None

    def listing(self, folder: str) -> FolderListing:
        beneath = self._base.listing(folder) if self._base and self._base.kind(folder) else FolderListing([], [])
        own = {name: self.kind(paths.child(folder, name)) for name in self._children.get(folder, ())}
        return FolderListing(
            [name for name in beneath.folders if name not in own] + [n for n, kind in own.items() if kind == "folder"],
            [name for name in beneath.others if name not in own]
            + [name for name, kind in own.items() if kind in ("file", "link")],
        )

    def read(self, path: str) -> bytes:
        content = self._files.get(path)
        if content is not None:
            return content
        if self._base and path not in self._files:
            return self._base.read(path)
        raise OutlastError(f"{path}: no such file")

    def link_target(self, path: str) -> str:
        return self._links[path] if path in self._links or not self._base else self._base.link_target(path)

    def modified(self, path: str) -> float:
        if self._base is None:
            return self._ages[path]
        return float("inf") if path in self._ages else self._base.modified(path)

    def is_executable(self, path: str) -> bool:
        """A file in memory is executable if it names its interpreter."""
        if self._base and path not in self._files:
            return self._base.is_executable(path)
        return self.read(path).startswith(b"#!")
