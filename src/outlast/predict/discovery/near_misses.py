"""Files that would load under a slightly different name, or in a nearby folder."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.model import Release
from outlast.formats.front_matter import read_front_matter
from outlast.formats.globs import escape, fixed_folder, has_wildcard
from outlast.predict.context.spelling import plainly
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.snapshot import Snapshot

_OTHER_SUFFIXES = ("", ".txt", ".mdc", ".markdown")


class NearMiss(NamedTuple):
    """`moved` is the file or folder at fault, and `right` is where it has to be for `record` to find it."""

    moved: str
    right: str
    reason: str
    record: str


# The file that does not load, what has to move, where to, and why.
_Miss = tuple[str, str, str, str]


def near_misses(release: Release, snapshot: Snapshot) -> dict[str, NearMiss]:
    """By path. A file that another of the harness's patterns finds is among them, so ask about loading first."""

    def search() -> Iterator[tuple[str, NearMiss]]:
        records = [record for record in release.all(Discovery) if record.behaviour.searches_project]
        patterns = {
            pattern: record for record in records for pattern in record.behaviour.patterns if "{" not in pattern
        }
        signs = (*patterns, *release.harness.configured_by)
        tools = {sign.partition("/")[0] for sign in signs if sign.startswith(".")}
        for pattern, record in patterns.items():
            misses = (
                _around(snapshot, pattern, patterns.keys() - {pattern})
                if "/" in pattern
                else _near(snapshot, pattern, tools)
            )
            yield from _worded(snapshot, misses, record.id)

    return snapshot.derived(("near misses", release.id, release.version), lambda: dict(search()))


def near_misses_in(snapshot: Snapshot, top: str, pattern: str, record: str) -> dict[str, NearMiss]:
    """The same for one search outside the project, such as that for the user's own skills."""
    folder = fixed_folder(pattern)
    if folder in ("", pattern):
        return {}
    misses = _around_folder(snapshot, paths.join(top, folder), pattern[len(folder) + 1 :].split("/"))
    return dict(_worded(snapshot, misses, record))


def _worded(snapshot: Snapshot, misses: Iterable[_Miss], record: str) -> Iterator[tuple[str, NearMiss]]:
    for via, moved, right, reason in misses:
        yield via, NearMiss(moved, right, reason.format(snapshot.display(right)), record)


def _near(snapshot: Snapshot, name: str, tools: set[str]) -> Iterator[_Miss]:
    """For a name that the root lacks: the name in singular or plural, with another suffix, or in a tool's folder."""
    right, (stem, suffix) = paths.child(snapshot.root, name), posixpath.splitext(name)
    entries = snapshot.listing(snapshot.root).others
    if name in entries or not stem.isupper():
        return
    for entry in entries:
        other_stem, other_suffix = posixpath.splitext(entry.removeprefix("."))
        is_text = other_suffix.lower() == suffix or (
            other_stem.removesuffix(suffix).isupper() and other_suffix.lower() in _OTHER_SUFFIXES
        )
        if is_text and _bare(other_stem.removesuffix(suffix)) == _bare(stem) and entry.lower() != name.lower():
            yield (via := paths.child(snapshot.root, entry)), via, right, "the name must be spelt {}"
    for tool in tools:
        if snapshot.file_at(via := paths.join(snapshot.root, f"{tool}/{name}")):
            yield via, via, right, "it must be {} at the root"


def _bare(name: str) -> str:
    return name.lower().removesuffix("s")


def _around(snapshot: Snapshot, pattern: str, others: set[str]) -> Iterator[_Miss]:
    """For a pattern such as `.tool/rules/**/*.md`, in each folder that has `.tool`."""
    tool, *middle, name = pattern.split("/")
    for folder in snapshot.folders_holding(tool):
        top = paths.child(folder, tool)
        if not middle and name not in others and not has_wildcard(name):
            yield from _strays(snapshot, [folder], name, top)
            yield from _respelt(snapshot, paths.child(top, name))
        elif middle and not has_wildcard(middle[0]):
            yield from _around_folder(snapshot, paths.child(top, middle[0]), [*middle[1:], name])


