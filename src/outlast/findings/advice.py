"""Fits a record's remedy to the repository, where following it to the letter would do harm."""

import attrs

from outlast.catalogue.kinds.fix import Fix
from outlast.findings.model import Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.links import stands_for, takes_imports
from outlast.project import paths


def advised(outlook: RepositoryPredictions, finding: Finding) -> Finding:
    """An import is not to be added to a symlink: that would edit some other document."""
    if finding.code not in ("hidden-file", "must-survive") or "`@" not in finding.remedy:
        return finding
    snapshot, fix = outlook.snapshot, outlook.team.catalogue.release(finding.harness).first(Fix)
    folder = outlook.territory.owner(finding.file)
    importers = [paths.join(folder, name) for name in fix.behaviour.imports_in] if fix else []
    target = stands_for(snapshot, importers[0]) if importers else None
    if target is None:
        return finding
    other = next((each for each in importers if takes_imports(snapshot, each)), None)
    if other:
        way = f"add the line `@{paths.relative(finding.file, paths.parent(other))}` to {snapshot.display(other)}"
    else:
        way = "replace it with a file that imports both"
    link = f"{snapshot.display(importers[0])} is a symlink to {snapshot.display(target)}"
    return attrs.evolve(finding, remedy=f"{link}, so {way}.")
