"""Hook entries in a JSON settings file that others write to as well."""

from collections.abc import Iterator
from typing import Any

from outlast.base.values import string, table
from outlast.catalogue.kinds.restore import HookEvent
from outlast.formats.edit import settings
from outlast.hooks.install import commands
from outlast.hooks.install.locations import InstallLocation
from outlast.hooks.install.targets.base import HookEntry, Target

_POWERSHELL_KEY = "powershell"


class JsonTarget(Target):
    """A settings file with a `hooks` table."""

    def __init__(self, location: InstallLocation) -> None:
        super().__init__(location.path)
        self._location = location
        self._key = location.route.command_key
        self._has_both = location.route.windows_shell == "powershell-key"
        self._key_here = _POWERSHELL_KEY if self._has_both and commands.is_windows() else self._key
        self._grouped = location.route.layout == "grouped"

    def entries(self, text: str) -> list[HookEntry]:
        return [
            HookEntry(hook, string(handler.get(self._key_here)) or handler[self._key], path)
            for path, handler in self._handlers(settings.load(text, "json"))
            if (hook := commands.owner(handler.get(self._key)))
        ]

    def add(self, text: str, hook: str) -> str:
        if not self._grouped and "version" not in settings.load(text, "json"):
            text = settings.set_value(text, "json", ["version"], 1)
        missing = {event.name: event for event in self._location.events(hook)}
        surplus = []
        for entry in self.entries_of(text, hook):
            # Changed where it stands, an entry keeps its place and whatever else the user set on it.
            if event := missing.pop(str(entry.path[1]), None):
                for key, command in self._commands(event).items():
                    text = settings.set_value(text, "json", [*entry.path, key], command)
            else:
                surplus.append(entry)
        for entry in reversed(surplus):
            text = self._remove(text, entry)
        for event in missing.values():
            text = settings.append(text, "json", ["hooks", event.name], self._new_entry(event))
        return text

    def strip(self, text: str, hook: str) -> str:
        for entry in reversed(self.entries_of(text, hook)):
            text = self._remove(text, entry)
        return text

    def _handlers(self, content: dict[str, Any]) -> Iterator[tuple[tuple[str | int, ...], dict[str, Any]]]:
        for event, listed in table(content.get("hooks")).items():
            for position, item in _tables(listed):
                if not self._grouped:
                    yield ("hooks", event, position), item
                for inner, handler in _tables(item.get("hooks")) if self._grouped else ():
                    yield ("hooks", event, position, "hooks", inner), handler

    def _commands(self, event: HookEvent) -> dict[str, str]:
        """By key. A project's file is shared between systems, so it gets the second command on any of them."""
        location = self._location
        if not self._has_both or not (location.root or commands.is_windows()):
            return {self._key: location.command(event)}
        words = location.arguments(event)
        return {self._key: commands.shell_command(words), _POWERSHELL_KEY: commands.powershell_only(words)}

    def _new_entry(self, event: HookEvent) -> dict[str, Any]:
        handler = {"type": "command", **self._commands(event)}
        matcher = {"matcher": event.matcher} if event.matcher else {}
        return {**matcher, "hooks": [handler]} if self._grouped else handler | matcher

    def _remove(self, text: str, entry: HookEntry) -> str:
        _, event, position, *_ = entry.path
        alone = self._grouped and len(settings.load(text, "json")["hooks"][event][position]["hooks"]) == 1
        return settings.remove(text, "json", entry.path[:3] if alone else entry.path, prune=True)


def _tables(listed: object) -> list[tuple[int, dict[str, Any]]]:
    return [(i, item) for i, item in enumerate(listed) if isinstance(item, dict)] if isinstance(listed, list) else []
