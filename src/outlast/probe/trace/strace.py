"""Runs strace, and reads from its log the paths that a program looked for."""

import codecs
import os
import posixpath
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import attrs

from outlast.base.errors import OutlastError

# `-y` names the folder behind a descriptor, and `-Y` the program behind a process.
_OPTIONS = ("-f", "-qq", "-y", "-Y", "--seccomp-bpf", "-e", "trace=%file", "-e", "signal=none")
_LINE = re.compile(r"(?P<process>\d+)<(?P<program>[^>]*)> +(?:<\.\.\. \w+ resumed>)?(?P<rest>.*)")
_UNFINISHED = " <unfinished ...>"
_PATH = re.compile(r'(?:<(?P<folder>/[^>]*)>, )?"(?P<name>[^"\\]*(?:\\.[^"\\]*)*)"')
_WRITES = re.compile(r"(?:mkdir|rename|link|symlink|unlink|rmdir|creat|mknod)\w*\(|.*\bO_CREAT\b")


@attrs.define
class Accesses:
    """The absolute paths that a program did not find, that it opened as folders or as files, and that it wrote to."""

    missing: set[str] = attrs.Factory(set)
    folders: set[str] = attrs.Factory(set)
    files: set[str] = attrs.Factory(set)
    written: set[str] = attrs.Factory(set)

    def renamed(self, rename: Callable[[str], str | None]) -> "Accesses":
        """With each path's new name, and without those that have none."""
        return Accesses(*(set(filter(None, map(rename, paths))) for paths in attrs.astuple(self, recurse=False)))


def strace_command(log: Path) -> list[str]:
    if shutil.which("strace") is None:
        raise OutlastError("--trace needs strace 5.15 or later on PATH: `apt install strace` or `dnf install strace`.")
    return ["strace", *_OPTIONS, "-o", str(log), "--"]


def read_accesses(log: Iterable[str], working_folder: str) -> Accesses:
    found = Accesses()
    for call in _calls(log):
        paths = [posixpath.normpath(posixpath.join(*map(_unescaped, each))) for each in _named(call, working_folder)]
        if _WRITES.match(call):
            found.written.update(paths)
        elif "= -1 ENOENT" in call:
            found.missing.update(paths[:1])
        if call.startswith("open"):
            (found.folders if "O_DIRECTORY" in call else found.files).update(paths[:1])
    return found


def _calls(log: Iterable[str]) -> Iterator[str]:
    """Whole calls, although threads interrupt each other's lines. What git reads for itself is left out."""
    begun: dict[str, str] = {}
    for line in filter(None, map(_LINE.match, log)):
        call = begun.pop(line["process"], "") + line["rest"]
        if call.endswith(_UNFINISHED):
            begun[line["process"]] = call.removesuffix(_UNFINISHED)
        elif line["program"] != "git":
            yield call


def _named(call: str, working_folder: str) -> list[tuple[str, str]]:
    return [(found["folder"] or working_folder, found["name"]) for found in _PATH.finditer(call)]


def _unescaped(text: str) -> str:
    return os.fsdecode(codecs.decode(text, "unicode_escape").encode("latin-1"))
