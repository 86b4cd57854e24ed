"""Installs and removes hooks. Every file is planned before any is written, so a refusal changes nothing."""

import contextlib
import os
from collections.abc import Iterator

import attrs

from outlast.base.boundary import refuse_escape
from outlast.base.errors import OutlastError, cause
from outlast.base.files import FolderLock, TextFile, read_bytes, write_atomic
from outlast.formats.edit.text import EditError
from outlast.hooks.install import commands
from outlast.hooks.install.locations import DEFAULT_HARNESS, InstallLocation, install_locations
from outlast.hooks.install.receipts import Receipt, load_receipt, save_receipt
from outlast.hooks.install.targets.base import HookEntry, Target
from outlast.hooks.install.targets.json_settings import JsonTarget
from outlast.hooks.install.targets.own_files import EXECUTABLE, PluginFile, Skill, script
from outlast.hooks.install.targets.read_files import read_targets
from outlast.hooks.install.targets.toml_settings import TomlTarget


@attrs.frozen
class SettingsChange:
    """An edit of one file: its text before and after (None: no file), and the hook entries in each."""

    target: Target
    before: str | None
    after: str | None
    found: list[HookEntry]
    left: list[HookEntry]
    data: bytes
    receipt: Receipt | None


@attrs.frozen
class InstallResult:
    """The edits for one harness. The first is to the file that a user would open."""

    location: InstallLocation
    changes: list[SettingsChange]

    @property
    def changed(self) -> bool:
        return any(change.before != change.after for change in self.changes)


@attrs.frozen
class HookChanges:
    """What `hook-install` or `hook-uninstall` did, or with `dry_run` would do."""

    hook: str
    adding: bool
    dry_run: bool
    results: list[InstallResult]
    notes: list[str] = attrs.Factory(list)
    """What was asked for and left out."""


def targets(location: InstallLocation, hook: str) -> list[Target]:
    if location.route.layout in ("plugin", "extension"):
        return [PluginFile(location, hook)]
    if location.route.layout == "script":
        return [script(location, hook)]
    if location.route.layout == "toml":
        return [TomlTarget(location)]
    return read_targets(location) if location.route.layout == "read-file" else [JsonTarget(location)]


def install(
    hook: str, harnesses: list[str] | None, *, project: bool, dry_run: bool, skill: bool = False
) -> HookChanges:
    if skill and hook != "restore":
        raise OutlastError("--skill goes with the restore hook: run `outlast hook-install restore --skill`.")
    chosen, notes = _choose(hook, harnesses, project=project)
    notes += [f"{location.name} has no skills." for location in chosen if skill and not location.skills_folder]
    return attrs.evolve(_carry_out(chosen, hook, adding=True, dry_run=dry_run, skill=skill), notes=notes)


def uninstall(hook: str, harnesses: list[str] | None, *, project: bool, dry_run: bool) -> HookChanges:
    """Without named harnesses: wherever the hook is."""
    chosen = [location for location in install_locations(harnesses, project=project) if location.events(hook)]
    if not harnesses:
        chosen = [location for location in chosen if location.harness == DEFAULT_HARNESS or _mentions_a_hook(location)]
    return _carry_out(chosen, hook, adding=False, dry_run=dry_run)


def installed_skill(location: InstallLocation) -> str | None:
    """The path of outlast's skill, if it is there."""
    skill = Skill(location.skills_folder) if location.skills_folder else None
    return (
        skill.path if skill and os.path.isfile(skill.path) and skill.entries(read_settings(skill.path).text) else None
    )


def _choose(hook: str, harnesses: list[str] | None, *, project: bool) -> tuple[list[InstallLocation], list[str]]:
    """Where to install, and why not in the other harnesses that are in use."""
    candidates = install_locations(harnesses, project=project)
    if not harnesses:
        # Scripts written for session-handover expect its two hooks to touch Claude Code alone.
        in_use = [location for location in candidates if location.is_in_use] if hook == "restore" else []
        candidates = in_use or [location for location in candidates if location.harness == DEFAULT_HARNESS]
    reasons = [reason for location in candidates if (reason := location.why_unavailable(hook))]
    if reasons and (harnesses or len(reasons) == len(candidates)):
        raise OutlastError("\n".join(reasons))
    return [location for location in candidates if not location.why_unavailable(hook)], reasons


def _mentions_a_hook(location: InstallLocation) -> bool:
    """So that another harness's broken settings do not stand in the way."""
    in_settings = os.path.isfile(location.path) and "outlast" in read_settings(location.path).text
    return in_settings or os.path.isdir(location.path) or bool(installed_skill(location))


