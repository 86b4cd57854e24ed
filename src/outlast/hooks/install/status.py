"""Which hooks are installed, whether they can run, and what they last did."""

import functools
import os
import shutil
from collections.abc import Collection
from typing import Literal

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.formats.edit import json_tree, settings
from outlast.hooks.install import commands
from outlast.hooks.install.installer import installed_skill, naming, read_settings, targets
from outlast.hooks.install.locations import InstallLocation, NoRoute, install_locations
from outlast.hooks.run import journal
from outlast.hooks.run.call import HOOKS
from outlast.predict.hook_judgement import judge_hooks
from outlast.predict.results import Cause
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.snapshot import take_snapshot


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
    users = install_locations(harnesses, project=False)
    projects = [
        location
        for location, user in zip(install_locations(harnesses, project=True), users, strict=True)
        if location.path != user.path
    ]
    latest = journal.latest()
    hooks, unreadable = [], {}
    for location in sorted([*users, *projects], key=lambda location: location.harness):
        for hook in filter(location.events, HOOKS):
            try:
                if installed := _inspect(location, hook, latest.get((location.harness, hook))):
                    hooks.append(installed)
            except OutlastError as error:
                unreadable[str(error)] = True
    return Status(hooks, list(unreadable), journal.journal_path())


def _inspect(location: InstallLocation, hook: str, last: dict[str, str] | None) -> Installed | None:
    files = targets(location, hook)
    entries = []
    for target in files:
        with naming(target.path):
            entries += [entry for entry in target.entries(read_settings(target.path).text) if entry.hook == hook]
    if not entries:
        return None
    arguments = f"{hook} --harness {location.harness}{' --project' if location.root else ''}"
    again, remove = f"run `outlast hook-install {arguments}`", f"run `outlast hook-uninstall {arguments}`"
    legacy = any(commands.is_legacy(entry.command) for entry in entries)
    if legacy:
        problems = [f"It is session-handover's, and does nothing once that package is gone: {again}."]
    elif unavailable := location.why_unavailable(hook):
        problems = [unavailable]
    elif location.route.layout != "plugin" and not commands.fits(entries[0].command, location.shell):
        problems = [f"Its command is not written for {location.shell}, which runs it here: {remove}, then {again}."]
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
    file, start = paths.portable(os.path.realpath(location.path)), location.root or os.getcwd()
    judged = judge_hooks(load_catalogue(), take_snapshot(start), Scenario(location.harness, paths.portable(start)))
    refused = (
        hook for hook in judged if hook.cause not in (None, ignoring) and hook.file == file and hook.command in ours
    )
    reasons = dict.fromkeys(f"It will not run: {hook.reason}. {hook.remedy or ''}".strip() for hook in refused)
    return [*_in_the_file(location), *reasons]


def _in_the_file(location: InstallLocation) -> list[str]:
    """What in the settings file itself keeps the harness from running any hook."""
    if location.route.layout not in ("grouped", "flat"):
        return []
    file = read_settings(location.path)
    problems = []
    if settings.load(file.text, "json").get(location.route.off_switch or "") is True:
        problems.append(f"`{location.route.off_switch}` is set in this file, so no hook runs.")
    forms = {
        "comments": ("comments", json_tree.has_comments(file.text)),
        "trailing-commas": ("a trailing comma", json_tree.has_trailing_commas(json_tree.parse(file.text))),
        "byte-order-mark": ("a byte order mark", bool(file.bom) and file.encoding == "utf-8"),
        "utf-16": ("UTF-16 text", file.encoding.startswith("utf-16")),
    }
    if refused := [name for name, found in map(forms.__getitem__, location.route.refuses) if found]:
        problems.append(f"{location.name} does not read this file while it has {' and '.join(refused)}.")
    return problems


def restores(harness: str) -> bool | None:
    """Whether a restore hook is installed for this harness and can run. None if there can be none."""
    try:
        (location,) = install_locations([harness], project=False)
    except NoRoute:
        return None
    if location.why_unavailable("restore"):
        return None
    return any(hook.hook == "restore" and not hook.problems for hook in hook_status([harness]).hooks)
