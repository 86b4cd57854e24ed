"""Remedies: what the catalogue advises, fitted to the file in hand."""

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.fix import Fix
from outlast.catalogue.model import Release
from outlast.findings.symlinks import stands_for, takes_imports
from outlast.predict.results import Span
from outlast.project import paths
from outlast.project.snapshot import Snapshot


def remedy_for(snapshot: Snapshot, release: Release, span: Span) -> str | None:
    if span.cause == "misnamed" and release.get(Discovery, span.deciding_record):
        return None
    is_unreached = span.cause in ("hidden", "not-searched")
    return (is_unreached and _around_symlink(snapshot, release, span.file)) or recorded_remedy(release, span.records)


def recorded_remedy(release: Release, records: tuple[str, ...]) -> str | None:
    """The advice of the last record, since that one decided the matter. A budget that only restores decides nothing."""
    budgets = ((name, release.get(Budget, name)) for name in reversed(records))
    deciding = next((name for name, budget in budgets if not budget or budget.behaviour.effect == "limits"), None)
    record = next((record for record in release.records if record.id == deciding), None)
    behaviour = (record.era_at(release.version).behaviour if record else None) or {}
    remedy: str | None = behaviour.get("remedy")
    return remedy


def _around_symlink(snapshot: Snapshot, release: Release, file: str) -> str | None:
    """Where the usual advice is an import, it must not go into a symlink: that would edit some other document."""
    fix = release.first(Fix)
    names = fix.behaviour.imports_in if fix and not fix.behaviour.lists else ()
    importers = [paths.join(paths.parent(file), name) for name in names]
    if not importers or (target := stands_for(snapshot, importers[0])) is None:
        return None
    way = "replace it with a file that imports both"
    if other := next((each for each in importers if takes_imports(snapshot, each)), None):
        way = f"add the line `@{paths.relative(file, paths.parent(other))}` to {snapshot.display(other)}"
    return f"{snapshot.display(importers[0])} is a symlink to {snapshot.display(target)}, so {way}."