def _carry_out(
    chosen: list[InstallLocation], hook: str, *, adding: bool, dry_run: bool, skill: bool = False
) -> HookChanges:
    planned = []
    for location in chosen:
        files = targets(location, hook)
        if hook == "restore" and location.skills_folder and (skill or installed_skill(location)):
            files.append(Skill(location.skills_folder))
        planned.append(InstallResult(location, [plan(target, hook, adding) for target in files]))
    if dry_run:
        return HookChanges(hook, adding, dry_run, planned)
    if adding and (chosen[0].root or os.path.exists(commands.launcher_path())):
        write_atomic(commands.launcher_path(), os.fsencode(commands.launcher_script()), mode=EXECUTABLE)
    # Settings are written last and removed first, so that they never name a file that is missing.
    order = -1 if adding else 1
    done: list[InstallResult] = []
    try:
        for result in planned:
            done.append(InstallResult(result.location, []))
            for change in result.changes[::order]:
                done[-1].changes.insert(0 if adding else len(result.changes), _apply(change, hook, adding))
            _remove_emptied_folders(result.changes)
    except OutlastError as error:
        changed = [change.target.path for result in done for change in result.changes if change.before != change.after]
        left = ", ".join(result.location.name for result in planned[len(done) - 1 :])
        raise OutlastError(f"{error}\nNot done: {left}. Already changed: {', '.join(changed) or 'nothing'}.") from error
    return HookChanges(hook, adding, dry_run, done)


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Turns a failed edit into an error that names the file."""
    try:
        yield
    except EditError as error:
        raise OutlastError(f"{path}: {error}") from error
    except OSError as error:
        raise OutlastError(f"{path}: {cause(error)}") from error
    except UnicodeEncodeError as error:
        raise OutlastError(f"{path}: its encoding, {error.encoding}, cannot hold the hook's path") from error


def read_settings(path: str) -> TextFile:
    """A missing file reads as an empty one."""
    refuse_escape(path)
    return TextFile(read_bytes(path) if os.path.exists(path) else b"")


def plan(target: Target, hook: str, adding: bool) -> SettingsChange:
    file = read_settings(target.path)
    text, before = file.text, file.text if os.path.exists(target.path) else None
    file.bom = target.bom if before is None else file.bom
    with naming(target.path):
        found = target.entries(text)
        edited = target.add(text, hook) if adding else target.strip(text, hook)
        if edited == text:
            return SettingsChange(target, before, before, found, found, b"", None)
        earlier = load_receipt(target.path) if found or not target.shared else None
        original = _original(target, text, earlier) if found or not adding else before
        left = target.entries(edited)
        after = edited if left or adding else original
        folders = earlier.folders if earlier else _missing_folders(target.path)
        receipt = Receipt.between(target.strip_all(edited), original, folders)
        return SettingsChange(target, before, after, found, left, file.encode(after or ""), receipt)


def _original(target: Target, text: str, receipt: Receipt | None) -> str | None:
    """The file as it would be had no hook been installed."""
    stripped = target.strip_all(text)
    if receipt:
        return receipt.original(stripped)
    return stripped if stripped or target.shared else None


def _missing_folders(path: str) -> list[str]:
    folder = os.path.dirname(os.path.realpath(path))
    return [] if os.path.exists(folder) else [folder, *_missing_folders(folder)]


def _apply(planned: SettingsChange, hook: str, adding: bool) -> SettingsChange:
    if planned.receipt is None:
        return planned
    target = planned.target
    with FolderLock(target.path), naming(target.path):
        change = plan(target, hook, adding)
        if change.receipt is None:
            return change
        # Taking the lock created the folders, so only the first plan knows that they are new.
        folders = change.receipt.folders or planned.receipt.folders
        installed = adding or bool(change.left)
        if installed:
            save_receipt(target.path, attrs.evolve(change.receipt, folders=folders))
        if change.after is None:
            os.unlink(os.path.realpath(target.path))
        else:
            write_atomic(target.path, change.data, mode=target.mode)
        if not installed:
            save_receipt(target.path, None)
    return change


def _remove_emptied_folders(changes: list[SettingsChange]) -> None:
    """Those that were created for a file which is now gone, the innermost first."""
    created = {
        folder for change in changes if change.receipt and change.after is None for folder in change.receipt.folders
    }
    for folder in sorted(created, key=len, reverse=True):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
