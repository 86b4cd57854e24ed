"""Repairs to one rule's name or front matter. They follow from the records of how rules are read."""

import posixpath
from functools import partial

from outlast.catalogue.kinds.content import Format, Scope
from outlast.catalogue.kinds.discovery import Discovery, Exclusion
from outlast.catalogue.model import Release
from outlast.findings.check import Checked
from outlast.findings.model import Finding, Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.scopes import GLOB_MATCHES_NOTHING, MALFORMED_FRONT_MATTER
from outlast.fix import file_edits as edits
from outlast.fix.pending import PendingChanges, RefusedError
from outlast.fix.repairs import Repair, is_delivered, name_of
from outlast.formats.front_matter import read_front_matter
from outlast.formats.globs import GlobTooLargeError, compile_globs, respellings, split_globs
from outlast.predict.discovery.known_files import instruction_files, vocabulary
from outlast.predict.discovery.near_misses import near_misses
from outlast.project import paths
from outlast.project.find import files_in_scope


def _is_gone(finding: Finding, also: tuple[Rule, ...], checked: Checked) -> bool:
    """Whether the finding is gone, and none of the rules in `also` has taken its place."""
    same_file = (each for each in checked.findings if (each.file, each.harness) == (finding.file, finding.harness))
    return not any(each.rule in (finding.rule, *also) for each in same_file)


def _scoped_format(release: Release, finding: Finding) -> tuple[Format, Scope] | None:
    formats = (each.behaviour for each in (release.get(Format, record) for record in finding.records) if each)
    return next(((each, each.scope) for each in formats if each.scope), None)


def _globs_by_key(repository: RepositoryPredictions, finding: Finding, text_format: Format) -> dict[str, list[str]]:
    values = read_front_matter(repository.snapshot.content(finding.file), text_format.front_matter).values
    return {key: globs for key, value in values.items() if (globs := split_globs(value))}


def unscoping(repository: RepositoryPredictions, release: Release, finding: Finding) -> list[Repair]:
    if (found := _scoped_format(release, finding)) is None:
        return []
    text_format, scope = found
    scoped_by = [key for key in scope.keys if key in _globs_by_key(repository, finding, text_format)]
    if scope.always_key:
        key, value = scope.always_key, "true"
    elif scoped_by and scope.everything:
        key, value = scoped_by[0], edits.written_globs(scope.everything[:1], quoted=True)
    else:
        return []
    summary = f"Set `{key}: {value}` in {finding.path}, which must survive"
    edit = partial(edits.set_front_matter, finding.file, key, value)
    return [Repair("unscope", name_of(release), finding.file, summary, edit, partial(_is_gone, finding, ()))]


def rekeying(repository: RepositoryPredictions, release: Release, finding: Finding) -> list[Repair]:
    """Adds the harness's own key. The other one stays, for the tool that it was written for."""
    if (found := _scoped_format(release, finding)) is None:
        return []
    text_format, scope = found
    globs = _globs_by_key(repository, finding, text_format)
    known = vocabulary(repository.catalogue, repository.snapshot).scope_keys | {finding.subject}
    foreign = sorted(known & globs.keys())
    if not foreign:
        return []
    key, value = scope.keys[0], edits.written_globs(globs[foreign[0]], quoted=text_format.front_matter != "lines")
    edit = partial(edits.set_front_matter, finding.file, key, value)
    achieved = partial(_is_gone, finding, (GLOB_MATCHES_NOTHING, MALFORMED_FRONT_MATTER))
    summary = f"Add `{key}: {value}` to {finding.path}"
    narrows = scope.without_scope == "loads"
    return [Repair("key", name_of(release), finding.file, summary, edit, achieved, narrows=narrows)]


def reglobbing(repository: RepositoryPredictions, release: Release, finding: Finding) -> list[Repair]:
    if (found := _scoped_format(release, finding)) is None:
        return []
    text_format, scope = found
    snapshot, globs = repository.snapshot, _globs_by_key(repository, finding, text_format)
    key = next((key for key in scope.keys if key in globs), "")
    base = snapshot.root if scope.relative_to == "root" else repository.ownership.owner(finding.file)

    def matches(glob: str) -> bool:
        try:
            return any(files_in_scope(snapshot, base, compile_globs([glob], scope.dialect), scope.dialect))
        except GlobTooLargeError:
            return False

    corrections = {glob: next(filter(matches, respellings(glob)), glob) for glob in globs.get(key, ())}
    changed = ", ".join(f"`{wrong}` to `{right}`" for wrong, right in corrections.items() if wrong != right)
    if not changed:
        return []
    edit = partial(edits.replace_globs, finding.file, key, corrections)
    achieved = partial(_is_gone, finding, (MALFORMED_FRONT_MATTER,))
    return [Repair("glob", name_of(release), finding.file, f"Correct {changed} in {finding.path}", edit, achieved)]


def _right_path(repository: RepositoryPredictions, release: Release, finding: Finding) -> str:
    """Where the file would load. A whole folder in the wrong place is left to a person."""
    name, folder = paths.name_of(finding.file), paths.parent(finding.file)
    exclusion = release.get(Exclusion, finding.span.deciding_record) if finding.span else None
    if exclusion and exclusion.behaviour.suffix:
        return paths.child(folder, posixpath.splitext(name)[0] + exclusion.behaviour.suffix)
    if miss := near_misses(release, repository.snapshot).get(finding.file):
        return miss.right if miss.moved == finding.file and "/NAME/" not in miss.right else finding.file
    known = (paths.name_of(pattern) for record in release.all(Discovery) for pattern in record.behaviour.patterns)
    return paths.child(folder, next((each for each in known if each.lower() == name.lower()), name))


def renaming(repository: RepositoryPredictions, release: Release, finding: Finding) -> list[Repair]:
    snapshot, target = repository.snapshot, _right_path(repository, release, finding)
    if target == finding.file:
        return []
    name, right = paths.name_of(finding.file), paths.name_of(target)
    shown = right if paths.parent(target) == paths.parent(finding.file) else snapshot.display(target)

    def edit(pending: PendingChanges) -> None:
        mention = "/".join(finding.path.split("/")[-2:] if name.lower() == right.lower() else [name]).encode(
            errors="replace"
        )
        for file in repository.files:
            if file != finding.file and mention in snapshot.content(file):
                raise RefusedError(f"{snapshot.display(file)} refers to it by that name")
        for via in instruction_files(repository.catalogue, snapshot):
            entry = paths.child(snapshot.resolve(paths.parent(via)) or "", paths.name_of(via))
            if entry != finding.file and snapshot.file_at(via) == finding.file:
                raise RefusedError(f"{snapshot.display(via)} is a symlink to it")
        edits.move(finding.file, target, pending)

    def achieved(checked: Checked) -> bool:
        return not checked.repository.snapshot.kind(finding.file) and is_delivered(release, target, checked)

    return [Repair("rename", name_of(release), finding.file, f"Rename {finding.path} to {shown}", edit, achieved)]
