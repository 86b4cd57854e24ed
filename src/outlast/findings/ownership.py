"""Which instruction files are the team's own, and in which folders an agent may be started to get them."""

from collections.abc import Iterable, Sequence

from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.model import Catalogue, Release
from outlast.formats.globs import escape, has_wildcard
from outlast.predict.context.harness import HarnessContext
from outlast.predict.discovery.known_files import vocabulary
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.snapshot import Snapshot
from outlast.project.tracked import is_private


class Ownership:
    """The team's instruction files, each with the folder that it is for.

    `starts` has the patterns that match in each such folder, and `patterns` the one that finds each real file.
    `left_out` are instruction files that are someone else's.
    """

    def __init__(
        self, catalogue: Catalogue, snapshot: Snapshot, harnesses: Sequence[str], sample_folders: Iterable[str]
    ) -> None:
        self._snapshot, self._samples = snapshot, frozenset(name.lower() for name in sample_folders)
        self._foreign = {snapshot.root: False}
        self.skill_names = _skill_names(catalogue)
        self.added_names = {harness: _added_names(catalogue, snapshot, harness) for harness in harnesses}
        instructions = vocabulary(catalogue, snapshot).patterns.union(*self.added_names.values())
        settings = {path for harness in harnesses for path in nested_settings(catalogue.release(harness))}
        matches = [
            (folder, pattern, via)
            for pattern in sorted(instructions | settings)
            for folder in snapshot.folders_holding(pattern.partition("/")[0])
            for via in find_files(snapshot, folder, pattern, ignore_case="/" not in pattern)
        ]
        # The outermost folder wins: .tool/RULES.md belongs to the folder above .tool.
        matches.sort(key=lambda match: -len(match[0]))
        owners = {via: folder for folder, _, via in matches}
        foreign = {via for via, folder in owners.items() if self._is_foreign(folder, via)}
        self.starts: dict[str, set[str]] = {snapshot.root: set()}
        self._owners: dict[str, str] = {}
        self.patterns: dict[str, str] = {}
        for folder, pattern, via in matches:
            if owners[via] == folder and via not in foreign:
                self._owners[snapshot.file_at(via) or via] = folder
                self.patterns.setdefault(snapshot.file_at(via) or via, pattern)
                if "/" in pattern or paths.name_of(via) == pattern:
                    self.starts.setdefault(folder, set()).add(pattern)
        self.left_out = {
            file
            for _, pattern, via in matches
            if via in foreign and pattern in instructions and (file := snapshot.file_at(via) or via) not in self._owners
        }

    def owner(self, file: str) -> str:
        """The folder whose instructions a real file is part of."""
        return self._owners.get(file) or paths.parent(file)

    def is_ours(self, file: str) -> bool:
        """For a file that no pattern names, or a folder, this goes by where it is."""
        if file in self._owners or file in self.left_out:
            return file in self._owners
        if not paths.is_inside(file, self._snapshot.root) or file == self._snapshot.root:
            return True
        if paths.name_of(file) in self.skill_names:
            return not self._is_foreign(paths.parent(paths.parent(file)), file)
        inside = paths.child(file, "any file") if self._snapshot.kind(file) == "folder" else file
        return not self._is_foreign(paths.parent(inside), inside)

    def _is_foreign(self, folder: str, via: str) -> bool:
        snapshot = self._snapshot
        if folder == snapshot.root or not paths.is_inside(folder, snapshot.root):
            return False
        for step in paths.ancestors(folder):
            if step not in self._foreign and paths.is_inside(step, snapshot.root):
                self._foreign[step] = self._foreign[paths.parent(step)] or self._begins_foreign_part(step)
        return self._foreign[folder] or is_private(snapshot, via)

    def _begins_foreign_part(self, folder: str) -> bool:
        """Samples, another repository, or a skill with its reference material."""
        listing = self._snapshot.listing(folder)
        return (
            paths.name_of(folder).lower() in self._samples
            or ".git" in listing.folders
            or not self.skill_names.union([".git"]).isdisjoint(listing.others)
        )


def nested_settings(release: Release) -> set[str]:
    """The settings files that the harness also reads in a folder below the root."""
    layers = (layer for record in release.all(Settings) for layer in record.behaviour.layers)
    return {layer.path for layer in layers if layer.folder not in ("home", "root")}


def _skill_names(catalogue: Catalogue) -> frozenset[str]:
    rules = (
        record.behaviour for harness in catalogue.harness_ids for record in catalogue.release(harness).all(Discovery)
    )
    names = (paths.name_of(pattern) for rule in rules if rule.skills for pattern in rule.patterns)
    return frozenset(name for name in names if not has_wildcard(name))


def _added_names(catalogue: Catalogue, snapshot: Snapshot, harness: str) -> set[str]:
    """The names that the root's settings make the harness look for, besides its own."""
    context = HarnessContext(catalogue, snapshot, Scenario(harness, trusted=True))
    added = (record.behaviour.configured for record in context.release.all(Discovery))
    keys = (each.name for each in added if each and each.holds_names)
    return {escape(name) for setting in keys for name in context.settings.strings(setting) if "/" not in name}
