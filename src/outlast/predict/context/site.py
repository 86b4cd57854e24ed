"""Where a harness stands: its start folder, its home, and the folders that each place in a record means."""

import re
from collections.abc import Callable
from functools import cached_property

from outlast.base.locations import moved_home
from outlast.catalogue.kinds.settings import Layer, Place
from outlast.catalogue.model import Release
from outlast.predict.results import Problem, ProblemCode
from outlast.project import paths
from outlast.project.find import find_files, is_ignored
from outlast.project.quoting import is_redirected, may_quote
from outlast.project.snapshot import Snapshot
from outlast.project.worktrees import main_checkout

ON_READ: frozenset[Place] = frozenset({"below", "off-chain", "same-prefix"})

PLACE_NAMES: dict[Place, str] = {
    "home": "in the home",
    "root": "at the root",
    "above-root": "in the folder that holds the root",
    "main-checkout": "in a worktree's main checkout",
    "start": "in the start folder",
    "chain": "from the root down to the start folder",
    "ancestors": "in the start folder and above",
    "chain-or-ancestors": "from the root down to the start folder",
    "below": "below the start folder",
    "off-chain": "beside and below the start folder",
    "same-prefix": "below the start folder",
}


class Site:
    """One release at one start folder, with the problems and the files that its prediction meets."""

    def __init__(self, release: Release, snapshot: Snapshot, start: str) -> None:
        self.release, self.snapshot, self.start = release, snapshot, start
        self.top = snapshot.root if snapshot.has_git else start
        self.main = main_checkout(snapshot)
        self.problems: set[Problem] = set()
        self.found_by_harness: set[str] = set()
        self.searches: set[tuple[str, str]] = set()
        self.ignore_lookups: set[tuple[str, tuple[str, ...], str]] = set()

    def report(self, code: ProblemCode, file: str, line: int, message: str, *records: str, target: str = "") -> None:
        self.problems.add(Problem(file, line, code, message, records, target))

    def find(self, folder: str, pattern: str, *, ignore_case: bool = False, hidden_names: bool = True) -> list[str]:
        self.searches.add((folder, pattern))
        return find_files(self.snapshot, folder, pattern, ignore_case=ignore_case, hidden_names=hidden_names)

    def is_ignored(self, path: str, ignore_files: tuple[str, ...], kept_in: str, *, is_folder: bool = False) -> bool:
        if not ignore_files:
            return False
        self.ignore_lookups.add((paths.parent(path), ignore_files, kept_in))
        return is_ignored(self.snapshot, path, ignore_files, kept_in, is_folder=is_folder)

    def in_home(self, path: str) -> tuple[str, str] | None:
        """A path under `~`, as a folder and the rest, once the harness's variables have moved it."""
        if self.snapshot.home is None:
            return None
        variables = ((each.name, each.replaces) for each in self.release.harness.home_variables)
        value, rest = moved_home(f"~/{path}", variables, self.snapshot.environ) or (self.snapshot.home, path)
        folder = value.replace("\\", "/")
        return paths.join(self.start, self.with_tilde(folder) or folder), rest

    @cached_property
    def _own_folders(self) -> list[str]:
        own = filter(None, (self.in_home(folder.removeprefix("~/")) for folder in self.release.harness.own_folders))
        return [self.snapshot.root, *filter(None, (self.snapshot.resolve(paths.join(*located)) for located in own))]

    def allow_quoting(self, via: str, named_in: str | None = None) -> None:
        """Lets reports quote a file that a record's own pattern found, or that the user's own file `named_in` names.

        A repository's imports, symlinks and settings can name any file, so they earn none this right.
        """
        if named_in and (named_in not in self.found_by_harness or paths.is_inside(named_in, self.snapshot.root)):
            return
        file = self.snapshot.file_at(via)
        is_own = file and any(paths.is_inside(file, folder) for folder in self._own_folders)
        if file and is_own and (file == via or not is_redirected(self.snapshot, via)):
            self.found_by_harness.add(file)

    def may_quote(self, file: str) -> bool:
        return may_quote(self.snapshot, file, self.found_by_harness)

    def with_tilde(self, path: str) -> str | None:
        """`path` with a leading `~/` expanded; None if it needs a home and there is none."""
        if not path.startswith("~/"):
            return path
        return self.snapshot.home and paths.child(self.snapshot.home, path[2:])

    def fill(self, pattern: str) -> str:
        if "{" not in pattern:
            return pattern
        root, name = self.snapshot.root, paths.name_of(self.start).lower()
        for mark, text in {"root-dashed": root, "main-dashed": self.main or root, "start-name": name}.items():
            pattern = pattern.replace(f"{{{mark}}}", re.sub("[^A-Za-z0-9]", "-", text))
        return pattern

    def folders(self, place: Place) -> list[str]:
        """The folders of a place in the project that is searched at start, outermost first."""
        if place in ("root", "start"):
            return [self.snapshot.root if place == "root" else self.start]
        if place == "main-checkout":
            return [self.main] if self.main else []
        above = [folder for folder in paths.ancestors(self.start) if folder not in self.snapshot.left_out]
        if place == "above-root":
            return [folder for folder in above if folder == paths.parent(self.snapshot.root)]
        if place == "ancestors" or (place == "chain-or-ancestors" and not self.snapshot.has_git):
            return above
        return [folder for folder in above if paths.is_inside(folder, self.top)]

    def covers(self, place: Place) -> Callable[[str], bool]:
        """Whether a folder belongs to a place that is searched on a read."""
        start, top = self.start, self.top
        if place == "off-chain":
            return lambda folder: paths.is_inside(folder, top) and not paths.is_inside(start, folder)
        prefix = start if place == "same-prefix" else paths.child(start, "")
        return lambda folder: folder.startswith(prefix) and folder != start

    def within(self, path: str, reach: str) -> bool:
        bound = {"inside-start": self.start, "inside-root": self.snapshot.root}.get(reach)
        return bound is None or paths.is_inside(path, bound)

    def layer_files(self, layer: Layer) -> list[str]:
        """The files of one layer that exist, weakest first."""
        if layer.folder == "home":
            searches = [located] if (located := self.in_home(layer.path)) else []
        else:
            searches = [(folder, layer.path) for folder in self.folders(layer.folder)]
        found = [via for folder, pattern in searches for via in self.find(folder, pattern)]
        for via in found:
            self.allow_quoting(via)
        return found
