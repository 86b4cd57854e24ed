"""Asks git about objects and names only, so that no program which the repository configures can run."""

import os
import shutil
import subprocess

from outlast.base.errors import OutlastError

_TIMEOUT_SECONDS = 120
_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.untrackedCache=false", "protocol.allow=never")
# A partial clone would otherwise fetch missing objects through the repository's own transport command.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG")
_FETCH_MORE = "fetch it with `git fetch --unshallow`, or with `fetch-depth: 0` in actions/checkout"


class Git:
    def __init__(self, root: str) -> None:
        program = shutil.which("git")
        if program is None or not os.path.isabs(program):
            raise OutlastError("--since needs git, which is not installed")
        self.root = root
        options = [word for setting in _SETTINGS for word in ("-c", setting)]
        self._command = [program, "--no-pager", "-C", root, *options]
        self._environment = {k: v for k, v in os.environ.items() if k not in _REDIRECTIONS} | _ENVIRONMENT

    def _run(self, arguments: tuple[str, ...], given: bytes) -> subprocess.CompletedProcess[bytes]:
        command = [*self._command, *arguments]
        try:
            return subprocess.run(
                command, env=self._environment, input=given, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise OutlastError(f"{self.root}: `git {arguments[0]}` took over {_TIMEOUT_SECONDS} seconds") from error

    def output(self, *arguments: str, given: bytes = b"") -> bytes:
        done = self._run(arguments, given)
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise OutlastError(f"{self.root}: git says: {complaint}")
        return done.stdout

    def answer(self, *arguments: str) -> str | None:
        """One word, or None where git has none."""
        done = self._run(arguments, b"")
        return None if done.returncode else done.stdout.decode(errors="replace").strip()

    def base_commit(self, ref: str) -> str | None:
        """Where the checked-out branch left `ref`, so that what was done on `ref` since is not held against it.

        None for a HEAD that has no commit yet, as in the hook before the first one.
        """
        is_shallow = self.output("rev-parse", "--is-shallow-repository").strip() == b"true"
        commit = self._commit(ref)
        if commit is not None:
            return self.answer("merge-base", commit, "HEAD") or commit
        if ref == "HEAD":
            return None
        if self._commit("HEAD") is None:
            raise OutlastError(f"--since {ref}: this repository has no commits yet. Run check without --since.")
        if is_shallow:
            raise OutlastError(f"--since {ref}: no such commit in this shallow clone; {_FETCH_MORE}.")
        raise OutlastError(f"--since {ref}: git knows no such commit, branch or tag")

    def _commit(self, ref: str) -> str | None:
        if ref.startswith("-") or "\0" in ref:
            return None
        name = self.answer("rev-parse", "--verify", "--quiet", ref)
        is_object = name is not None and name.isalnum()
        return self.answer("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") if is_object else None

    def blob(self, name: str) -> bytes:
        header, _, rest = self._run(("cat-file", "--batch"), f"{name}\n".encode()).stdout.partition(b"\n")
        if b" blob " not in header:
            raise MissingObjectError(f"{self.root}: this partial clone lacks a file of that commit; fetch it in full")
        return rest[:-1]


class MissingObjectError(Exception):
    """Not an `OutlastError`, which a snapshot would take for one unreadable file and go on."""
