"""Aider has no hooks. Its start-up commands and its notification command keep up a file that it re-reads."""

import os
from typing import Any

from outlast.base.errors import OutlastError
from outlast.base.files import read_text
from outlast.carry.restore.text import NOTHING_YET
from outlast.formats.edit import settings
from outlast.formats.edit.text import EditError
from outlast.hooks.install import commands
from outlast.hooks.install.locations import InstallLocation
from outlast.hooks.install.targets.base import HookEntry, Target
from outlast.hooks.install.targets.own_files import OwnFile
from outlast.hooks.run import places

_START_FILE = ".aider.outlast.load"
_READ = "read"
_LOAD = "load"
_NOTIFY = "notifications"
_NOTIFY_COMMAND = "notifications-command"
_PROCESS_ID = " $PPID"


def read_targets(location: InstallLocation) -> list[Target]:
    config = _Config(location)
    # The shell removes the last session's words, so that they are gone even if the hook can no longer run.
    lines = [f"# {commands.MARK}", f"/test rm -f {location.route.read_file}; {_command(location, _LOAD)}"]
    if not config.lists_file:
        lines.append(f"/read-only {location.route.read_file}")
    start_path = os.path.join(os.path.dirname(location.path), _START_FILE)
    targets = [config, OwnFile(start_path, "restore", "\n".join(lines) + "\n")]
    return (
        [*targets, _ReadFile(os.path.join(location.root, str(location.route.read_file)))] if location.root else targets
    )


def _command(location: InstallLocation, key: str) -> str:
    return location.command(next(event for event in location.route.events if event.name == key), _PROCESS_ID)


def _is_ours(key: str, content: dict[str, Any]) -> bool:
    if key == _LOAD:
        return str(content.get(key)).endswith(_START_FILE)
    return commands.owner(content.get(_NOTIFY_COMMAND)) is not None


class _Config(Target):
    """Aider's YAML settings."""

    def __init__(self, location: InstallLocation) -> None:
        super().__init__(location.path)
        self._location = location
        self._user_path = location.in_home(location.route.user)
        self._inherited = self._load(self._user_path) if location.root else {}
        # A `read:` path is taken from the folder where Aider starts, and a project's list hides the user's.
        self.lists_file = location.root is not None and (
            not self._inherited.get(_READ) or _READ in self._load(self.path)
        )

    def entries(self, text: str) -> list[HookEntry]:
        content = settings.load(text, "yaml")
        return [HookEntry("restore", content[_NOTIFY_COMMAND])] if _is_ours(_NOTIFY_COMMAND, content) else []

    def add(self, text: str, hook: str) -> str:
        for where, content in (("it", settings.load(text, "yaml")), (self._user_path, self._inherited)):
            for key in (_LOAD, _NOTIFY_COMMAND, _NOTIFY):
                if content.get(key) and not _is_ours(key, content):
                    raise EditError(f"the hook needs `{key}`, which {where} already sets; remove that setting first")
        if self.lists_file:
            text = settings.append(text, "yaml", [_READ], self._location.route.read_file)
        start_file = _START_FILE if self._location.root else os.path.join(os.path.dirname(self.path), _START_FILE)
        values = {_LOAD: start_file, _NOTIFY: True, _NOTIFY_COMMAND: _command(self._location, _NOTIFY_COMMAND)}
        for key, value in values.items():
            text = settings.set_value(text, "yaml", [key], value)
        return text

    def strip(self, text: str, hook: str) -> str:
        if hook != "restore":
            return text
        content = settings.load(text, "yaml")
        for key in (_NOTIFY_COMMAND, _NOTIFY, _LOAD):
            if _is_ours(key, content):
                text = settings.remove(text, "yaml", [key])
        listed, name = content.get(_READ), self._location.route.read_file
        if listed in (name, [name]):
            return settings.remove(text, "yaml", [_READ])
        if isinstance(listed, list) and name in listed:
            return settings.remove(text, "yaml", [_READ, listed.index(name)])
        return text

    @staticmethod
    def _load(path: str) -> dict[str, Any]:
        try:
            return settings.load(read_text(path), "yaml") if os.path.exists(path) else {}
        except EditError as error:
            raise OutlastError(f"{path}: {error}") from error


class _ReadFile(Target):
    """The file that Aider re-reads, which must exist before Aider starts. From then on the hook writes it."""

    shared = False
    mode = places.PRIVATE

    def entries(self, text: str) -> list[HookEntry]:
        return []

    def add(self, text: str, hook: str) -> str:
        return text or NOTHING_YET

    def strip(self, text: str, hook: str) -> str:
        return "" if text == NOTHING_YET or text.startswith("[outlast:") else text
