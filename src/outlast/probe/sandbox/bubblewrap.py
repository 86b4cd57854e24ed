"""bubblewrap, set up to show a program its own files, the system's tools, a scratch folder and loopback."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from outlast.base.errors import OutlastError
from outlast.probe.sandbox.runtime import Runtime, own_python
from outlast.probe.sandbox.workspace import Workspace

_SYSTEM_NAMES = ("bin", "sbin", "lib", "lib32", "lib64", "libexec")
_SYSTEM = (
    *(Path(parent, name) for parent in ("/", "/usr") for name in _SYSTEM_NAMES),
    *map(Path, ("/usr/share", "/etc/alternatives", "/etc/ld.so.cache")),
)
_TOOLS = "/run/tools"
_LAUNCHER = "/run/launcher.py"
_MAX_LINKS = 40


def find_bubblewrap() -> str:
    if sys.platform != "linux":
        raise OutlastError("probe runs a harness only inside bubblewrap, which needs Linux. Use a Linux VM or WSL 2.")
    found = shutil.which("bwrap")
    if found is None:
        raise OutlastError(
            "probe runs a harness only inside a sandbox, and bwrap is not on PATH. "
            "Install bubblewrap: `apt install bubblewrap`, `dnf install bubblewrap` or `pacman -S bubblewrap`."
        )
    return found


class Sandbox:
    """A bubblewrap set-up. Paths are the same inside and outside, and only the workspace can be written to."""

    def __init__(self, workspace: Workspace, runtime: Runtime, mounts: Iterable[Path] = ()) -> None:
        self.workspace, self._runtime = workspace, runtime
        tools = {name: Path(found) for name in ("git", "rg", "strace") if (found := shutil.which(name))} | dict(
            runtime.tools
        )
        self._arguments = [find_bubblewrap(), "--unshare-all", "--as-pid-1", "--die-with-parent", "--new-session"]
        self._arguments += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        self._arguments += _read_only([*_SYSTEM, *own_python().paths, *runtime.paths, *tools.values(), *mounts])
        self._arguments += ["--ro-bind", str(Path(__file__).with_name("launcher.py")), _LAUNCHER]
        for name, path in tools.items():
            self._arguments += ["--symlink", str(path), f"{_TOOLS}/{name}"]
        for name, text in _accounts(workspace.home).items():
            (workspace.scratch / name).write_bytes(os.fsencode(text))
            self._arguments += ["--ro-bind", str(workspace.scratch / name), f"/etc/{name}"]
        for entry in _system_files(workspace):
            self._arguments += ["--ro-bind", str(entry), f"/etc/{entry.name}"]
        for folder in (workspace.root, workspace.cache):
            self._arguments += ["--bind", str(folder), str(folder)]

    def command_line(self, command: Sequence[str], environment: Mapping[str, str], channel: int) -> list[str]:
        """To be started with an empty environment."""
        variables = {
            "HOME": str(self.workspace.home),
            "PATH": f"{_TOOLS}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            **self._runtime.environment,
            **environment,
        }
        settings = [word for name, value in variables.items() for word in ("--setenv", name, value)]
        launcher = [*own_python().command, _LAUNCHER, str(channel)]
        return [*self._arguments, *settings, "--chdir", str(self.workspace.cwd), "--", *launcher, *command]


def _system_files(workspace: Workspace) -> list[Path]:
    """Copies that the harness cannot reach: bubblewrap would follow a link among them to this machine's files."""
    if not workspace.etc.is_dir():
        return []
    copies = shutil.copytree(workspace.etc, workspace.scratch / "etc", symlinks=True, dirs_exist_ok=True)
    if link := next((entry for entry in copies.iterdir() if entry.is_symlink()), None):
        raise OutlastError(f"system/etc/{link.name}: must be a file or a folder, not a symlink")
    return sorted(copies.iterdir())


def _accounts(home: Path) -> dict[str, str]:
    return {
        "passwd": f"user:x:{os.getuid()}:{os.getgid()}::{home}:/bin/bash\n",
        "group": f"user:x:{os.getgid()}:\n",
        "hosts": "127.0.0.1 localhost\n",
    }


def _read_only(paths: Iterable[Path]) -> list[str]:
    """Arguments that show each path, and each symlink on the way to it, once."""
    links: dict[Path, str] = {}
    targets = {_follow(path.absolute(), links) for path in paths if path.exists()}
    arguments = []
    for target in sorted(targets):
        if targets.isdisjoint(target.parents):
            arguments += ["--ro-bind", str(target), str(target)]
    for link, text in sorted(links.items()):
        if targets.isdisjoint(link.parents):
            arguments += ["--symlink", text, str(link)]
    return arguments


def _follow(path: Path, links: dict[Path, str], depth: int = 0) -> Path:
    """The real path, noting in `links` each symlink passed."""
    here = Path("/")
    for part in path.parts[1:]:
        here = here.parent if part == ".." else here / part
        if depth < _MAX_LINKS and here.is_symlink():
            links[here] = os.readlink(here)
            here = _follow(here.parent / links[here], links, depth + 1)
    return here
