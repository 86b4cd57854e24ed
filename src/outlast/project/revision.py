"""The repository as it was at a commit, read from git's objects. The work tree is not touched."""

import hashlib
import os
from functools import cached_property

from outlast.base.errors import OutlastError
from outlast.base.files import MAX_FILE_BYTES
from outlast.base.git import Git, GitError
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.sources import EntryKind, FolderListing

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_SHA1_DIGITS = 40
_FETCH = "fetch it with `git fetch --unshallow`, or with `fetch-depth: 0` in actions/checkout"


class MissingObjectError(Exception):
    """A file that a partial clone lacks. As an `OutlastError`, a snapshot would skip it as one unreadable file."""


def base_commit(git: Git, ref: str) -> str | None:
    """Where the checked-out branch left `ref`, so that what was done on `ref` since is not held against it.

    None for a HEAD that has no commit yet, as in the hook before the first one.
    """
    is_shallow = git.output("rev-parse", "--is-shallow-repository").strip() == b"true"
    if (commit := _commit(git, ref)) is not None:
        if (base := git.answer("merge-base", commit, "HEAD")) is None and is_shallow:
            raise OutlastError(f"--since {ref}: this shallow clone lacks the commit where the branch began; {_FETCH}.")
        return base or commit
    if ref == "HEAD":
        return None
    if _commit(git, "HEAD") is None:
        raise OutlastError(f"--since {ref}: this repository has no commits yet. Run check without --since.")
    if is_shallow:
        raise OutlastError(f"--since {ref}: no such commit in this shallow clone; {_FETCH}.")
    raise OutlastError(f"--since {ref}: git knows no such commit, branch or tag")


def _commit(git: Git, ref: str) -> str | None:
    name = None if ref.startswith("-") or "\0" in ref else git.answer("rev-parse", "--verify", "--quiet", ref)
    return git.answer("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") if name and name.isalnum() else None


class Revision:
    """The files of one commit. Untracked files are new.

    Ignored files, submodules and what a sparse checkout omits are as they are now, and so are the `filtered` files.
    """

    def __init__(self, now: Snapshot, git: Git, commit: str) -> None:
        self._now, self._git = now, git
        self._entries: dict[str, str] = {}
        self._listings = {now.root: FolderListing([], [])}
        self.filtered: set[str] = set()
        self._as_now: set[str] = set()
        prefix = paths.child(now.root, "")
        tagged = os.fsdecode(git.output("ls-files", "-z", "-t", "--cached")).split("\0")
        omitted = {entry[2:] for entry in tagged if entry.startswith("S ")}
        for entry in os.fsdecode(git.output("ls-tree", "-r", "-t", "-z", "--full-tree", commit)).split("\0")[:-1]:
            details, _, name = entry.partition("\t")
            if details.startswith(_SUBMODULE) or (name in omitted and not now.kind(prefix + name)):
                self._keep_as_now(prefix + name)
            else:
                self._add(prefix + name, details)
        ignored = git.output("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        for name in (".git", *os.fsdecode(ignored).split("\0")[:-1]):
            self._keep_as_now(prefix + name.removesuffix("/"))

    def snapshot(self) -> Snapshot:
        return self._now.seen_through(self)

    def _add(self, path: str, details: str) -> None:
        folder, name = paths.parent(path), paths.name_of(path)
        if folder not in self._listings:
            self._add(folder, _FOLDER)
        self._entries[path] = details
        if details.startswith(_FOLDER):
            self._listings[path] = FolderListing([], [])
            self._listings[folder].folders.append(name)
        else:
            self._listings[folder].others.append(name)

    def _keep_as_now(self, path: str) -> None:
        kind = self._now.kind(path)
        if kind and path not in self._entries:
            self._add(path, _FOLDER if kind == "folder" else "")
            self._as_now.add(path)

    def _is_as_now(self, path: str) -> bool:
        if path in self._entries or path == self._now.root:
            return path in self._as_now
        if not paths.is_inside(path, self._now.root):
            return True
        return self._is_as_now(paths.parent(path))

    def kind(self, path: str) -> EntryKind | None:
        if path == self._now.root or self._is_as_now(path):
            return self._now.kind(path)
        details = self._entries.get(path)
        if details is None:
            return None
        if details.startswith(_LINK):
            return "link" if self._has_links else "file"
        return "folder" if details.startswith(_FOLDER) else "file"

    def listing(self, folder: str) -> FolderListing:
        return self._now.listing(folder) if self._is_as_now(folder) else self._listings[folder]

    def read(self, path: str) -> bytes:
        if self._is_as_now(path):
            return self._now.source.read(path)
        name = self._entries[path].rpartition(" ")[2]
        current = self._now.read(path) if self._now.resolve(path) == path and self._now.kind(path) == "file" else None
        if current is not None and _object_name(current, name) == name:
            return current
        if (size := int(self._git.answer("cat-file", "-s", name) or 0)) > MAX_FILE_BYTES:
            raise OutlastError(f"{path}: {size:,} bytes is over the limit of {MAX_FILE_BYTES:,}")
        return self._as_checked_out(path, self._blob(name), current)

    def _blob(self, name: str) -> bytes:
        try:
            return self._git.output("cat-file", "blob", name)
        except GitError as error:
            missing = f"{self._now.root}: this partial clone lacks a file of that commit; fetch it in full"
            raise MissingObjectError(missing) from error

    def _as_checked_out(self, path: str, stored: bytes, current: bytes | None) -> bytes:
        """With the line ends that a checkout gives it. No filter is run, so a filtered file counts as unchanged."""
        name = os.fsencode(paths.relative(path, self._now.root)) + b"\0"
        fields = self._git.output("check-attr", "-z", "--stdin", "filter", "eol", "text", given=name).split(b"\0")
        filtered, eol, text = fields[2::3]
        if current is not None and self._is_set_up(os.fsdecode(filtered)):
            self.filtered.add(path)
            return current
        if b"\r" in stored or text == b"unset":
            return stored
        converts = eol == b"crlf" or text != b"unspecified" or self._converts_line_ends
        has_crlf = eol == b"crlf" if current is None else b"\r\n" in current
        return stored.replace(b"\n", b"\r\n") if converts and has_crlf else stored

    def _is_set_up(self, name: str) -> bool:
        """Git passes over a filter that its settings do not define."""
        keys = (f"filter.{name}.{key}" for key in ("clean", "smudge", "process"))
        return name not in ("unspecified", "unset") and any(self._git.answer("config", "--get", key) for key in keys)

    @cached_property
    def _converts_line_ends(self) -> bool:
        return self._git.answer("config", "core.autocrlf") not in (None, "false")

    @cached_property
    def _has_links(self) -> bool:
        return self._git.answer("config", "--type=bool", "core.symlinks") != "false"

    def link_target(self, path: str) -> str:
        if self._is_as_now(path):
            return self._now.source.link_target(path)
        name = self._entries[path].rpartition(" ")[2]
        if self._now.kind(path) == "link":
            current = self._now.source.link_target(path)
            if _object_name(os.fsencode(current), name) == name:
                return current
        return os.fsdecode(self._blob(name))

    def is_executable(self, path: str) -> bool:
        return os.access(path, os.X_OK) if self._is_as_now(path) else self._entries[path].startswith("100755")

    def modified(self, path: str) -> float:
        return 0.0


def _object_name(content: bytes, like: str) -> str:
    """What git calls this content. Most files are unchanged, and this spares asking git for each."""
    algorithm = "sha1" if len(like) == _SHA1_DIGITS else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()
