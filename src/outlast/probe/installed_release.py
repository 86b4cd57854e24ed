"""`ID@installed`: the release of the user's own copy of a harness."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from outlast.base.errors import OutlastError, cause
from outlast.base.files import read_text
from outlast.base.locations import is_git_root, is_within, project_root
from outlast.base.values import string, table
from outlast.base.wording import one_line
from outlast.catalogue.loading import load_catalogue
from outlast.probe.drivers.registry import driver_for
from outlast.probe.installation import VERSION

INSTALLED = "@installed"

_TIMEOUT_SECONDS = 30
# Where the probe drives another program than the one that people use.
_USERS_PROGRAMS = {"copilot-vscode": "code"}


def with_installed_release(name: str, project: str = ".") -> str:
    """`ID@VERSION` for `ID@installed`. Any other name is returned as it is."""
    if not name.endswith(INSTALLED):
        return name
    release = load_catalogue().release(name.removesuffix(INSTALLED))
    advice = f"Give the release yourself, as {release.id}@VERSION."
    try:
        command = _USERS_PROGRAMS.get(release.id) or driver_for(release.id).program
    except OutlastError as error:
        raise OutlastError(f"outlast cannot ask {release.harness.name} for its release. {advice}") from error
    if (program := shutil.which(command)) is None:
        raise OutlastError(f"{name}: `{command}` is not on PATH. {advice}")
    try:
        version = _from_package(Path(program), release.harness.package or "") or _from_program(program, project)
    except OutlastError as error:
        raise OutlastError(f"{name}: {error}. {advice}") from error
    return f"{release.id}@{version}"


def _from_package(program: Path, package: str) -> str | None:
    """What the npm package that holds the program says, which spares running it."""
    for manifest in (folder / "package.json" for folder in program.resolve().parents):
        try:
            about = table(json.loads(read_text(manifest)))
        except (OutlastError, ValueError):
            continue
        if f"npm:{about.get('name')}" == package and (found := VERSION.match(string(about.get("version")))):
            return found[1]
    return None


def _from_program(program: str, project: str) -> str:
    root, path = project_root(project), Path(program).absolute()
    holds_home = is_within(str(Path.home().resolve()), root)
    if is_git_root(root) and not holds_home and is_within(str(path.parent.resolve()), root):
        raise OutlastError(f"{program} is part of this repository, so it is not run")
    try:
        # Away from the project, whose settings some harnesses act on at every start.
        with tempfile.TemporaryDirectory() as folder:
            ran = subprocess.run(
                [path, "--version"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
    except OSError as error:
        raise OutlastError(f"{program}: {cause(error)}") from error
    except subprocess.TimeoutExpired as error:
        raise OutlastError(f"`{program} --version` gave no answer in {_TIMEOUT_SECONDS} seconds") from error
    answer = (ran.stdout or ran.stderr).decode(errors="replace")
    if ran.returncode or not (found := VERSION.search(answer)):
        raise OutlastError(f"`{program} --version` gave no release, but '{one_line(answer, 200)}'")
    return found[1]
