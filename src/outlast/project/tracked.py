"""Whether a file is one that the whole team has, or one that git keeps to a single checkout."""

from outlast.base.checkout import Checkout
from outlast.base.errors import OutlastError
from outlast.project import paths
from outlast.project.find import is_ignored
from outlast.project.snapshot import Snapshot
from outlast.project.sources import Disk, EntryKind, FolderListing

_IGNORE_FILES = (".gitignore", ".git/info/exclude")


def is_private(snapshot: Snapshot, path: str) -> bool:
    """Whether git ignores a path, which need not exist. Where git does not say, the ignore files are read instead."""
    path = paths.child(snapshot.resolve(paths.parent(path)) or paths.parent(path), paths.name_of(path))
    if (answer := snapshot.checkout.ignores(path)) is not None:
        return answer
    if is_ignored(snapshot, path, _IGNORE_FILES, snapshot.root):
        guessed_private(snapshot).add(path)
    return path in guessed_private(snapshot)


def guessed_private(snapshot: Snapshot) -> set[str]:
    """The paths that were taken as ignored without git's word."""
    return snapshot.derived("guessed private", set)


def may_be_absent(snapshot: Snapshot, path: str) -> bool:
    """Whether only some checkouts have a path: it is ignored, or in a submodule that was not fetched."""
    submodules = (f for f in paths.ancestors(path) if snapshot.kind(f) == "folder" and f in snapshot.checkout.files)
    return is_private(snapshot, path) or any(not any(snapshot.listing(folder)) for folder in submodules)


class TrackedFiles(Disk):
    """The disk without the files that are not in git's index, as a commit would have it."""

    def __init__(self, root: str, checkout: Checkout) -> None:
        self._root, self._files = root, checkout.files
        if checkout.failure:
            raise OutlastError(f"{root}: cannot tell which files are tracked: {checkout.failure}")
        self._folders = {above for folder in set(map(paths.parent, self._files)) for above in paths.ancestors(folder)}

    def _has(self, path: str) -> bool:
        """A submodule is one entry of the index, which stands for all beneath it."""
        if path in self._files or path in self._folders or not paths.is_inside(path, self._root):
            return True
        return paths.name_of(path) == ".git" or not self._files.isdisjoint(paths.ancestors(path))

    def kind(self, path: str) -> EntryKind | None:
        return super().kind(path) if path == self._root or self._has(path) else None

    def listing(self, folder: str) -> FolderListing:
        kept = ([name for name in names if self._has(paths.child(folder, name))] for names in super().listing(folder))
        return FolderListing(*kept)
