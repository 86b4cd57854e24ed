"""Which files git tracks and ignores. This is the only place that asks it whether a path is ignored."""

import os
import posixpath
from functools import cached_property
from typing import TYPE_CHECKING

from outlast.base.errors import OutlastError
from outlast.base.locations import is_git_root

if TYPE_CHECKING:
    from outlast.base.git import Git

# Asking about one path starts a process. Beyond this many, it is quicker to list all files.
_SINGLE_QUESTIONS = 8


class Checkout:
    """What git knows of the files under `root`. It is asked only when needed, and `failure` says why it did not answer.

    Paths are real and absolute, with forward slashes. Without a `root` there is no git to ask.
    """

    def __init__(self, root: str | None = None) -> None:
        self._root = root
        self._prefix = posixpath.join(root or "", "")
        self._ignored: dict[str, bool | None] = {}
        self._nested: dict[str, Checkout] = {}
        self.failure: str | None = None

    @cached_property
    def files(self) -> frozenset[str]:
        """Those in the index."""
        return self._listed("--cached")

    def ignores(self, path: str) -> bool | None:
        """Whether git ignores a path, which need not exist. None where git does not say.

        It never ignores a file that was added all the same. A submodule or another clone has its own rules.
        """
        if self._root is None or self.failure:
            return None
        if path == self._root or not path.startswith(self._prefix):
            return False
        if path not in self._ignored:
            self._ignored[path] = self._judge(path)
        return self._ignored[path]

    def _judge(self, path: str) -> bool | None:
        if len(self._ignored) >= _SINGLE_QUESTIONS:
            if self._is_shared(path):
                return False
            if os.path.isdir(folder := posixpath.dirname(path)) and self.ignores(folder):
                return True
        if inner := self._repository_around(path):
            return self.ignores(inner) or self._nested.setdefault(inner, Checkout(inner)).ignores(path)
        try:
            # With the index, git would take `[id]` for a pattern, and spare the path if a tracked file matches.
            return self._git.holds("check-ignore", "--quiet", "--no-index", "--", path) and not self._is_shared(path)
        except OutlastError:
            return False if path in self.files else None  # If git fails for every path, this notes why.

    def _is_shared(self, path: str) -> bool:
        """Listing the new files walks the whole tree, which is no use for a path that is tracked or is not there."""
        return path in self.files or (os.path.lexists(path) and path in self._new_files_and_shared_folders)

    def _repository_around(self, path: str) -> str | None:
        while (path := posixpath.dirname(path)).startswith(self._prefix) and path != self._root:
            if is_git_root(path):
                return path
        return None

    @cached_property
    def _new_files_and_shared_folders(self) -> frozenset[str]:
        new, folders = self._listed("--others", "--exclude-standard"), set[str]()
        for path in self.files | new:
            while (path := posixpath.dirname(path)) not in folders:
                folders.add(path)
        return new | folders

    @cached_property
    def _git(self) -> "Git":
        from outlast.base.git import Git  # It imports subprocess, which most hook runs do not need.

        return Git(self._root or "")

    def _listed(self, *options: str) -> frozenset[str]:
        if self._root is None:
            return frozenset()
        try:
            names = os.fsdecode(self._git.output("ls-files", "-z", *options)).split("\0")[:-1]
        except OutlastError as error:
            self.failure = str(error).removeprefix(f"{self._root}: ")
            return frozenset()
        return frozenset(map(self._prefix.__add__, names))
