"""Symlinks among the instructions, including those that a checkout has made into text."""

from collections.abc import Iterator

from outlast.formats.globs import has_wildcard
from outlast.project import paths
from outlast.project.snapshot import Snapshot

_LONGEST_TARGET = 1024


def stands_for(snapshot: Snapshot, path: str) -> str | None:
    """The file that a symlink leads to. Where git cannot make one, as on Windows, it writes the target as a file."""
    if snapshot.kind(path) != "file":
        return snapshot.file_at(path)
    data = snapshot.content(path)
    target = data.decode(errors="replace") if len(data) <= _LONGEST_TARGET else ""
    return snapshot.file_at(paths.join(paths.parent(path), target)) if target and target.isprintable() else None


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
