"""Keeps a repository from choosing a private file for outlast to copy or send to a model."""

import os

from outlast.base.errors import OutlastError
from outlast.base.locations import is_within, project_root


def is_shareable(path: str, folder: str) -> bool:
    """Whether `path` really is a file of the project around `folder`, and not one that git ignores."""
    # Imported here because most hook runs never ask.
    from outlast.project import paths
    from outlast.project.quoting import may_quote
    from outlast.project.snapshot import take_snapshot

    return may_quote(take_snapshot(folder), paths.portable(os.path.realpath(path)))


def refuse_link_to_ignored(path: str, folder: str) -> None:
    """Raises if a symlink leads `path` to a file that git ignores. Reading refuses links that leave the project."""
    real, root = os.path.realpath(path), project_root(folder)
    if os.path.islink(path) and is_within(real, root) and not is_shareable(path, folder):
        raise OutlastError(f"{path}: a symlink leads to a file that git ignores, so it was left alone")
