"""Which hooks are installed, whether they can run, and what they last did."""

import functools
import os
import shutil
from typing import Literal

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.formats.edit import json_tree, settings
from outlast.hooks.install import commands
from outlast.hooks.install.installer import naming, read_settings, targets
from outlast.hooks.install.locations import InstallLocation, install_locations
from outlast.hooks.install.targets.base import HookEntry
from outlast.hooks.run import journal
from outlast.hooks.run.call import HOOKS
from outlast.predict.hook_judgement import judge_hooks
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
    again = f"run `outlast hook-install {hook} --harness {location.harness}{' --project' if location.root else ''}`"
    legacy = any(commands.is_legacy(entry.command) for entry in entries)
    if legacy:
        problems = [f"It is session-handover's, and does nothing once that package is gone: {again}."]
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
        problems=problems + obstacles(location) + _refusals(location, entries),
        evidence=location.evidence,
        delay=location.route.delay if hook == "restore" else None,
        last=last,
    )


def _why_not_running(location: InstallLocation, command: str) -> str | None:
    """A project's command is never run here, since anybody may have written it; only the program that it needs."""
    if location.root is None:
        start = commands.program_in(command)
        return _checked(start) if start else "Its command was changed by hand"
    found = commands.launcher_path() if os.path.isfile(commands.launcher_path()) else shutil.which(commands.PROGRAM)
    return _checked((found,)) if found and os.path.isabs(found) else f"{commands.PROGRAM} is not on PATH"


_checked = functools.cache(commands.why_not_running)


def obstacles(location: InstallLocation) -> list[str]:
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


def _refusals(location: InstallLocation, entries: list[HookEntry]) -> list[str]:
    """Why the harness will not run these entries, as `outlast predict` judges any hook."""
    file, ours = paths.portable(os.path.realpath(location.path)), {entry.command for entry in entries}
    start = location.root or os.getcwd()
    judged = judge_hooks(load_catalogue(), take_snapshot(start), Scenario(location.harness, paths.portable(start)))
    refused = (hook for hook in judged if hook.cause and hook.file == file and hook.command in ours)
    return list(dict.fromkeys(f"It will not run: {hook.reason}. {hook.remedy or ''}".strip() for hook in refused))
