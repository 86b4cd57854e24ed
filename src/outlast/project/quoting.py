"""Which files' text may be shown or sent on. A repository's imports, links and settings can name any file."""

from collections.abc import Container

from outlast.base.boundary import is_in_git_folder
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.tracked import is_private


def may_quote(snapshot: Snapshot, file: str, found_by_harness: Container[str] = ()) -> bool:
    """Whether a real file is one of the project's that git does not ignore, or is `found_by_harness`.

    Those are the files that a harness loads by its own rules, such as the user's instructions in their home.
    """
    if file in found_by_harness:
        return True
    if not paths.is_inside(file, snapshot.root) or is_in_git_folder(file, snapshot.root):
        return False
    return not snapshot.derived(("private", file), lambda: is_private(snapshot, file))


def is_redirected(snapshot: Snapshot, path: str) -> bool:
    """Whether `path` passes through a symlink in the project, so that the repository chose where it leads."""
    steps = (step for step in paths.ancestors(path) if paths.is_inside(paths.parent(step), snapshot.root))
    return any(snapshot.kind(step) == "link" for step in steps)
