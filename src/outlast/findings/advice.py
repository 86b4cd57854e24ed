"""Remedies: what the catalogue advises, fitted to the file in hand."""

import posixpath
import re

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.content import Format, Imports
from outlast.catalogue.kinds.discovery import Discovery, Exclusion
from outlast.catalogue.kinds.fix import Fix
from outlast.catalogue.model import Release
from outlast.findings.symlinks import stands_for, takes_imports
from outlast.formats.front_matter import read_front_matter
from outlast.formats.globs import fixed_folder, has_wildcard
from outlast.predict.results import Span
from outlast.project import paths
from outlast.project.snapshot import Snapshot

_SKILL_FILE = "SKILL.md"


def remedy_for(snapshot: Snapshot, release: Release, span: Span) -> str | None:
    remedy = span.remedy or _fitted(snapshot, release, span) or recorded_remedy(release, span.records)
    if remedy is None:
        return None
    hidden = snapshot.derived(("would hide", release.id, release.version), lambda: _would_hide(snapshot, release))
    advised = f"{remedy} {span.reason}" if span.cause == "misnamed" else remedy
    for name, file in hidden.items():
        if file != span.file and re.search(rf"(?<![\w./@-]){re.escape(name)}", advised):
            return f"{remedy} A new {name} hides {snapshot.display(file)}, so it must hold or import that too."
    return remedy


def _would_hide(snapshot: Snapshot, release: Release) -> dict[str, str]:
    """Each name that the root lacks, with the file that loads only for as long as it does."""
    rules = {each.id: each.behaviour for each in release.all(Discovery) if each.behaviour.searches_project}
    hidden: dict[str, str] = {}
    for rule in rules.values():
        rivals = [name for record in rule.hidden_by if record in rules for name in rules[record].patterns]
        for position, pattern in enumerate(rule.patterns):
            names = [*rivals, *(rule.patterns[:position] if rule.pick != "all" else ())]
            file = snapshot.file_at(paths.join(snapshot.root, pattern)) if names else None
            if file and not any(snapshot.file_at(paths.join(snapshot.root, name)) for name in names):
                hidden |= dict.fromkeys(names, file)
    return hidden


def _fitted(snapshot: Snapshot, release: Release, span: Span) -> str | None:
    if span.cause in ("hidden", "not-searched") and not _is_about_this_file(release, span):
        return _for_other_kind(snapshot, release, span.file) or _around_symlink(snapshot, release, span.file)
    if span.part == "text" and span.verdict in ("lost", "returns", "unknown") and not span.cause:
        return _for_on_demand(snapshot, release, span)
    return None


def skill_folders(release: Release) -> list[str]:
    """Where in a project the harness looks for skills."""
    rules = (each.behaviour for each in release.all(Discovery) if each.behaviour.searches_project)
    patterns = (pattern for rule in rules if rule.skills for pattern in rule.patterns if "{" not in pattern)
    return list(dict.fromkeys(fixed_folder(each) for each in patterns if not has_wildcard(paths.name_of(each))))


def _is_about_this_file(release: Release, span: Span) -> bool:
    exclusion = release.get(Exclusion, span.deciding_record)
    return bool(exclusion and exclusion.behaviour.patterns)


def _for_other_kind(snapshot: Snapshot, release: Release, file: str) -> str | None:
    """The usual advice, to import or list the file, does not suit a skill, a subagent or a type that is refused."""
    if paths.name_of(file) == _SKILL_FILE and (folders := skill_folders(release)):
        return f"Link its folder into {folders[0]}."
    if {"name", "description"} <= read_front_matter(snapshot.content(file), "lines").values.keys():
        return "If it is a skill or a subagent, put it where this harness looks for those, if it has any."
    if not _can_import(release, file):
        return f"Put the text in a file that it loads: it does not import `{posixpath.splitext(file)[1]}` files."
    return None


def _can_import(release: Release, file: str) -> bool:
    """True also for a harness without imports, whose records advise none."""
    suffix, lists = posixpath.splitext(file)[1].lower(), [each.behaviour.extensions for each in release.all(Imports)]
    return not suffix or not lists or any(not allowed or suffix in allowed for allowed in lists)


def _for_on_demand(snapshot: Snapshot, release: Release, span: Span) -> str | None:
    """Where a harness has both scoped and nested files, one record speaks for both, so the advice is worked out."""
    scopes = {each.id: each.behaviour.scope for each in release.all(Format) if each.behaviour.scope}
    if not scopes:
        return None
    scope = next((scopes[record] for record in span.records if record in scopes), None)
    values = read_front_matter(snapshot.content(span.file), "lines").values
    unset = scope.keys[0] if scope and scope.without_scope == "on-request" else None
    key = next((key for key in scope.keys if key in values), unset) if scope else None
    fix, way = release.first(Fix), "move it to a file that loads at start"
    if scope and span.via.startswith(".") and scope.always_key:
        way = f"set `{scope.always_key}: true`"
    elif scope and span.via.startswith(".") and key:
        way = f'set `{key}: "{scope.everything[0]}"`' if scope.everything else f"remove its `{key}`"
    elif fix and fix.behaviour.imports_in and _can_import(release, span.file):
        way = f"import it from the root's {fix.behaviour.imports_in[0]}"
    return f"If it must always hold, {way}."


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
