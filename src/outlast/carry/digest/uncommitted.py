"""What git says is not committed, asked so that no program named by the repository can run."""

import os
import shutil
import subprocess
from typing import NamedTuple

_TIMEOUT_SECONDS = 10
_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.untrackedCache=false", "color.status=false")
# A partial clone would otherwise fetch missing objects through the repository's own transport command.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG")
_STATUS = ("status", "--porcelain", "-z", "--branch", "--no-renames", "--ignore-submodules=dirty", "-unormal")
_STATES = {"?": "untracked", "A": "added", "D": "deleted", "U": "in conflict"}


class UncommittedFile(NamedTuple):
    """`path` is relative to the git root."""

    state: str
    path: str


class Worktree(NamedTuple):
    """`unknown` says why git could not tell, and is empty when it could."""

    branch: str = ""
    changes: tuple[UncommittedFile, ...] = ()
    unknown: str = ""


def read_worktree(folder: str | None) -> Worktree:
    if not folder:
        return Worktree(unknown="the transcript names no working folder")
    if not os.path.isdir(folder):
        return Worktree(unknown="the session's folder is not on this machine")
    git = shutil.which("git")
    if git is None or not os.path.isabs(git):
        return Worktree(unknown="git is not installed")
    try:
        status = _run(git, folder, (*_SETTINGS, *_filters_off(git, folder)), *_STATUS)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        reason = "it took too long" if isinstance(error, subprocess.TimeoutExpired) else error
        return Worktree(unknown=f"git did not answer: {reason}")
    if status.returncode:
        complaint = status.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        return Worktree(unknown="not a git repository" if "not a git" in complaint else f"git says: {complaint}")
    head, *entries = status.stdout.decode(errors="replace").rstrip("\0").split("\0")
    branch = head.removeprefix("## ").removeprefix("No commits yet on ").partition("...")[0]
    return Worktree(branch, tuple(UncommittedFile(_state(entry[:2]), entry[3:]) for entry in entries))


def _filters_off(git: str, folder: str) -> list[str]:
    """`git status` pipes changed files through their clean filter, and has no switch against that."""
    listed = _run(git, folder, _SETTINGS, "config", "-z", "--name-only", "--get-regexp", r"^filter\.")
    filters = {key.rpartition(".")[0] for key in os.fsdecode(listed.stdout).split("\0") if key}
    if any("=" in name for name in filters):
        raise ValueError("a filter with '=' in its name cannot be switched off")
    return [f"{name}.{key}" for name in filters for key in ("clean=", "smudge=", "process=", "required=false")]


def _run(git: str, folder: str, settings: tuple[str, ...], *arguments: str) -> subprocess.CompletedProcess[bytes]:
    inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    options = [word for setting in settings for word in ("-c", setting)]
    return subprocess.run(
        [git, "--no-pager", "-C", folder, *options, *arguments],
        env=inherited | _ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
        check=False,
    )


def _state(letters: str) -> str:
    return next((_STATES[letter] for letter in "U?DA" if letter in letters), "modified")
