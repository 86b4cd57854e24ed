"""What `hook-install` and `hook-uninstall` did, or would do."""

import difflib
import os

from outlast.base.redact import redact
from outlast.base.wording import printable
from outlast.hooks.install.commands import is_legacy
from outlast.hooks.install.installer import HookChanges, InstallResult, SettingsChange
from outlast.hooks.install.locations import DEFAULT_HARNESS
from outlast.hooks.install.status import obstacles
from outlast.hooks.install.targets.own_files import Skill
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View

_TITLES = {"restore": "restore", "precompact": "PreCompact", "sessionend": "SessionEnd"}


def as_text(changes: HookChanges, _: View) -> str:
    hook, dry_run = changes.hook, changes.dry_run
    blocks = []
    for outcome in changes.results:
        diffs = "".join(map(_diff, outcome.changes)) if dry_run else ""
        if changes.adding:
            lines = [f"{'Would install' if dry_run else 'Installed'} {_title(hook, outcome)}:"]
            lines += [f"  {command}" for command in _commands(hook, outcome)]
            blocks.append(
                "\n".join([*lines, f"Settings: {outcome.changes[0].target.path}", *_notes(hook, outcome), diffs])
            )
        elif outcome.changed:
            blocks.append(f"{'Would remove' if dry_run else 'Removed'} {_title(hook, outcome)}.\n{diffs}")
    blocks += [f"Note: {note}\n" for note in changes.notes]
    text = printable(("\n" if changes.adding else "").join(blocks))
    return text or f"{_TITLES[hook]} hook was not installed; nothing to do.\n"


def as_json(changes: HookChanges, _: View) -> str:
    hook = changes.hook
    harnesses = [
        {
            "id": outcome.location.harness,
            "scope": outcome.location.scope,
            "changed": outcome.changed,
            "commands": _commands(hook, outcome),
            "files": [{"path": change.target.path, "diff": _diff(change)} for change in outcome.changes],
            "notes": _notes(hook, outcome) if _commands(hook, outcome) else [],
        }
        for outcome in changes.results
    ]
    return json_document(
        "hook-changes", {"hook": hook, "dry_run": changes.dry_run, "harnesses": harnesses, "notes": changes.notes}
    )


def _title(hook: str, outcome: InstallResult) -> str:
    """Scripts match session-handover's lines, which named no harness."""
    as_before = hook != "restore" and outcome.location.harness == DEFAULT_HARNESS
    return f"{_TITLES[hook]} hook" + ("" if as_before else f" for {outcome.location.name}")


def _commands(hook: str, outcome: InstallResult) -> list[str]:
    return list({entry.command: 0 for change in outcome.changes for entry in change.left if entry.hook == hook})


def _notes(hook: str, outcome: InstallResult) -> list[str]:
    location, settings = outcome.location, outcome.changes[0]
    notes = [] if outcome.changed else ["It was already installed; nothing changed."]
    notes += [f"Skill: {change.target.path}" for change in outcome.changes if isinstance(change.target, Skill)]
    if any(entry.hook == hook and is_legacy(entry.command) for entry in settings.found):
        notes.append("It replaces session-handover's entry.")
    for other in sorted({entry.hook for entry in settings.left if is_legacy(entry.command)}):
        notes.append(f"session-handover's {_TITLES[other]} hook is still here: run `outlast hook-install {other}`.")
    if location.evidence != "measured":
        notes.append(f"This route is {location.evidence} only: it has not been run against {location.name}.")
    if hook == "restore" and location.route.delay:
        notes.append(f"Restored text arrives {location.route.delay[0].lower()}{location.route.delay[1:]}")
    return [
        *notes,
        *location.route.advice,
        *(f"Warning: {obstacle}" for obstacle in obstacles(location, _commands(hook, outcome), ignoring="unapproved")),
    ]


def _diff(change: SettingsChange) -> str:
    before, after = ((text or "").splitlines() for text in (change.before, change.after))
    old, new = ("/dev/null" if text is None else change.target.path for text in (change.before, change.after))
    context = 0 if os.path.islink(change.target.path) else 2  # A link may lead to a private file.
    return redact(
        "".join(f"{line}\n" for line in difflib.unified_diff(before, after, old, new, n=context, lineterm=""))
    )


FORMATS: Formats[HookChanges] = {"text": as_text, "json": as_json}
