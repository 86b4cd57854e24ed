"""Absolute paths as plain strings with forward slashes, which are quick and the same on every system."""

import functools
import os
import posixpath
import re

# On Windows, also a drive or a network share.
_TOP = re.compile("[A-Za-z]:/|//[^/]+/[^/]+/|/" if os.name == "nt" else "/")


def portable(path: str | os.PathLike[str]) -> str:
    """A path on this machine, absolute and with its symlinks resolved."""
    return os.path.realpath(path).replace(os.sep, "/")


def top_of(path: str) -> str:
    """The top of the file system that `path` starts at. Empty for a relative path."""
    found = _TOP.match(path)
    return found[0] if found else ""


def is_absolute(path: str) -> bool:
    return top_of(path) != ""


def is_on_windows(path: str) -> bool:
    """For an absolute path: whether it starts at a drive or a share."""
    return top_of(path) != "/"


def child(folder: str, name: str) -> str:
    return folder + name if folder.endswith("/") else f"{folder}/{name}"


@functools.lru_cache(maxsize=4096)  # Each harness asks about the same few places.
def join(folder: str, path: str) -> str:
    """`path` as seen from `folder`, without `.` and `..`."""
    path = path.replace(os.sep, "/")  # Or, on Windows, `..\\` would lead out of a folder unnoticed.
    whole = path if is_absolute(path) else child(folder, path)
    top = top_of(whole)
    return top + posixpath.normpath(f"/{whole[len(top) :]}").lstrip("/") if top else posixpath.normpath(whole)


@functools.lru_cache(maxsize=4096)
def parent(path: str) -> str:
    """The top of a file system is its own parent."""
    head, top = path.rpartition("/")[0], top_of(path)
    return (head if len(head) > len(top) else top) or path


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    return posixpath.splitext(name_of(path))[0]


def is_inside(path: str, folder: str) -> bool:
    """A folder counts as inside itself."""
    return path == folder or path.startswith(child(folder, ""))


def relative(path: str, folder: str) -> str:
    prefix = child(folder, "")
    if path.startswith(prefix):
        return path[len(prefix) :]
    return posixpath.relpath(path, folder) if top_of(path) == top_of(folder) else path


def ancestors(folder: str) -> list[str]:
    """From the top of the file system down to `folder` itself."""
    chain = [folder]
    while (above := parent(chain[-1])) != chain[-1]:
        chain.append(above)
    return chain[::-1]
