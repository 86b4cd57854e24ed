"""Repairs that give one harness the skills and nested files that another gets."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from outlast.catalogue.model import Release
from outlast.findings.advice import skill_folders
from outlast.findings.model import Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.fix import file_edits as edits
from outlast.fix.repairs import LINK_CAVEAT, Repair, importing, is_delivered, linking, listing_name, name_of
from outlast.formats.globs import fixed_folder, has_wildcard
from outlast.project import paths


def covering(repository: RepositoryPredictions, release: Release, finding: Finding) -> Iterator[list[Repair]]:
    """Rules are left to a person: each harness scopes them in its own way."""
    ownership, root = repository.ownership, repository.snapshot.root
    files = [paths.join(root, path) for path in (finding.path, *finding.related)]
    skills: dict[str, list[str]] = {}
    listed: dict[str, list[Repair]] = {}
    for file in files:
        name, folder = paths.name_of(file), ownership.owner(file)
        if name in ownership.skill_names:
            skills.setdefault(folder, []).append(file)
        elif not has_wildcard(ownership.patterns[file]):
            if name not in listed:
                listed[name] = listing_name(repository.snapshot, release, name, file)
                yield listed[name]
            if not listed[name]:
                yield linking(repository, release, file, folder) + importing(repository, release, file, folder)
    for folder, same_folder in skills.items():
        yield from _linking_skills(repository, release, folder, same_folder)


def _linking_skills(
    repository: RepositoryPredictions, release: Release, folder: str, files: list[str]
) -> Iterator[list[Repair]]:
    """One link for the whole folder of skills if the harness has none there, and else one for each skill."""
    snapshot, own = repository.snapshot, skill_folders(release)
    readers = Counter(place for each in repository.releases for place in skill_folders(each))
    places = [paths.join(folder, place) for place in sorted(own, key=lambda place: -readers[place])]
    place = next(filter(snapshot.is_folder, places), places[0])
    sources = {paths.parent(paths.parent(file)) for file in files}
    theirs = paths.join(folder, fixed_folder(repository.ownership.patterns[files[0]]))
    if snapshot.kind(place) is None and (len(sources) == 1 or all(paths.is_inside(file, theirs) for file in files)):
        yield [_link(repository, release, place, min(sources) if len(sources) == 1 else theirs, files[0])]
        return
    for file in files:
        skill = paths.parent(file)
        yield [_link(repository, release, paths.child(place, paths.name_of(skill)), skill, file)]


def _link(repository: RepositoryPredictions, release: Release, link: str, target: str, file: str) -> Repair:
    display = repository.snapshot.display
    summary = f"Link {display(link)} to {display(target)}"
    edit, achieved = partial(edits.link, link, target), partial(is_delivered, release, file)
    return Repair("link", name_of(release), file, summary, edit, achieved, LINK_CAVEAT)
