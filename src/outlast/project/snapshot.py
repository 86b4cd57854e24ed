"""A project and a home as all harnesses see them. Each file is read at most once, so its answers never change."""

import os
from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

from outlast.base.checkout import Checkout
from outlast.base.errors import OutlastError, cause
from outlast.base.files import StrPath
from outlast.base.locations import is_git_root, project_root
from outlast.project import paths
from outlast.project.letter_case import ExactNames, disk_ignores_case, name_key
from outlast.project.sources import Disk, EntryKind, FolderListing, Source

T = TypeVar("T")

# Searched only when a read leads into them: they hold other people's projects by the thousand.
_UNWALKED = frozenset({".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__"})
_MAX_LINKS = 40


class Snapshot:
    """The files of one project and home, each read at most once.

    `root` is the git root, else the start folder. `home` is None when user-level files are left out.
    `left_out` are folders above the root that no harness is to search. `on_open` hears of each path that is read.
    With `ignores_case`, a name in the project matches in any letter case, and a real path is spelt as it is stored.
    `checkout` is what git says of the files.
    """

    def __init__(
        self,
        source: Source,
        root: str,
        *,
        has_git: bool,
        home: str | None,
        environ: Mapping[str, str] | None = None,
        left_out: Iterable[str] = (),
        ignores_case: bool = False,
        checkout: Checkout | None = None,
    ) -> None:
        self.source, self.root, self.has_git, self.home = source, root, has_git, home
        self.ignores_case, self.checkout = ignores_case, checkout or Checkout()
        self.environ = dict(environ or {})
        self.left_out = frozenset(left_out) - {root}
        self.unreadable: dict[str, str] = {}
        self.on_open: Callable[[str], None] = lambda path: None
        self._root_prefix = paths.child(root, "")
        self._listings: dict[str, FolderListing] = {}
        self._kinds: dict[str, EntryKind | None] = {}
        self._resolved: dict[str, str | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._derived: dict[Hashable, Any] = {}

    def seen_through(self, source: Source) -> "Snapshot":
        """The same checkout with other files, such as an earlier commit's, and without the home."""
        return Snapshot(
            source, self.root, has_git=self.has_git, home=None, left_out=self.left_out, checkout=self.checkout
        )

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something worked out from these files once, for every harness and start folder that asks."""
        if key not in self._derived:
            self._derived[key] = compute()
        value: T = self._derived[key]
        return value

    def kind(self, path: str) -> EntryKind | None:
        """What `path` itself is; a symlink is not followed."""
        if path not in self._kinds:
            self._kinds[path] = self.source.kind(self.as_stored(path))
        return self._kinds[path]

    def as_stored(self, path: str) -> str:
        """`path` in the letter case of the file that it finds. The same, unless the snapshot `ignores_case`."""
        if not self.ignores_case or not path.startswith(self._root_prefix):
            return path
        stored = self.root
        for name in path[len(self._root_prefix) :].split("/"):
            stored = paths.child(stored, self._stored_names(stored).get(name_key(name), name))
        return stored

    def _stored_names(self, folder: str) -> dict[str, str]:
        def index() -> dict[str, str]:
            listed = self.listing(folder) if self.source.kind(folder) == "folder" else ()
            return {name_key(name): name for names in listed for name in names}

        return self.derived(("stored names", folder), index)

    def differs_in_case(self, path: str) -> bool:
        """Whether `path` finds its file only because this disk ignores letter case."""
        return self.as_stored(path) != path and self.kind(path) is not None

    def resolve(self, path: str, links_left: int = _MAX_LINKS) -> str | None:
        """`path` without symlinks, or None if it leads nowhere."""
        if path in self._resolved:
            return self._resolved[path]
        pending = []
        known = path
        while known not in self._resolved and (above := paths.parent(known)) != known:
            pending.append(known)
            known = above
        real = self._resolved.get(known, known)
        for step in reversed(pending):
            self._resolved[step] = None  # A loop of links comes back to this and ends.
            real = self._resolved[step] = self._step(real, paths.name_of(step), links_left)
        return real

    def _step(self, folder: str | None, name: str, links_left: int) -> str | None:
        if folder is None:
            return None
        path = self.as_stored(paths.child(folder, name))
        kind = self.kind(path)
        if kind != "link":
            return path if kind else None
        try:
            target = paths.join(folder, self.source.link_target(path))
        except OSError:
            return None  # Such as another user's links in /proc.
        return self.resolve(target, links_left - 1) if links_left else None

    def is_folder(self, path: str) -> bool:
        real = self.resolve(path)
        return real is not None and self.kind(real) == "folder"

    def file_at(self, path: str) -> str | None:
        """The real path of the file that `path` leads to, if it is not a folder."""
        real = self.resolve(path)
        return None if real is None or self.kind(real) == "folder" else real

    def listing(self, folder: str) -> FolderListing:
        """The entries of a real folder. One that cannot be listed is empty, and noted in `unreadable`."""
        if folder not in self._listings:
            self.on_open(folder)
            try:
                self._listings[folder] = self.source.listing(folder)
            except OSError as error:
                self._listings[folder] = FolderListing([], [])
                self.unreadable[folder] = cause(error)
        return self._listings[folder]

    def read(self, file: str) -> bytes | None:
        """A real file's content, or None with the cause in `unreadable`."""
        if file not in self._contents:
            self.on_open(file)
            try:
                self._contents[file] = self.source.read(file)
            except OutlastError as error:
                self._contents[file] = None
                self.unreadable[file] = str(error).removeprefix(f"{file}: ")
        return self._contents[file]

    def content(self, file: str) -> bytes:
        """As `read`, for callers to whom an unreadable file is an empty one."""
        return self._contents.get(file) or self.read(file) or b""

    def walk(self, top: str) -> list[str]:
        """`top` and the real folders beneath it. Files that git ignores still load, so git is not asked."""
        return self.derived(("walk", top), lambda: self._walk(top))

    def _walk(self, top: str) -> list[str]:
        folders = [top]
        for folder in folders:
            if names := self.listing(folder).folders:
                prefix = paths.child(folder, "")
                folders += [prefix + name for name in names if name not in _UNWALKED]
        if self.resolve(top) == top:
            self._kinds |= dict.fromkeys(folders[1:], "folder")
            self._resolved |= zip(folders, folders, strict=True)
        return folders

    @cached_property
    def _names(self) -> tuple[str, list[int]]:
        """Every name in the project, between slashes, and where each folder's end. Searching one text is quickest."""
        listings = map(self._listings.__getitem__, self.walk(self.root))
        texts = [f"/{'/'.join(folders + others)}/".lower() for folders, others in listings]
        return "".join(texts), list(accumulate(map(len, texts)))

    def folders_holding(self, name: str) -> list[str]:
        """The project's folders that have an entry called `name`, in any letter case."""
        wanted = f"/{name.lower()}/"

        def search() -> list[str]:
            (text, ends), folders, found, position = self._names, self.walk(self.root), [], 0
            while name and (at := text.find(wanted, position)) >= 0:
                index = bisect(ends, at)
                found.append(folders[index])
                position = ends[index]
            return sorted(found)

        return self.derived(wanted, search)

    def has_name_with(self, text: str) -> bool:
        """Whether the name of any of the project's entries contains `text`, in any letter case."""
        return self.derived(("in a name", text), lambda: text.lower() in self._names[0])

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for folder in self.walk(self.root)[1:]:
            named.setdefault(paths.name_of(folder).lower(), []).append(folder)
        return named

    def folders_named(self, name: str) -> list[str]:
        """The project's folders that are called `name`, in any letter case."""
        return self._folders_by_name.get(name.lower(), [])

    def display(self, path: str) -> str:
        """Relative to the root, or starting `~/` for a file in the home but outside the project."""
        if path.startswith(self._root_prefix):
            return path[len(self._root_prefix) :]
        if self.home and not paths.is_inside(path, self.root) and paths.is_inside(path, self.home):
            return "~/" + paths.relative(path, self.home)
        return paths.relative(path, self.root)


def take_snapshot(
    start: StrPath = ".", *, home: bool = True, above_root: bool = True, exact_case: bool = False
) -> Snapshot:
    """The project around the folder `start`. By default the user's home and the folders above it count too.

    Names match as they do on this disk, or with `exact_case` as they would on Linux.
    """
    folder = paths.portable(start)
    if not os.path.isdir(folder):
        raise OutlastError(f"{os.fspath(start)}: {'not a folder' if os.path.exists(folder) else 'no such folder'}")
    root = paths.portable(project_root(folder))
    user_home = paths.portable(os.path.expanduser("~"))
    ignores_case = os.name == "nt" or disk_ignores_case(root)
    has_git = is_git_root(root)
    return Snapshot(
        ExactNames(root) if ignores_case else Disk(),
        root,
        has_git=has_git,
        home=user_home if home else None,
        environ=os.environ if home else {},
        left_out=([] if home else [user_home]) + ([] if above_root else paths.ancestors(root)),
        ignores_case=ignores_case and not exact_case,
        checkout=Checkout(root if has_git else None),
    )
