"""A git worktree's main checkout, in which some harnesses look as well."""

from outlast.project import paths
from outlast.project.snapshot import Snapshot

_POINTER = "gitdir:"


def main_checkout(snapshot: Snapshot) -> str | None:
    """None unless the root is a linked worktree, and for a snapshot that is kept to its root."""

    def line_of(path: str) -> str:
        file = snapshot.file_at(path)
        return snapshot.content(file).decode("utf-8", "replace").partition("\n")[0].strip() if file else ""

    def find() -> str | None:
        if not snapshot.has_git or snapshot.left_out.issuperset(paths.ancestors(snapshot.root)[:-1]):
            return None
        pointer = line_of(paths.child(snapshot.root, ".git"))
        if not pointer.startswith(_POINTER) or "\0" in pointer:
            return None
        own = paths.join(snapshot.root, pointer.removeprefix(_POINTER).strip())
        # A submodule has no `commondir`, and a bare repository no checkout.
        common = line_of(paths.child(own, "commondir"))
        shared = snapshot.resolve(paths.join(own, common)) if common and "\0" not in common else None
        return paths.parent(shared) if shared and paths.name_of(shared) == ".git" else None

    return snapshot.derived("main checkout", find)
