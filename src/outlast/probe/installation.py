"""The user's own copy of a harness: where it is, and which release."""

import os
import re
import shutil
from pathlib import Path

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import StrPath
from outlast.base.wording import one_line
from outlast.probe.drivers.base import TIMEOUT, Driver
from outlast.probe.drivers.registry import driver_for
from outlast.probe.sandbox.bubblewrap import Sandbox, find_bubblewrap
from outlast.probe.sandbox.process import ProbeError, run_to_end
from outlast.probe.sandbox.runtime import Runtime, find_runtime
from outlast.probe.sandbox.workspace import open_workspace

VERSION = re.compile(r"(?<![\w.])v?(\d{1,12}\.\d{1,12}\.\d{1,12}(?:-[0-9A-Za-z.-]{0,99}[0-9A-Za-z])?)")


@attrs.frozen
class Installation:
    """An installed harness. `timeout` limits each step, in seconds. `cache` is a folder that its sessions share."""

    harness: str
    version: str
    program: Path
    runtime: Runtime = attrs.field(repr=False)
    timeout: float = TIMEOUT
    cache: Path | None = None

    @property
    def driver(self) -> type[Driver]:
        return driver_for(self.harness, self.version)


def find_installation(
    harness: str,
    program: StrPath | None = None,
    *,
    search_path: str | None = None,
    timeout: float = TIMEOUT,
    cache: Path | None = None,
) -> Installation:
    """Asks `program`, or else the one on `PATH`, for its version, inside the sandbox."""
    driver = driver_for(harness)
    find_bubblewrap()
    path = _locate(driver, program, search_path)
    runtime = find_runtime(path, search_path)
    with open_workspace(cache=cache) as workspace:
        sandbox = Sandbox(workspace, runtime)

        def ask(option: str) -> tuple[int, str]:
            environment = driver.environment(workspace)
            return run_to_end(sandbox, [*runtime.command, option], environment, name=str(path), timeout=timeout)

        status, answer = ask("--version")
        version = VERSION.search(answer, answer.find(driver.version_after))
        signature = driver_for(harness, version[1] if version else "0").signature
        # Some print a bare number, so their help has to tell them apart.
        if status or not version or not (signature in answer or signature in ask("--help")[1]):
            raise ProbeError(
                f"{path} is not {harness}, or cannot run in the sandbox: --version gave "
                f"'{one_line(answer, 300)}' (status {status}). If it is a wrapper, give the real program with --bin."
            )
    return Installation(harness, version[1], path, runtime, timeout, cache)


def _locate(driver: type[Driver], program: StrPath | None, search_path: str | None) -> Path:
    name = driver.program if program is None else os.fspath(program)
    if (found := shutil.which(name, path=search_path)) and os.path.isfile(found):
        return Path(found).absolute()
    if program is None:
        raise OutlastError(f"`{name}` is not on PATH. Install it, or give the program with --bin.")
    raise OutlastError(f"{name}: {'not an executable file' if os.path.exists(name) else 'no such program'}")
