"""The scratch folder of one session, which holds `home/`, `repo/` and `system/`."""

import contextlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from outlast.base.errors import OutlastError, cause
from outlast.base.files import read_text
from outlast.probe.sandbox.signals import uninterrupted
from outlast.project.letter_case import disk_ignores_case

# As long as a real workspace's root, because a skill's path counts against its size limit.
SAMPLE_ROOT = "/tmp/outlast-00000000/run"

_AGE_SECONDS = 3600


@attrs.frozen
class Workspace:
    """A session's folders. The harness sees `root` and `cache` alone. Names are relative to `root`, as in a case."""

    scratch: Path
    cache: Path
    start: str = "repo"

    @property
    def root(self) -> Path:
        return self.scratch / "run"

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def repo(self) -> Path:
        return self.root / "repo"

    @property
    def etc(self) -> Path:
        """Its entries appear in the sandbox's `/etc`."""
        return self.path("system/etc")

    @property
    def cwd(self) -> Path:
        return self.path(self.start)

    @property
    def ignores_case(self) -> bool:
        return disk_ignores_case(str(self.root))

    def path(self, name: str) -> Path:
        """Refuses a name that leads out of the workspace, by `..` or through a symlink."""
        if "\0" in name or not Path(os.path.realpath(self.root / name)).is_relative_to(self.root):
            raise OutlastError(f"{name}: leads outside the probe's scratch folder")
        return self.root / name

    def write(self, name: str, content: str | bytes) -> Path:
        """A file that starts with `#!` is made executable."""
        path, data = self.path(name), content.encode() if isinstance(content, str) else content
        with _naming(name):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o755 if data.startswith(b"#!") else 0o644)
        return path

    def lay_out(self, files: Mapping[str, str | bytes], symlinks: Mapping[str, str] | None = None) -> None:
        """Later files get newer modification times, which decide what some harnesses bring back."""
        oldest = time.time() - _AGE_SECONDS - len(files)
        for position, (name, content) in enumerate(files.items()):
            os.utime(self.write(name, content), (oldest + position, oldest + position))
        for name, target in (symlinks or {}).items():
            with _naming(name):
                self.path(name).parent.mkdir(parents=True, exist_ok=True)
                self.path(name).symlink_to(target)
        self.make_folder(self.start)

    def make_folder(self, name: str) -> None:
        with _naming(name):
            self.path(name).mkdir(parents=True, exist_ok=True)

    def add_settings(self, name: str, defaults: Mapping[str, Any]) -> None:
        """Adds to a JSON file the keys that it lacks."""
        try:
            present = json.loads(read_text(self.path(name))) if self.path(name).exists() else {}
        except ValueError as error:
            raise OutlastError(f"{name}: the probe must add settings here, so it has to be plain JSON") from error
        self.write(name, json.dumps(_merged(defaults, present), indent=2))


def _merged(defaults: Any, present: Any) -> Any:
    if isinstance(defaults, Mapping) and isinstance(present, dict):
        return {**defaults, **{key: _merged(defaults.get(key), value) for key, value in present.items()}}
    return present


@contextlib.contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutlastError(f"{name}: cannot be created: {cause(error)}") from error


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder that is removed whatever happens."""
    with contextlib.ExitStack() as stack:
        with uninterrupted():
            folder = Path(tempfile.mkdtemp(prefix="outlast-")).resolve()
            stack.callback(_remove, folder)
        yield folder


def _remove(folder: Path) -> None:
    with uninterrupted():
        for parent, children, _ in os.walk(folder):  # A harness may leave folders that cannot be written to.
            for child in (Path(parent, name) for name in children):
                if not child.is_symlink():
                    child.chmod(0o700)
        shutil.rmtree(folder)


@contextlib.contextmanager
def open_workspace(start: str = "repo", cache: Path | None = None) -> Iterator[Workspace]:
    """`start` is where the agent starts. A `cache` that sessions share saves a harness from unpacking itself again."""
    with scratch_folder() as scratch:
        workspace = Workspace(scratch, cache or scratch / "cache", start)
        for folder in (workspace.home, workspace.repo, workspace.cache):
            folder.mkdir(parents=True, exist_ok=True)
        yield workspace
