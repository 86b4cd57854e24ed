"""Whether a file is one that the whole team has, or one that git keeps to a single checkout."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from outlast.base.errors import OutlastError
from outlast.project import paths
from outlast.project.find import is_ignored
from outlast.project.snapshot import Snapshot
from outlast.project.sources import Disk, EntryKind, FolderListing

if TYPE_CHECKING:
    from outlast.base.git import Git


class Tracked:
    """What git knows of the files under `root`. It is asked only when needed, and `failure` says why it did not answer.

    Without a `root` or an answer, no file is tracked, and `.gitignore` files are read instead. `guessed` has the
    paths that were then taken as ignored.
    """

    def __init__(self, root: str | None = None) -> None:
        self._root = root
        self._ignored: dict[str, bool] = {}
        self.failure: str | None = None
        self.guessed: set[str] = set()

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Tracked":
        return cls(snapshot.root if snapshot.has_git and isinstance(snapshot.source, Disk) else None)

    @cached_property
    def _git(self) -> "Git":
        from outlast.base.git import Git  # Most predictions never ask, and it imports subprocess.

        return Git(self._root or "")

    def _listed(self, *options: str) -> frozenset[str]:
        if self._root is None:
            return frozenset()
        try:
            names = os.fsdecode(self._git.output("ls-files", "-z", *options)).split("\0")[:-1]
        except OutlastError as error:
            self.failure = str(error).removeprefix(f"{self._root}: ")
            return frozenset()
        return frozenset(map(paths.child(self._root, "").__add__, names))

    @cached_property
    def files(self) -> frozenset[str]:
        """Those in the index."""
        return self._listed("--cached")

    @cached_property
    def _new_files(self) -> frozenset[str]:
        return self._listed("--others", "--exclude-standard")

    def is_private(self, snapshot: Snapshot, path: str) -> bool:
        """Whether git ignores a path, which need not exist. It never ignores a file that was added all the same."""
        path = paths.child(snapshot.resolve(paths.parent(path)) or paths.parent(path), paths.name_of(path))
        if path in self.files or path in self._new_files:
            return False
        if self._root is None or self.failure:
            if is_ignored(snapshot, path, (".gitignore",), snapshot.root):
                self.guessed.add(path)
            return path in self.guessed
        if path not in self._ignored:
            self._ignored[path] = self._git.answer("check-ignore", "--quiet", "--", path) is not None
        return self._ignored[path]

    def may_be_absent(self, snapshot: Snapshot, path: str) -> bool:
        """Whether only some checkouts have a path: it is ignored, or in a submodule that was not fetched."""
        folders = (each for each in paths.ancestors(path) if snapshot.kind(each) == "folder" and each in self.files)
        return self.is_private(snapshot, path) or any(not any(snapshot.listing(each)) for each in folders)


class TrackedFiles(Disk):
    """The disk without the files that are not in git's index, as a commit would have it."""

    def __init__(self, root: str) -> None:
        tracked = Tracked(root)
        self._root, self._files = root, tracked.files
        if tracked.failure:
            raise OutlastError(f"{root}: cannot tell which files are tracked: {tracked.failure}")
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
