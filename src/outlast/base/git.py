"""Runs git so that no program which the repository configures can run."""

import os
import shutil
import subprocess
from collections.abc import Iterable

from outlast.base.errors import OutlastError

_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.untrackedCache=false", "protocol.allow=never")
# A partial clone would otherwise fetch missing objects through the repository's own transport command.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG")


class GitError(OutlastError):
    """A question that git did not answer. `reason` says why, without the folder."""

    def __init__(self, folder: str, reason: str) -> None:
        super().__init__(f"{folder}: {reason}")
        self.reason = reason


class Git:
    """The git program, run in the folder `root`."""

    def __init__(self, root: str, timeout_seconds: int = 120) -> None:
        program = shutil.which("git")
        if program is None or not os.path.isabs(program):
            raise GitError(root, "git is not installed")
        self.root, self._timeout = root, timeout_seconds
        self._command = [program, "--no-pager", "-C", root, *_as_options(_SETTINGS)]
        self._environment = {k: v for k, v in os.environ.items() if k not in _REDIRECTIONS} | _ENVIRONMENT

    def _run(self, arguments: tuple[str, ...], given: bytes) -> subprocess.CompletedProcess[bytes]:
        command = [*self._command, *arguments]
        try:
            return subprocess.run(
                command, env=self._environment, input=given, capture_output=True, timeout=self._timeout, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise GitError(self.root, f"git did not answer in {self._timeout} seconds") from error
        except (OSError, ValueError) as error:
            raise GitError(self.root, f"git did not answer: {error}") from error

    def output(self, *arguments: str, given: bytes = b"") -> bytes:
        done = self._run(arguments, given)
        if done.returncode:
            raise self._failure(done)
        return done.stdout

    def holds(self, *arguments: str) -> bool:
        """The answer of a command that exits 0 for yes and 1 for no."""
        done = self._run(arguments, b"")
        if done.returncode not in (0, 1):
            raise self._failure(done)
        return done.returncode == 0

    def _failure(self, done: subprocess.CompletedProcess[bytes]) -> GitError:
        complaint = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        return GitError(self.root, "not a git repository" if "not a git" in complaint else f"git says: {complaint}")

    def status(self, *arguments: str) -> bytes:
        """`git status` pipes changed files through their clean filter, so each filter is switched off first."""
        listed = self._run(("config", "-z", "--name-only", "--get-regexp", r"^filter\."), b"").stdout
        filters = {key.rpartition(".")[0] for key in os.fsdecode(listed).split("\0") if key}
        if any("=" in name for name in filters):
            raise GitError(self.root, "git did not answer: a filter with '=' in its name cannot be switched off")
        off = [f"{name}.{key}" for name in filters for key in ("clean=", "smudge=", "process=", "required=false")]
        return self.output(
            *_as_options([*off, "color.status=false"]), "status", "--ignore-submodules=dirty", *arguments
        )

    def answer(self, *arguments: str) -> str | None:
        """One word, or None where git has none."""
        done = self._run(arguments, b"")
        return None if done.returncode else done.stdout.decode(errors="replace").strip()


def _as_options(settings: Iterable[str]) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]
