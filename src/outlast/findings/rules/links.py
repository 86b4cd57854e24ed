"""Symlinks among the instructions: those that lead nowhere, and those that a checkout has made into text."""

from collections.abc import Iterator

from outlast.catalogue.kinds.discovery import Discovery
from outlast.findings.model import CODES, Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.formats.globs import has_wildcard
from outlast.predict.discovery.known_files import vocabulary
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


def broken_links(outlook: RepositoryPredictions) -> Iterator[Finding]:
    snapshot = outlook.snapshot
    for link in sorted({path for path in _places(outlook) if snapshot.kind(path) == "link"}):
        if snapshot.resolve(link) is None and outlook.territory.is_ours(link):
            target = snapshot.source.link_target(link)
            yield Finding(
                code="broken-import",
                severity=CODES["broken-import"],
                harness="",
                file=link,
                path=snapshot.display(link),
                line=1,
                bytes=None,
                text=None,
                message=f"is a symlink to {target}, which leads to no file",
                remedy="Point the symlink at the file, or delete it.",
                evidence="unknown",
                disputed=False,
                records=(),
                target=target,
            )


def _places(outlook: RepositoryPredictions) -> Iterator[str]:
    """Each step of each place where the team's harnesses look, as far as its first wildcard."""
    snapshot, team = outlook.snapshot, outlook.team
    patterns = vocabulary(team.catalogue, snapshot).patterns
    if team.harnesses:
        records = (record for release in team.releases for record in release.all(Discovery))
        patterns &= {pattern for record in records for pattern in record.behaviour.patterns}
    for parts in (pattern.split("/") for pattern in patterns):
        for folder in snapshot.folders_holding(parts[0]):
            yield from _steps(snapshot, folder, parts)


def _steps(snapshot: Snapshot, folder: str, parts: list[str]) -> Iterator[str]:
    for part in parts:
        if has_wildcard(part):
            yield from (paths.child(folder, name) for name in snapshot.listing(folder).others)
            return
        yield (folder := paths.child(folder, part))
        if snapshot.kind(folder) != "folder":
            return
