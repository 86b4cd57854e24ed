"""Finds the files that an installed program needs in order to run, so that the sandbox shows no others."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from outlast.base.errors import OutlastError, cause
from outlast.base.files import read_regular_file

_HEAD_BYTES = 8192
# pip writes the first where a path has spaces; pnpm writes the second in place of a symlink.
_PIP_SHIM = re.compile(r"""^'''exec' (?:"([^"\n]+)"|'([^'\n]+)'|(\S+))""", re.MULTILINE)
_PNPM_SHIM = re.compile(r'"\$basedir/([^"\n]+)" +"\$@"')


@attrs.frozen
class Runtime:
    """How to start a program. `paths` may hold symlinks; `tools` must be on its `PATH`."""

    command: tuple[str, ...]
    paths: tuple[Path, ...]
    tools: Mapping[str, Path] = attrs.Factory(dict)
    environment: Mapping[str, str] = attrs.Factory(dict)


def find_runtime(program: Path, search_path: str | None = None) -> Runtime:
    """For a native binary, an npm package's script or a Python entry point. Interpreters come from `search_path`."""
    real = program.resolve()
    head = _head(real)
    if not head.startswith("#!"):
        return Runtime((str(real),), (real, *_npm_packages(real)))
    if (shim := _PNPM_SHIM.search(head)) and (target := (real.parent / shim[1]).resolve()) != real:
        real, head = target, _head(target)
    interpreter = _interpreter(real, head, search_path)
    if interpreter.name.startswith("python"):
        return _python_runtime(real, interpreter)
    paths = (real, *_npm_packages(real), interpreter, *_libraries(interpreter.resolve()))
    return Runtime((str(real),), paths, {interpreter.name: interpreter})


@functools.cache
def own_python() -> Runtime:
    """The interpreter that runs outlast, without its virtual environment."""
    interpreter = Path(sys.executable).resolve()
    library = [Path(sysconfig.get_path("stdlib")), *(Path(entry) for entry in sys.path if entry.endswith("dynload"))]
    return Runtime((str(interpreter), "-I", "-S"), (interpreter, *library, *_libraries(interpreter)))


def _head(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return os.fsdecode(stream.read(_HEAD_BYTES))
    except OSError as error:
        raise OutlastError(f"{file}: {cause(error)}") from error


def _interpreter(script: Path, head: str, search_path: str | None) -> Path:
    shim = _PIP_SHIM.search(head)
    words = [shim[shim.lastindex or 0]] if shim else head[2:].partition("\n")[0].split()
    if words and os.path.basename(words[0]) == "env":
        words = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
    found = shutil.which(words[0], path=search_path) if words else None
    if found is None:
        raise OutlastError(f"{script}: its interpreter, {words[0] if words else 'unnamed'}, was not found.")
    return Path(found).absolute()


def _python_runtime(script: Path, interpreter: Path) -> Runtime:
    real, prefix = interpreter.resolve(), interpreter.parent.parent
    # All of lib/, because extension modules load libraries that the interpreter does not.
    paths = [script, interpreter, real.parent.parent / "lib", *_libraries(real)]
    if (prefix / "pyvenv.cfg").is_file():
        return Runtime((str(script),), (*paths, prefix))
    packages = sorted(script.parent.parent.glob(f"lib/{real.name}*/site-packages"))  # As `pip install --user` has it.
    return Runtime((str(script),), (*paths, *packages), environment={"PYTHONPATH": ":".join(map(str, packages))})


@functools.cache
def _libraries(interpreter: Path) -> tuple[Path, ...]:
    """Shared libraries, which conda, Homebrew and Nix keep outside the system's folders."""
    if (ldd := shutil.which("ldd", path=os.defpath) or shutil.which("ldd")) is None:
        return ()
    listing = subprocess.run([ldd, interpreter], capture_output=True, env={}, check=False).stdout
    return tuple(Path(path) for path in re.findall(r"\s(/[^\n]*) \(0x", os.fsdecode(listing)))


def _npm_packages(file: Path) -> list[Path]:
    """The package that holds `file` and all that it depends on, but not its neighbours."""
    holder = next((folder for folder in file.parents if _is_package(folder)), None)
    found, waiting = dict.fromkeys([holder] if holder else []), [holder] if holder else []
    while waiting:
        for dependency in _dependencies(waiting.pop().resolve()):
            if dependency not in found:
                found[dependency] = None
                waiting.append(dependency)
    return list(found)


def _is_package(folder: Path) -> bool:
    scope = folder.parent
    return (scope.parent if scope.name.startswith("@") else scope).name == "node_modules"


def _dependencies(package: Path) -> Iterator[Path]:
    try:
        manifest = json.loads(read_regular_file(package / "package.json"))
        kinds = ("dependencies", "optionalDependencies", "peerDependencies")
        names = [name for kind in kinds for name in manifest.get(kind) or () if ".." not in name and name[:1] != "/"]
    except (OutlastError, ValueError, AttributeError, TypeError):
        return  # Node would not get far with it either, and will say why.
    for name in names:
        places = (folder / "node_modules" / name for folder in (package, *package.parents))
        if place := next((place for place in places if place.is_dir()), None):
            yield place
