"""The places that a release's records name, spelt as traced places are: `~/PATH`, `/etc/PATH` or a project's `PATH`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from outlast.catalogue.kinds.discovery import Discovery, Reads
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.model import Release
from outlast.formats.globs import ANY_FOLDERS, has_wildcard, part_matcher

_PLACEHOLDER = re.compile(r"\{.*?\}+")
_PREFIXES = {"home": "~/", "system": "/"}


def explanations(release: Release, places: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each place, the records that name it or something in it."""
    known = [(record, glob.split("/")) for record, glob in _known(release)]
    return {
        place: tuple(dict.fromkeys(record for record, parts in known if _leads_to(place.split("/"), parts)))
        for place in places
    }


def known_folders(release: Release) -> set[str]:
    """The folders in which records expect files, down to the first wildcard."""
    parts = (takewhile(lambda part: not has_wildcard(part), glob.split("/")[:-1]) for _, glob in _known(release))
    folders = set(map("/".join, parts)) - {"", "~", "/etc"}
    return {folder for folder in folders if not folder.startswith("/") or folder.startswith("/etc/")}


def _known(release: Release) -> Iterator[tuple[str, str]]:
    """Each glob with its record. One that starts at a variable's value is nowhere until that is set."""
    for record, folder, glob in _named(release):
        if not glob.startswith("{"):
            yield record, _PREFIXES.get(folder, "") + _PLACEHOLDER.sub("*", glob)


def _named(release: Release) -> Iterator[tuple[str, str, str]]:
    for search in release.all(Discovery):
        rule = search.behaviour
        yield from ((search.id, folder, pattern) for folder in rule.folders for pattern in rule.patterns)
        yield from ((search.id, "root", name) for name in rule.ignore_files)
    for settings in release.all(Settings):
        yield from ((settings.id, layer.folder, layer.path) for layer in settings.behaviour.layers)
    for hooks in release.all(Hooks):
        yield from ((hooks.id, layer.folder, layer.path) for layer in hooks.behaviour.scripts)
    for reads in release.all(Reads):
        yield from ((reads.id, "root", name) for name in reads.behaviour.ignore_files)


def _leads_to(names: Sequence[str], parts: Sequence[str]) -> bool:
    """Whether a path matches a glob, or is a folder on the way to a match."""
    if not names or not parts:
        return not names
    if parts[0] == ANY_FOLDERS:
        is_folder = len(names) > 1 or "." not in names[0][1:]
        return len(parts) == 1 or _leads_to(names, parts[1:]) or (is_folder and _leads_to(names[1:], parts))
    matches = names[0] == parts[0] if names[0] in ("~", "") else bool(part_matcher(parts[0])(names[0]))
    return matches and _leads_to(names[1:], parts[1:])
