"""The places that a release's records name, spelt as traced places are: `~/PATH`, `/etc/PATH` or a project's `PATH`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from outlast.catalogue.kinds.conditions import Gap
from outlast.catalogue.kinds.discovery import Discovery, Reads
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.kinds.plugins import Plugins
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.model import Release
from outlast.catalogue.records import B
from outlast.catalogue.references import behaviours_of, release_sources
from outlast.catalogue.sources import PLACEHOLDER
from outlast.formats.globs import ANY_FOLDERS, has_wildcard, part_matcher


def explanations(release: Release, places: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each place, the records that name it or something in it."""
    known = [(record, glob.split("/")) for record, glob in _known(release)]
    return {
        place: tuple(dict.fromkeys(record for record, parts in known if _leads_to(place.split("/"), parts)))
        for place in places
    }


def known_folders(release: Release) -> set[str]:
    """The folders in which records expect files that matter, down to the first wildcard."""
    irrelevant = _irrelevant(release)
    globs = (glob for record, glob in _known(release) if record not in irrelevant)
    parts = (takewhile(lambda part: not has_wildcard(part), glob.split("/")[:-1]) for glob in globs)
    folders = set(map("/".join, parts)) - {"", "~", "/etc"}
    return {folder for folder in folders if not folder.startswith("/") or folder.startswith("/etc/")}


def irrelevant_places(release: Release, places: Iterable[str]) -> set[str]:
    """Those that only records of irrelevant places explain."""
    irrelevant = _irrelevant(release)
    return {place for place, records in explanations(release, places).items() if records and set(records) <= irrelevant}


def _irrelevant(release: Release) -> set[str]:
    return {gap.id for gap in release.all(Gap) if gap.behaviour.irrelevant}


def _known(release: Release) -> Iterator[tuple[str, str]]:
    """Each glob with its record. One that starts at a setting's or a variable's value is nowhere until that is set."""
    roots = [root for plugins in release.all(Plugins) for root in plugins.behaviour.roots]
    prefixes = {"home": ["~/"], "system": ["/"], "plugins": [f"{root}/" for root in roots], "named": []}
    for record, place, glob in _named(release):
        spelt = (prefix + glob for prefix in prefixes.get(place, [""]) if not glob.startswith("{"))
        yield from ((record, PLACEHOLDER.sub("*", each)) for each in spelt if not each.startswith("{"))


def _named(release: Release) -> Iterator[tuple[str, str, str]]:
    """Each glob with its record, and with the place that it is relative to."""
    for record, search in _variants(release, Discovery):
        yield from ((record, place, pattern) for place in search.folders for pattern in search.patterns)
        yield from ((record, "start", name) for name in search.ignore_files)
    for record, settings in _variants(release, Settings):
        yield from ((record, layer.folder, layer.path) for layer in settings.layers)
    for record, hooks in _variants(release, Hooks):
        yield from ((record, layer.folder, layer.path) for layer in hooks.scripts)
    for record, reads in _variants(release, Reads):
        yield from ((record, "start", name) for name in reads.ignore_files)
    for record, plugins in _variants(release, Plugins):
        yield from ((record, "plugins", name) for name in plugins.manifests)
        yield from ((record, "start", glob) for glob in plugins.marketplaces)
    for record, gap in _variants(release, Gap):
        yield from ((record, "start", glob) for glob in gap.places)
    yield from ((reader.id, "start", source.path) for reader, source in release_sources(release) if source.path)


def _variants(release: Release, kind: type[B]) -> Iterator[tuple[str, B]]:
    return ((each.id, rule) for each in release.all(kind) for _, rule in behaviours_of(each.behaviour, each.era))


def _leads_to(names: Sequence[str], parts: Sequence[str]) -> bool:
    """Whether a path matches a glob, or is a folder on the way to a match."""
    if not names or not parts:
        return not names
    if parts[0] == ANY_FOLDERS:
        is_folder = len(names) > 1 or "." not in names[0][1:]
        return len(parts) == 1 or _leads_to(names, parts[1:]) or (is_folder and _leads_to(names[1:], parts))
    matches = names[0] == parts[0] if names[0] in ("~", "") else bool(part_matcher(parts[0])(names[0]))
    return matches and _leads_to(names[1:], parts[1:])
