"""Which hooks are installed, whether they can run, and what they last did."""

import contextlib
import functools
import os
import shutil
from collections.abc import Collection
from typing import Literal

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import is_version, version_key
from outlast.hooks.install import commands
from outlast.hooks.install.installer import installed_skill, naming, read_settings, targets
from outlast.hooks.install.locations import InstallLocation, NoRoute, install_locations
from outlast.hooks.install.targets.own_files import PluginFile
from outlast.hooks.run import journal
from outlast.hooks.run.call import HOOKS
from outlast.predict.hook_judgement import JudgedHook, judge_hooks
from outlast.predict.results import Cause
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.snapshot import take_snapshot
from outlast.transcripts.reading import open_transcript


@attrs.frozen(kw_only=True)
class Installed:
    """One installed hook, why it cannot run, and its last entry in the log."""

    harness: str
    hook: str
    scope: str
    settings: str
    commands: list[str]
    written_by: Literal["outlast", "session-handover"]
    problems: list[str]
    evidence: str
    delay: str | None
    last: dict[str, str] | None
    skill: str | None


@attrs.frozen
class Status:
    """Every installed hook, and the settings files that could not be read to look for one."""

    hooks: list[Installed]
    unreadable: list[str]
    log: str


def hook_status(harnesses: list[str] | None) -> Status:
    latest = journal.latest()
    hooks, unreadable = [], {}
    for location in sorted(_in_both_scopes(harnesses), key=lambda location: location.harness):
        for hook in filter(location.events, HOOKS):
            try:
                if installed := _inspect(location, hook, latest.get((location.harness, hook))):
                    hooks.append(installed)
            except OutlastError as error:
                unreadable[str(error)] = True
    return Status(hooks, list(unreadable), journal.journal_path())


def _in_both_scopes(harnesses: list[str] | None, start: str = ".") -> list[InstallLocation]:
    """The user's locations, then the project's that are other files."""
    users = {location.harness: location for location in install_locations(harnesses, project=False)}
    projects = install_locations(None, project=True, start=start)
    return [
        *users.values(),
        *(each for each in projects if each.harness in users and each.path != users[each.harness].path),
    ]


def _inspect(location: InstallLocation, hook: str, last: dict[str, str] | None) -> Installed | None:
    files = targets(location, hook)
    entries = []
    for target in files:
        with naming(target.path):
            entries += target.entries_of(read_settings(target.path).text, hook)
    if not entries:
        return None
    arguments = f"{hook} --harness {location.harness}{' --project' if location.root else ''}"
    again, remove = f"run `outlast hook-install {arguments}`", f"run `outlast hook-uninstall {arguments}`"
    legacy = any(commands.is_legacy(entry.command) for entry in entries)
    if legacy:
        problems = [f"It is session-handover's, and does nothing once that package is gone: {again}."]
    elif unavailable := location.why_unavailable(hook):
        problems = [unavailable]
    elif not isinstance(files[0], PluginFile) and not commands.fits(entries[0].command, location.shell):
        problems = [f"Its command is not written for {location.shell}, which runs it here: {remove}, then {again}."]
    elif isinstance(files[0], PluginFile) and _is_outdated(location, files[0]):
        problems = [f"This plugin was written for version 1, and the latest session ran in a later one: {again}."]
    elif len(entries) < len(location.events(hook)):
        problems = [f"Part of it is missing: {again}."]
    else:
        problems = [f"{reason}: {again}."] if (reason := _why_not_running(location, entries[0].command)) else []
    return Installed(
        harness=location.harness,
        hook=hook,
        scope=location.scope,
        settings=files[0].path,
        commands=[entry.command for entry in entries],
        written_by="session-handover" if legacy else "outlast",
        problems=problems + obstacles(location, [entry.command for entry in entries]),
        evidence=location.evidence,
        delay=location.route.delay if hook == "restore" else None,
        last=last,
        skill=installed_skill(location) if hook == "restore" else None,
    )


def _is_outdated(location: InstallLocation, plugin: PluginFile) -> bool:
    """outlast 0.1.0 wrote plugins with no default export, which OpenCode 2 passes over."""
    if "export default" in read_settings(plugin.path).text:
        return False
    with contextlib.suppress(OutlastError):
        version = open_transcript(location.in_home(location.route.transcript or "")).session.version
        return is_version(version) and version_key(version) >= version_key("2")
    return False


def _why_not_running(location: InstallLocation, command: str) -> str | None:
    """A project's command is never run here, since anybody may have written it; only the program that it needs."""
    if location.root is None:
        start = commands.program_in(command)
        return _checked(start) if start else "Its command was changed by hand"
    by_launcher = commands.uses_launcher(command) and os.path.isfile(commands.launcher_path())
    if by_launcher and commands.is_windows():
        return _checked(commands.program())  # Only Git Bash can start the launcher there.
    found = commands.launcher_path() if by_launcher else shutil.which(commands.PROGRAM)
    return _checked((found,)) if found and os.path.isabs(found) else f"{commands.PROGRAM} is not on PATH"


_checked = functools.cache(commands.why_not_running)


def obstacles(location: InstallLocation, ours: Collection[str], ignoring: Cause | None = None) -> list[str]:
    """Why the harness will not run these commands, as `outlast predict` judges any hook."""
    refused = (
        hook for hook in _judged(location, ours, location.root or os.getcwd()) if hook.cause not in (None, ignoring)
    )
    return list(dict.fromkeys(f"It will not run: {hook.reason}. {hook.remedy or ''}".strip() for hook in refused))


def _judged(location: InstallLocation, ours: Collection[str], start: str) -> list[JudgedHook]:
    """Those of the commands that the harness finds when it starts in `start`."""
    file = paths.portable(os.path.realpath(location.path))
    judged = judge_hooks(load_catalogue(), take_snapshot(start), Scenario(location.harness, paths.portable(start)))
    return [hook for hook in judged if hook.file == file and hook.command in ours]


def restores(harness: str, folder: str) -> bool | None:
    """Whether a restore hook runs in a session that started in `folder`. None if this harness can have none."""
    try:
        locations = _in_both_scopes([harness], folder)
    except NoRoute:
        return None
    if locations[0].why_unavailable("restore"):
        return None
    for location in locations:
        with contextlib.suppress(OutlastError):
            hook = _inspect(location, "restore", None)
            if hook and not hook.problems and _runs_from(location, hook.commands, folder):
                return True
    return False


def _runs_from(location: InstallLocation, ours: Collection[str], folder: str) -> bool:
    """Some harnesses read a project's hooks only when they start at its root."""
    if location.route.layout not in ("grouped", "flat", "toml"):
        return True
    if not location.has_hook_rules:
        return location.root in (None, os.path.realpath(folder))
    return any(hook.cause is None for hook in _judged(location, ours, folder))
