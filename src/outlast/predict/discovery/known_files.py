"""What the catalogue as a whole knows of instruction files, by which one harness recognises another's."""

from typing import NamedTuple

from outlast.catalogue.kinds.content import Format
from outlast.catalogue.kinds.discovery import Discovery, Exclusion
from outlast.catalogue.model import Catalogue
from outlast.predict.discovery.near_misses import near_misses
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.snapshot import Snapshot

_FEWEST_PAGES = 3


class Vocabulary(NamedTuple):
    """The names that any harness gives meaning to. `lowered_names` are file names with capitals, in lower case."""

    patterns: frozenset[str]
    lowered_names: frozenset[str]
    scope_keys: frozenset[str]


def vocabulary(catalogue: Catalogue, snapshot: Snapshot) -> Vocabulary:
    def gather() -> Vocabulary:
        releases = [catalogue.release(harness) for harness in catalogue.harness_ids]
        discoveries = [record.behaviour for release in releases for record in release.all(Discovery)]
        exclusions = [record.behaviour for release in releases for record in release.all(Exclusion)]
        scopes = [record.behaviour.scope for release in releases for record in release.all(Format)]
        searched = [rule.patterns for rule in discoveries if rule.searches_project]
        known = {
            pattern
            for patterns in searched + [rule.patterns for rule in exclusions]
            for pattern in patterns
            if "{" not in pattern
        }
        return Vocabulary(
            frozenset(known),
            frozenset(pattern.lower() for pattern in known if "/" not in pattern) - known,
            frozenset(key for scope in scopes if scope for key in scope.keys),
        )

    return snapshot.derived(("vocabulary", catalogue.digest, catalogue.reported), gather)


def matching_anywhere(snapshot: Snapshot, pattern: str) -> list[str]:
    """Matches of a pattern in any folder of the project, with its first part in any letter case."""

    def search() -> list[str]:
        first, slash, _ = pattern.partition("/")
        folders = snapshot.folders_holding(first)
        return [via for folder in folders for via in find_files(snapshot, folder, pattern, ignore_case=not slash)]

    return snapshot.derived(("anywhere", pattern), search)


def instruction_files(catalogue: Catalogue, snapshot: Snapshot) -> list[str]:
    """Every path in the project that some harness would take for instructions, were it in the right folder."""
    patterns = vocabulary(catalogue, snapshot).patterns
    found = {via for pattern in patterns for via in matching_anywhere(snapshot, pattern)}
    found.update(*(near_misses(catalogue.release(harness), snapshot) for harness in catalogue.harness_ids))
    return sorted(via for via in found if not is_ordinary_page(catalogue, snapshot, via))


def is_ordinary_page(catalogue: Catalogue, snapshot: Snapshot, path: str) -> bool:
    """Whether an ordinary page has a harness's name by chance: it is one of several in lower case."""
    folder, name = paths.parent(path), paths.name_of(path)
    if folder == snapshot.root or not name.islower() or name not in vocabulary(catalogue, snapshot).lowered_names:
        return False
    pages = [other for other in snapshot.listing(folder).others if other.endswith(".md") and other.islower()]
    return len(pages) >= _FEWEST_PAGES
