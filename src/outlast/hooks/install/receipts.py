"""Remembers what removing a hook's entries would not put back: whether a file or a key was there, and its spacing."""

import contextlib
import hashlib
import os

import attrs

from outlast.base.locations import (
    in_state_folder,
)
from outlast.hooks.run import places


@attrs.frozen
class Receipt:
    """The edit that turns a file without our entries, if its digest is `stripped`, into the file as it was."""

    stripped: str
    existed: bool
    start: int
    stop: int
    text: str
    folders: list[str]
    """Those that were created for the file, innermost first."""

    @classmethod
    def between(cls, stripped: str, original: str | None, folders: list[str]) -> "Receipt":
        """Only the stretch that differs is kept, since settings can hold keys."""
        wanted = original or ""
        start = _shared_start(stripped, wanted)
        tail = _shared_start(stripped[start:][::-1], wanted[start:][::-1])
        stretch = wanted[start : len(wanted) - tail]
        return cls(_digest(stripped), original is not None, start, len(stripped) - tail, stretch, folders)

    def original(self, stripped: str) -> str | None:
        """None if there was no file. If the user has changed it since, their version is the one to keep."""
        if _digest(stripped) != self.stripped:
            return stripped
        return stripped[: self.start] + self.text + stripped[self.stop :] if self.existed else None


def load_receipt(settings_path: str) -> Receipt | None:
    stored = places.load(_path(settings_path))
    names = attrs.fields_dict(Receipt)
    return Receipt(**{name: stored[name] for name in names}) if stored.keys() >= names.keys() else None


def save_receipt(settings_path: str, receipt: Receipt | None) -> None:
    if receipt is not None:
        places.save(_path(settings_path), attrs.asdict(receipt))
        return
    with contextlib.suppress(FileNotFoundError):
        os.unlink(_path(settings_path))


def _shared_start(one: str, other: str) -> int:
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _path(settings_path: str) -> str:
    return in_state_folder("receipts", f"{_digest(os.path.realpath(settings_path))[:32]}.json")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
