"""Symlinks among the instructions, including those that a checkout has made into text."""

from collections.abc import Iterator

from outlast.formats.globs import has_wildcard
from outlast.project import paths
from outlast.project.snapshot import Snapshot

_LONGEST_TARGET = 1024


def written_target(snapshot: Snapshot, path: str) -> str | None:
    """Where git cannot make a symlink, as on Windows, it writes a file that holds the target and nothing else."""
    data = snapshot.content(path) if snapshot.kind(path) == "file" else b""
    written = data.decode(errors="replace") if len(data) <= _LONGEST_TARGET else ""
    target = snapshot.resolve(paths.join(paths.parent(path), written)) if written and written.isprintable() else None
    return target if target and paths.is_inside(target, snapshot.root) and not paths.is_inside(path, target) else None


def stands_for(snapshot: Snapshot, path: str) -> str | None:
    """The file that a symlink leads to, even if it was checked out as text."""
    target = written_target(snapshot, path) if snapshot.kind(path) == "file" else path
    return snapshot.file_at(target) if target else None


def takes_imports(snapshot: Snapshot, path: str) -> bool:
    """Not a symlink: its target is some other document, or a file that other harnesses read."""
    return snapshot.kind(path) in ("file", None) and stands_for(snapshot, path) is None


def places_on_the_way(snapshot: Snapshot, pattern: str) -> Iterator[str]:
    """Each step of a pattern in each folder of the project, as far as its first wildcard."""
    parts = pattern.split("/")
    for place in snapshot.folders_holding(parts[0]):
        for part in parts:
            if has_wildcard(part):
                yield from (paths.child(place, name) for name in snapshot.listing(place).others)
                break
            yield (place := paths.child(place, part))
            if snapshot.kind(place) != "folder":
                break