def _around_folder(snapshot: Snapshot, home: str, parts: list[str]) -> Iterator[_Miss]:
    """For a folder such as `.tool/rules`, in which the glob with these `parts` is searched."""
    *middle, name = parts
    yield from _in_misspelt_folder(snapshot, home, "/".join(parts))
    if middle and not has_wildcard(name):
        yield from _skills(snapshot, home, name, is_shallow=middle == ["*"])
    elif name.count(".") > 1 or name.endswith(".mdc"):
        top = paths.parent(home)
        yield from _strays(snapshot, [top], name, home)
        for via in find_files(snapshot, top, f"*{paths.name_of(home)}*/{name}"):
            if paths.parent(via) != home:
                yield via, paths.parent(via), home, "the folder must be {}"


def _respelt(snapshot: Snapshot, right: str) -> Iterator[_Miss]:
    """A name with other separators, or in the singular."""
    stem, suffix = posixpath.splitext(paths.name_of(right))
    for via in (
        find_files(snapshot, paths.parent(right), f"*{suffix}") if "-" in stem and not snapshot.resolve(right) else ()
    ):
        if _bare(plainly(paths.stem_of(via))) == _bare(plainly(stem)) and via.lower() != right.lower():
            yield via, via, right, "the name must be spelt {}"


def _strays(snapshot: Snapshot, folders: list[str], name: str, home: str) -> Iterator[_Miss]:
    """Files with a name or an ending that only this harness uses, one folder too high."""
    for via in (via for folder in folders for via in find_files(snapshot, folder, name)):
        if not snapshot.resolve(right := paths.child(home, paths.name_of(via))):
            yield via, via, right, "it is in the wrong folder: it must be {}"


def _in_misspelt_folder(snapshot: Snapshot, home: str, rest: str) -> Iterator[_Miss]:
    top, name = paths.parent(home), paths.name_of(home)
    for other in snapshot.listing(snapshot.resolve(top) or top).folders if snapshot.is_folder(top) else ():
        if other != name and _bare(other) == _bare(name):
            wrong = paths.child(top, other)
            yield from ((via, wrong, home, "the folder must be {}") for via in find_files(snapshot, wrong, rest))


def _skills(snapshot: Snapshot, home: str, name: str, *, is_shallow: bool) -> Iterator[_Miss]:
    """A skill as a flat file, under another name, beside the folder of skills, or too deep within it."""
    skills = find_files(snapshot, home, f"**/{escape(name)}")
    for via in find_files(snapshot, home, "*.md"):
        declared = read_front_matter(snapshot.content(snapshot.file_at(via) or via), "lines").values
        stem = paths.stem_of(via)
        right = f"{home}/{'NAME' if paths.name_of(via) == name else stem}/{name}"
        if ("description" in declared or not (skills or stem.lower() == "readme")) and not snapshot.resolve(right):
            yield via, via, right, "a skill needs a folder of its own: it must be {}"
    folders = set(map(paths.parent, skills))
    yield from _under_another_name(snapshot, home, name, {above for each in folders for above in paths.ancestors(each)})
    deep = [each for each in folders if is_shallow and home not in (each, paths.parent(each))]
    beside = map(paths.parent, find_files(snapshot, paths.parent(home), f"*/{escape(name)}"))
    for folder in (*deep, *beside):
        if folder != home and folders.isdisjoint(paths.ancestors(folder)[:-1]):
            right = paths.child(home, paths.name_of(folder))
            yield (
                paths.child(folder, name),
                folder,
                right,
                "a skill's folder must be directly in the folder of skills: {}",
            )


def _under_another_name(snapshot: Snapshot, home: str, name: str, with_skills: set[str]) -> Iterator[_Miss]:
    """Skills often share a folder of plain pages, so a page counts only if it is described, or named like a skill."""
    listed = snapshot.listing(snapshot.resolve(home) or home).folders if snapshot.is_folder(home) else ()
    for folder in (each for own in listed if (each := paths.child(home, own)) not in with_skills):
        stems = (_bare(paths.stem_of(name)), _bare(paths.name_of(folder)), "instruction", "prompt")
        for via in find_files(snapshot, folder, "*.md", ignore_case=True):
            declared = read_front_matter(snapshot.content(snapshot.file_at(via) or via), "lines").values
            if _bare(paths.name_of(via).partition(".")[0]) in stems or {"name", "description"} <= declared.keys():
                yield via, via, paths.child(folder, name), "a skill's file must be {}"
                break
