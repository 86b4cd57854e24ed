"""Hooks that are files of their own: a plugin, a script named after its event, or the skill."""

import codecs
import json
import os
import re

from outlast.base.files import read_text
from outlast.carry.restore.text import OPENING
from outlast.formats.edit.text import EditError
from outlast.hooks.install import commands
from outlast.hooks.install.locations import InstallLocation
from outlast.hooks.install.targets.base import HookEntry, Target

EXECUTABLE = 0o755
SKILL = "keep-working-state"

_SH_SUFFIXES = ("", ".sh", ".bash")
_POWERSHELL_SUFFIX = ".ps1"
_PLUGIN_SETTINGS = re.compile(r"^const \{.*\} = (\{.*\});\r?$", re.M)


class OwnFile(Target):
    """A file that holds one hook and says so in a comment, so that nobody else's file is overwritten or deleted."""

    shared = False

    def __init__(self, path: str, hook: str, content: str, mode: int | None = None) -> None:
        super().__init__(path)
        self._hook = hook
        self._content = content
        self.mode = mode

    def entries(self, text: str) -> list[HookEntry]:
        if commands.MARK not in text:
            return []
        return [HookEntry(self._hook, command) for command in self._commands(text) or [""]]

    def add(self, text: str, hook: str) -> str:
        if text.strip() and commands.MARK not in text:
            raise EditError("exists, and outlast did not write it")
        return self._content

    def strip(self, text: str, hook: str) -> str:
        return "" if hook == self._hook and commands.MARK in text else text

    def _commands(self, text: str) -> list[str]:
        return [line.removeprefix("/test ") for line in text.splitlines() if commands.owner(line)]


class PluginFile(OwnFile):
    """A JavaScript plugin that runs the hook's commands."""

    def __init__(self, location: InstallLocation, hook: str) -> None:
        events: dict[str, list[list[str]]] = {}
        for event in location.events(hook):
            events.setdefault(event.name, []).append(location.arguments(event))
        name = f"outlast-{hook}-{location.scope}"
        chosen = {"id": name, "launcherFolder": commands.LAUNCHER_FOLDER, "opening": OPENING, "events": events}
        source = _template("runner.js").replace("SETTINGS", json.dumps(chosen))
        source += "\n" + _template(f"{location.route.layout}.js")
        super().__init__(os.path.join(location.path, f"outlast-{hook}.js"), hook, f"// {commands.MARK}\n{source}")

    def _commands(self, text: str) -> list[str]:
        found = _PLUGIN_SETTINGS.search(text)
        try:
            events = json.loads(found[1])["events"] if found else {}
            return [commands.shell_command(words) for listed in events.values() for words in listed]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise EditError("was changed by hand: delete it and install again") from error


class Skill(OwnFile):
    """The Agent Skill that has the agent keep the state file. It goes when the restore hook does."""

    def __init__(self, folder: str) -> None:
        source = _template("skill.md")
        super().__init__(os.path.join(folder, SKILL, "SKILL.md"), "restore", f"{source}\n<!-- {commands.MARK} -->\n")

    def entries(self, text: str) -> list[HookEntry]:
        return [HookEntry(SKILL, "")] if commands.MARK in text else []


def _template(name: str) -> str:
    return read_text(os.path.join(os.path.dirname(__file__), name)).replace("\r\n", "\n")


def script(location: InstallLocation, hook: str) -> OwnFile:
    """The harness runs every script with the event's name, so a suffix sets ours apart from the user's."""
    (event,) = location.events(hook)
    paths = {suffix: os.path.join(location.path, event.name + suffix) for suffix in (*_SH_SUFFIXES, _POWERSHELL_SUFFIX)}
    usable = [paths[suffix] for suffix in (_SH_SUFFIXES if location.shell == "sh" else [_POWERSHELL_SUFFIX])]
    ours = [path for path in paths.values() if os.path.isfile(path) and commands.MARK in read_text(path)]
    path = [*ours, *(path for path in usable if not os.path.lexists(path)), *usable][0]
    words = location.arguments(event)
    if not path.endswith(_POWERSHELL_SUFFIX):
        return OwnFile(path, hook, f"#!/bin/sh\n# {commands.MARK}\n{commands.shell_command(words)}\n", EXECUTABLE)
    file = OwnFile(path, hook, f"# {commands.MARK}\n{commands.powershell_only(words)}\n")
    file.bom = codecs.BOM_UTF8  # Without it, Windows PowerShell reads the path in the legacy code page.
    return file
