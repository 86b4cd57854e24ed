"""Disks that ignore letter case, as those of macOS and Windows usually do."""

import os
import unicodedata

from outlast.project import paths
from outlast.project.sources import Disk, EntryKind, FolderListing


def disk_ignores_case(folder: str) -> bool:
    """Tried on an entry of the folder itself, since each disk has its own rule."""
    try:
        names = set(os.listdir(folder))
    except OSError:
        return False
    others = (name.swapcase() for name in names if name.isascii())
    absent = next((name for name in others if name not in names), None)
    return absent is not None and os.path.lexists(paths.child(folder, absent))


def name_key(name: str) -> str:
    """The same for all names that such a disk takes for one."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


class ExactNames(Disk):
    """A disk that ignores case, made to know each file beneath `root` by its listed name alone, as Linux does.

    That also shuts out the other names that Windows has for a file, such as `GIT~1` and `.env.`.
    """

    def __init__(self, root: str) -> None:
        self._root = root
        self._listings: dict[str, FolderListing] = {}

    def kind(self, path: str) -> EntryKind | None:
        if path.startswith("//") and paths.top_of(path) != paths.top_of(self._root):
            return None  # Windows would log in to whichever server an import names.
        kind, folder = super().kind(path), paths.parent(path)
        if kind is None or not paths.is_inside(folder, self._root):
            return kind
        try:
            return kind if any(paths.name_of(path) in names for names in self.listing(folder)) else None
        except OSError:
            return kind

    def listing(self, folder: str) -> FolderListing:
        if folder not in self._listings:
            self._listings[folder] = super().listing(folder)
        return self._listings[folder]
