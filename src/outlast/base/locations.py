"""Where things are on this machine: a project's root, a harness's home folder, and outlast's own state."""

import os
from collections.abc import Iterable, Mapping

_SHORT_NAMES = {"codex-cli": "codex"}


def is_within(path: str, folder: str) -> bool:
    """For this system's own absolute paths. A folder counts as within itself."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def folders_up_to_root(start: str) -> list[str]:
    """The real `start` and each folder above it, up to the git root. Outside git, `start` alone."""
    folders = [os.path.realpath(start)]
    while not is_git_root(folders[-1]):
        if (parent := os.path.dirname(folders[-1])) == folders[-1]:
            return folders[:1]
        folders.append(parent)
    return folders


def is_git_root(folder: str) -> bool:
    # In a worktree or a submodule, .git is a file.
    return os.path.exists(os.path.join(folder, ".git"))


def project_root(start: str = ".") -> str:
    """The git root above `start`, else `start`, with symlinks resolved."""
    return folders_up_to_root(start)[-1]


def moved_home(path: str, variables: Iterable[tuple[str, str]], environ: Mapping[str, str]) -> tuple[str, str] | None:
    """Where a variable moves the `~/` path, as its value and the rest of the path. None if no variable does.

    `variables` are pairs such as `("CODEX_HOME", "~/.codex")`. The first that is set and applies wins.
    """
    for name, replaced in variables:
        if environ.get(name) and f"{path}/".startswith(f"{replaced}/"):
            return environ[name], path[len(replaced) + 1 :]
    return None


def expand_home(path: str, home_variables: Iterable[Mapping[str, str]] = ()) -> str:
    """The absolute form of a `~/` path, given the `home_variables` of a harness's record."""
    moved = moved_home(path, ((each["name"], each["replaces"]) for each in home_variables), os.environ)
    return os.path.abspath(os.path.expanduser(os.path.join(*moved) if moved else path))


def in_state_folder(*names: str) -> str:
    """A path under `$XDG_STATE_HOME/outlast`."""
    base = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else expand_home("~/.local/state"), "outlast", *names)


def short_name(harness: str) -> str:
    """A harness's name as session-handover prints it: `codex` for `codex-cli`."""
    return _SHORT_NAMES.get(harness, harness)


def harness_id(name: str) -> str:
    """The reverse of `short_name`. An `@VERSION` is kept."""
    harness, at, version = name.partition("@")
    return next((full for full, short in _SHORT_NAMES.items() if short == harness), harness) + at + version
