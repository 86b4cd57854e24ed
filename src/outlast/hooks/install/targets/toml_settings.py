"""Hook entries in the `[[hooks]]` list of a TOML settings file."""

from itertools import zip_longest

from outlast.base.values import table
from outlast.catalogue.kinds.restore import HookEvent
from outlast.formats.edit import settings
from outlast.hooks.install import commands
from outlast.hooks.install.locations import InstallLocation
from outlast.hooks.install.targets.base import HookEntry, Target


class TomlTarget(Target):
    """A settings file in which each entry names its own event."""

    def __init__(self, location: InstallLocation) -> None:
        super().__init__(location.path)
        self._location = location
        self._key = location.route.command_key

    def entries(self, text: str) -> list[HookEntry]:
        listed = settings.load(text, "toml").get("hooks")
        return [
            HookEntry(hook, item[self._key], ("hooks", position))
            for position, item in enumerate(listed if isinstance(listed, list) else ())
            if (hook := commands.owner(table(item).get(self._key)))
        ]

    def add(self, text: str, hook: str) -> str:
        # From the last, so that a removal moves no entry that is yet to be handled.
        for entry, event in reversed(list(zip_longest(self.entries_of(text, hook), self._location.events(hook)))):
            if event is None:
                text = settings.remove(text, "toml", entry.path)
            elif entry is None:
                text = settings.append(text, "toml", ["hooks"], self._new_entry(event))
            else:
                for key, value in self._new_entry(event).items():
                    text = settings.set_value(text, "toml", [*entry.path, key], value)
        return text

    def strip(self, text: str, hook: str) -> str:
        for entry in reversed(self.entries_of(text, hook)):
            text = settings.remove(text, "toml", entry.path, prune=True)
        return text

    def _new_entry(self, event: HookEvent) -> dict[str, str]:
        location, route = self._location, self._location.route
        name = {route.name_key: f"outlast-{event.action}-{location.scope}"} if route.name_key else {}
        return {**name, route.event_key: event.name, self._key: location.command(event)}
