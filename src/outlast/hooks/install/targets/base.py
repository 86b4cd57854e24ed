"""The files that a hook is installed in, each as pure edits of its text."""

import abc

import attrs

from outlast.hooks.run.call import HOOKS


@attrs.frozen
class HookEntry:
    """A command in a file that belongs to one of the hooks."""

    hook: str
    command: str
    path: tuple[str | int, ...] = ()


class Target(abc.ABC):
    """A file that holds hooks."""

    shared = True
    """False for a file that is wholly outlast's, and so is deleted once empty."""
    mode: int | None = None
    bom = b""
    """For a new file."""

    def __init__(self, path: str) -> None:
        self.path = path

    @abc.abstractmethod
    def entries(self, text: str) -> list[HookEntry]: ...

    @abc.abstractmethod
    def add(self, text: str, hook: str) -> str:
        """Idempotent. Entries left by another installation or by session-handover are replaced."""

    @abc.abstractmethod
    def strip(self, text: str, hook: str) -> str: ...

    def entries_of(self, text: str, hook: str) -> list[HookEntry]:
        return [entry for entry in self.entries(text) if entry.hook == hook]

    def strip_all(self, text: str) -> str:
        for hook in HOOKS:
            text = self.strip(text, hook)
        return text
