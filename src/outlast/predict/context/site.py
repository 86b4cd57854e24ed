"""Where a harness stands: its start folder, its home, and the folders that each place in a record means."""

import re
from collections.abc import Callable
from functools import cached_property

from outlast.catalogue.kinds.settings import Layer, Place
from outlast.catalogue.model import Release
from outlast.predict.results import Problem, ProblemCode
from outlast.project import paths
from outlast.project.find import find_files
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
    """One release at one start folder. It also collects the problems that the stages meet."""

    def __init__(self, release: Release, snapshot: Snapshot, start: str) -> None:
        self.release, self.snapshot, self.start = release, snapshot, start
        self.top = snapshot.root if snapshot.has_git else start
        self.main = main_checkout(snapshot)
        self.problems: set[Problem] = set()

    def report(self, code: ProblemCode, file: str, line: int, message: str, *records: str, target: str = "") -> None:
        if code != "unreadable" and not self.may_quote(file):
            message, target = f"has a problem ({code})", ""  # Either can hold a piece of the file.
        self.problems.add(Problem(file, line, code, message, records, target))

    def in_home(self, path: str) -> tuple[str, str] | None:
        """A path under `~`, as a folder and the rest, once the harness's variables have moved it."""
        if self.snapshot.home is None:
            return None
        for variable in self.release.harness.home_variables:
            value = self.snapshot.environ.get(variable.name, "").replace("\\", "/")
            if value and paths.is_inside(f"~/{path}", variable.replaces):
                return paths.join(self.start, self.with_tilde(value) or value), f"~/{path}"[
                    len(variable.replaces) + 1 :
                ]
        return self.snapshot.home, path

    @cached_property
    def _quotable_folders(self) -> tuple[str, ...]:
        own = filter(None, (self.in_home(folder.removeprefix("~/")) for folder in self.release.harness.own_folders))
        real = filter(None, (self.snapshot.resolve(paths.join(*located)) for located in own))
        return tuple(paths.child(folder, "") for folder in (self.snapshot.root, *real))

    def may_quote(self, file: str) -> bool:
        """An import or a symlink can name any file, so only the project's and the harness's own are ever shown."""
        return f"{file}/".startswith(self._quotable_folders)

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
            searches = [found] if (found := self.in_home(layer.path)) else []
        else:
            searches = [(folder, layer.path) for folder in self.folders(layer.folder)]
        return [file for folder, pattern in searches for file in find_files(self.snapshot, folder, pattern)]
