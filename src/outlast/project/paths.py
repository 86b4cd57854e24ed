"""Absolute paths as plain strings with forward slashes, which are quick and the same on every system."""

import os
import posixpath
import re

_ABSOLUTE = re.compile("/|[A-Za-z]:/" if os.name == "nt" else "/")


def portable(path: str | os.PathLike[str]) -> str:
    """A path on this machine, absolute and with its symlinks resolved."""
    return os.path.realpath(path).replace(os.sep, "/")


def is_absolute(path: str) -> bool:
    return _ABSOLUTE.match(path) is not None


def child(folder: str, name: str) -> str:
    return folder + name if folder.endswith("/") else f"{folder}/{name}"


def join(folder: str, path: str) -> str:
    """`path` as seen from `folder`, without `.` and `..`."""
    return posixpath.normpath(path if is_absolute(path) else child(folder, path))


def parent(path: str) -> str:
    """The top of a file system is its own parent."""
    head, slash, _ = path.rpartition("/")
    return head or slash or path


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    return posixpath.splitext(name_of(path))[0]


def is_inside(path: str, folder: str) -> bool:
    """A folder counts as inside itself."""
    return path == folder or path.startswith(child(folder, ""))


def relative(path: str, folder: str) -> str:
    prefix = child(folder, "")
    return path[len(prefix) :] if path.startswith(prefix) else posixpath.relpath(path, folder)


def ancestors(folder: str) -> list[str]:
    """From the top of the file system down to `folder` itself."""
    chain = [folder]
    while (above := parent(chain[-1])) != chain[-1]:
        chain.append(above)
    return chain[::-1]
