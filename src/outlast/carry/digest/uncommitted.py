"""What git says is not committed."""

import os
from typing import NamedTuple

from outlast.base.git import Git, GitError

_TIMEOUT_SECONDS = 10
_STATES = {"?": "untracked", "A": "added", "D": "deleted", "U": "in conflict"}


class UncommittedFile(NamedTuple):
    """A changed file, with its path from the git root."""

    state: str
    path: str


class Worktree(NamedTuple):
    """The branch and its uncommitted changes. If git could not tell, `unknown` says why."""

    branch: str = ""
    changes: tuple[UncommittedFile, ...] = ()
    unknown: str = ""


def read_worktree(folder: str | None) -> Worktree:
    if not folder:
        return Worktree(unknown="the transcript names no working folder")
    if not os.path.isdir(folder):
        return Worktree(unknown="the session's folder is not on this machine")
    try:
        status = Git(folder, _TIMEOUT_SECONDS).status("--porcelain", "-z", "--branch", "--no-renames", "-unormal")
    except GitError as error:
        return Worktree(unknown=error.reason)
    head, *entries = status.decode(errors="replace").rstrip("\0").split("\0")
    branch = head.removeprefix("## ").removeprefix("No commits yet on ").partition("...")[0]
    return Worktree(branch, tuple(UncommittedFile(_state(entry[:2]), entry[3:]) for entry in entries))


def _state(letters: str) -> str:
    return next((_STATES[letter] for letter in "U?DA" if letter in letters), "modified")
