"""Where a harness stands: its start folder, its home, and the folders that each place in a record means."""

from collections.abc import Callable, Iterable
from functools import cached_property

from outlast.base.locations import moved_home
from outlast.catalogue.kinds.settings import Place
from outlast.catalogue.model import Release
from outlast.predict.results import Problem, ProblemCode
from outlast.project import paths
from outlast.project.find import find_files, is_ignored
from outlast.project.quoting import is_redirected, may_quote
from outlast.project.snapshot import Snapshot
from outlast.project.worktrees import main_checkout

SYSTEM_ROOT_VARIABLE = "OUTLAST_SYSTEM_ROOT"
HOME = "~"
ON_READ: frozenset[Place] = frozenset({"below", "off-chain", "same-prefix"})

PLACE_NAMES: dict[Place, str] = {
    "home": "in the home",
    "system": "in the system's folder",
    "plugins": "in a plugin",
    "named": "in an added folder",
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


def place_name(place: Place) -> str:
    """The value of the source `place`."""
    return {"home": "home", "system": "system", "plugins": "plugin", "named": "added"}.get(place, "project")


class Site:
    """One release at one start folder, with the problems and the files that its prediction meets."""

    def __init__(self, release: Release, snapshot: Snapshot, start: str) -> None:
        self.release, self.snapshot, self.start = release, snapshot, start
        self.top = snapshot.root if snapshot.has_git else start
        self.main = main_checkout(snapshot)
        self.problems: set[Problem] = set()
        self.found_by_harness: set[str] = set()
        self.users_files: set[str] = set()
        self.searches: set[tuple[str, str]] = set()
        self.ignore_lookups: set[tuple[str, tuple[str, ...], str]] = set()

    def report(
        self, code: ProblemCode, file: str, line: int, message: str, *records: str, target: str = "", remedy: str = ""
    ) -> None:
        self.problems.add(Problem(file, line, code, message, records, target, remedy))

    def find(self, folder: str, pattern: str, *, ignore_case: bool = False, hidden_names: bool = True) -> list[str]:
        """The matches of a glob that is absolute, starts `~/`, or is relative to `folder`, which may be HOME."""
        located = self._located_glob(folder, pattern)
        if located is None:
            return []
        self.searches.add(located)
        return find_files(self.snapshot, *located, ignore_case=ignore_case, hidden_names=hidden_names)

    def _located_glob(self, folder: str, pattern: str) -> tuple[str, str] | None:
        if pattern.startswith("~/"):
            return (self.snapshot.home, pattern[2:]) if self.snapshot.home else None
        if paths.is_absolute(pattern):
            top, _, rest = pattern.partition("/")
            return f"{top}/", rest
        return self.in_home(pattern) if folder == HOME else (folder, pattern)

    def anywhere(self, pattern: str) -> list[tuple[str, str]]:
        """Where a glob leads, as a folder and the rest. A relative one counts from the start folder and all above."""
        located = (self._located_glob(folder, pattern) for folder in self.folders("ancestors"))
        return list(dict.fromkeys(filter(None, located)))

    def find_anywhere(self, pattern: str) -> list[str]:
        return [via for located in self.anywhere(pattern) for via in self.find(*located)]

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
        spelt = [paths.join(*located) for located in own]
        return [self.snapshot.root, *spelt, *filter(None, map(self.snapshot.resolve, spelt))]

    def _earned(self, via: str, named_in: Iterable[str | None]) -> str | None:
        """The real file, if the harness's own rules lead to it or one of the user's own files names it.

        A repository's imports, symlinks and settings can name any file, so nothing that they choose counts.
        """
        file, namers = self.snapshot.file_at(via), set(named_in) - {None}
        if file is None or not namers <= self.users_files:
            return None
        if file == via and not namers:
            return file
        is_own = any(paths.is_inside(file if namers else via, folder) for folder in self._own_folders)
        return file if is_own and not is_redirected(self.snapshot, via) else None

    def note_users_file(self, via: str, *named_in: str | None) -> None:
        """Lets a file outside the project vouch for those that it names."""
        if (file := self._earned(via, named_in)) and not paths.is_inside(file, self.snapshot.root):
            self.users_files.add(file)

    def allow_quoting(self, via: str, *named_in: str | None) -> None:
        if file := self._earned(via, named_in):
            self.found_by_harness.add(file)
            self.users_files.update(() if paths.is_inside(file, self.snapshot.root) else [file])

    def may_quote(self, file: str) -> bool:
        return may_quote(self.snapshot, file, self.found_by_harness)

    def is_missing(self, path: str) -> bool:
        """Only a file that the repository would share or the user would keep: others may be built later."""
        snapshot = self.snapshot
        if paths.is_inside(path, snapshot.root):
            return snapshot.file_at(path) is None and self.may_quote(path)
        return snapshot.home is not None and paths.is_inside(path, snapshot.home) and snapshot.file_at(path) is None

    def with_tilde(self, path: str) -> str | None:
        """`path` with a leading `~/` expanded; None if it needs a home and there is none."""
        if not path.startswith("~/"):
            return path
        return self.snapshot.home and paths.child(self.snapshot.home, path[2:])

    def folders(self, place: Place) -> list[str]:
        """The folders of a place that is searched at start and that no setting names, outermost first."""
        if place in ("home", "system"):
            system = self.snapshot.environ.get(SYSTEM_ROOT_VARIABLE, "").replace("\\", "/") or "/"
            return [HOME if place == "home" else paths.join(self.start, system)] if self.snapshot.home else []
        if place in ("plugins", "named"):
            return []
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
        root = self.snapshot.root
        bound = {"inside-start": self.start, "inside-root": root, "inside-git": root}.get(reach)
        return bound is None or paths.is_inside(path, bound)
