"""Rules about imports and symlinks that do not bring in their file."""

from collections.abc import Iterator, Sequence

from outlast.findings.model import Finding, Rule, Stage, caused_by
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.hidden import is_inherited
from outlast.project import paths
from outlast.project.tracked import may_be_absent


def _may_be_absent(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether it is inherited, or is an import of what only some people have: an ignored file, or a submodule's."""
    snapshot, target = repository.snapshot, paths.join(paths.parent(finding.file), finding.subject)
    if is_inherited(repository, finding):
        return True
    if not finding.subject or not paths.is_inside(target, snapshot.root):
        return snapshot.kind(finding.file) == "link"
    return may_be_absent(snapshot, target)


def _broken_symlinks(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    snapshot = repository.snapshot
    for link in repository.places:
        if snapshot.kind(link) == "link" and snapshot.resolve(link) is None and repository.ownership.is_ours(link):
            target = snapshot.source.link_target(link)
            message = f"is a symlink to {target if target.isprintable() else repr(target)}, which leads to no file"
            remedy = "Point the symlink at the file, or delete it."
            yield Finding(BROKEN_IMPORT, link, snapshot.display(link), 1, message, remedy=remedy, subject=target)


BROKEN_IMPORT = Rule(
    "broken-import",
    "error",
    "An import, a symlink or a path in the settings leads to no file.",
    "Correct the path, or put it in backticks if it is not meant as an import.",
    find=_broken_symlinks,
    is_meant=_may_be_absent,
)
IMPORT_REFUSED = Rule(
    "import-refused",
    "warning",
    "A harness does not follow an import: too deep, too far out, or of the wrong type.",
    stage=Stage.NEVER_LOADS,
    matches=caused_by("import-refused"),
    is_meant=is_inherited,
)
IMPORT_NOT_FOLLOWED = Rule(
    "import-not-followed",
    "note",
    "A harness sends an import as it is written, without the file.",
    "Put the text in the importing file, if this harness must have it.",
    matches=caused_by("import-not-followed"),
)
