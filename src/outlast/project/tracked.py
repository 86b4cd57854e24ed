"""Whether a file is one that the whole team has, or one that git keeps to a single checkout."""

import os
from functools import cached_property

from outlast.base.errors import OutlastError
from outlast.project import paths
from outlast.project.find import is_ignored
from outlast.project.snapshot import Snapshot
from outlast.project.sources import Disk


class Tracked:
    """The files in git's index. Git is asked once, if at all. Without a `root`, or without git, there are none."""

    def __init__(self, root: str | None = None) -> None:
        self._root = root

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Tracked":
        return cls(snapshot.root if snapshot.has_git and isinstance(snapshot.source, Disk) else None)

    @cached_property
    def _files(self) -> frozenset[str]:
        from outlast.base.git import Git

        if self._root is None:
            return frozenset()
        try:
            names = os.fsdecode(Git(self._root).output("ls-files", "-z", "--cached")).split("\0")[:-1]
        except OutlastError:
            return frozenset()
        prefix = paths.child(self._root, "")
        return frozenset(prefix + name for name in names)

    def __contains__(self, path: str) -> bool:
        return path in self._files


def is_private(snapshot: Snapshot, path: str, tracked: Tracked) -> bool:
    """`.gitignore` has no say over a file that was added all the same."""
    return is_ignored(snapshot, path, (".gitignore",), snapshot.root) and path not in tracked


def is_in_absent_submodule(snapshot: Snapshot, path: str, tracked: Tracked) -> bool:
    """A clone leaves each submodule as an empty folder, unless it is asked for them."""
    folders = (each for each in paths.ancestors(path)[:-1] if snapshot.kind(each) == "folder")
    return any(
        not any(snapshot.listing(each)) and each in tracked for each in folders if paths.is_inside(each, snapshot.root)
    )
