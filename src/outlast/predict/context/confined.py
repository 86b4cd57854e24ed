"""The view of a project that its own, untrusted records get: they could otherwise name any file or variable."""

from outlast.base.errors import OutlastError
from outlast.project import paths
from outlast.project.quoting import may_quote
from outlast.project.snapshot import Snapshot
from outlast.project.sources import EntryKind, FolderListing


class _SharedFiles:
    """A source with nothing outside the project, in its `.git`, or ignored by git."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.link_target, self.modified = snapshot.source.link_target, snapshot.source.modified
        self.is_executable = snapshot.source.is_executable

    def kind(self, path: str) -> EntryKind | None:
        kind = self._snapshot.source.kind(path)
        is_shown = kind and (paths.is_inside(self._snapshot.root, path) or may_quote(self._snapshot, path))
        return kind if is_shown else None

    def listing(self, folder: str) -> FolderListing:
        if not paths.is_inside(folder, self._snapshot.root):
            return FolderListing([], [])
        folders, others = self._snapshot.source.listing(folder)
        return FolderListing([name for name in folders if self.kind(paths.child(folder, name))], others)

    def read(self, path: str) -> bytes:
        if self.kind(path) is None:
            raise OutlastError(f"{path}: no such file")
        return self._snapshot.source.read(path)


def confined(snapshot: Snapshot) -> Snapshot:
    """Only the files that the repository shares, with no home and no environment."""
    return snapshot.derived(
        "confined",
        lambda: Snapshot(
            _SharedFiles(snapshot),
            snapshot.root,
            has_git=snapshot.has_git,
            home=None,
            ignores_case=snapshot.ignores_case,
            checkout=snapshot.checkout,
        ),
    )
