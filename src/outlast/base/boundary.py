"""Keeps a repository's symlinks from leading a read or a write out of it. The user's own links are followed."""

import os

from outlast.base.errors import OutlastError
from outlast.base.locations import is_git_root, is_within, project_root

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def refuse_escape(path: str | os.PathLike[str]) -> None:
    """Raises if a repository's symlink takes `path` out of that repository, into its `.git`, or to an ignored file."""
    step = os.fspath(path) if os.path.isabs(path) else os.path.join(os.getcwd(), path)
    if is_within(step, _PACKAGE):
        return  # A project's `.venv` may be a link.
    while (parent := os.path.dirname(step)) != step:
        root = _repository_holding(step) if os.path.islink(step) else None
        if root and (where := _forbidden_place(step, os.path.realpath(path), root)):
            raise OutlastError(
                f"{os.fspath(path)}: a symlink leads {where}, so it was left alone. "
                "Remove the link, or name the real path."
            )
        step = parent


def is_in_git_folder(path: str, root: str) -> bool:
    """In any letter case, because many disks ignore it."""
    return ".git" in path[len(root) :].lower().replace(os.sep, "/").split("/")


def _forbidden_place(link: str, file: str, root: str) -> str | None:
    from outlast.base.checkout import Checkout

    if not is_within(os.path.realpath(link), root) or not is_within(file, root):
        return "out of the project"
    if is_in_git_folder(file, root):
        return "into .git"
    link = os.path.join(os.path.realpath(os.path.dirname(link)), os.path.basename(link))
    root, file, link = (path.replace(os.sep, "/") for path in (root, file, link))
    checkout = Checkout(root)
    # A link that is itself ignored did not come with the clone.
    return "to a file that git ignores" if checkout.ignores(file) and not checkout.ignores(link) else None


def _repository_holding(link: str) -> str | None:
    """The root of the git repository or current project that has `link`. None for a link of the user's own."""
    root, current = project_root(os.path.dirname(link)), project_root()
    if not is_git_root(root):
        if not is_within(root, current):
            return None
        root = current
    home = os.path.expanduser("~")
    real_home = os.path.realpath(home)
    # Many people keep their home, or a harness's folder in it, in git.
    is_dotfile = link.startswith((os.path.join(home, "."), os.path.join(real_home, ".")))
    if is_within(real_home, root) or (is_dotfile and (root != current or os.path.dirname(root) == real_home)):
        return None
    return root
