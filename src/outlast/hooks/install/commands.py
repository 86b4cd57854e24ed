"""The command lines that settings hold, and recognising them again."""

import functools
import os
import re
import shlex
import subprocess
import sys

from outlast.hooks.run.call import PROJECT_FLAG, hook_of
from outlast.hooks.run.entry import CHECK, READY

PROGRAM = "outlast-hook"
LAUNCHER_FOLDER = ".local/share/outlast/bin"
MARK = "Written by `outlast hook-install`; `outlast hook-uninstall` removes it."

# -P keeps the project's folder off the module path, and -E keeps a PYTHONPATH from putting it back.
_ISOLATED = ("-E", "-P")
_CHECK_SECONDS = 30
_OURS = re.compile(
    r"(?:-P -m outlast\.hooks|outlast[/\\]hooks[/\\]__main__\.py'?|&& outlast-hook) ([a-z]+) [a-z0-9-]+"
    r"(?: --project)?(?: \$PPID)?(?: \|\||;) exit 0$"
)
_LEGACY = re.compile(r"session-handover[/\\]+hooks[/\\]+(precompact|sessionend)\.py")


@functools.cache
def program() -> tuple[str, ...]:
    """What starts this installation's hook, whatever the harness's PATH and folder."""
    as_module = (sys.executable, *_ISOLATED, "-m", "outlast.hooks")
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    as_script = (sys.executable, *_ISOLATED, os.path.join(package, "__main__.py"))
    # The module's name outlasts an upgrade of Python, but an installation on PYTHONPATH is not found by it.
    return as_module if why_not_running(as_module) is None else as_script


def why_not_running(start: tuple[str, ...]) -> str | None:
    try:
        ran = subprocess.run(
            [*start, CHECK], stdin=subprocess.DEVNULL, capture_output=True, timeout=_CHECK_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{start[0]} does not start ({getattr(error, 'strerror', None) or 'it took too long'})"
    if ran.stdout.strip() == READY.encode():
        return None
    complaint = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"{start[0]} cannot run outlast ({complaint or 'no answer'})"


def arguments(action: str, harness: str, *, project: bool) -> list[str]:
    """A whole command for a project names no path, since it is shared between machines."""
    return [PROGRAM, action, harness, PROJECT_FLAG] if project else [*program(), action, harness]


def shell_command(words: list[str], windows_shell: str = "sh", suffix: str = "") -> str:
    """Ends in `exit 0`: a harness may take a missing interpreter's status for an order to stop."""
    if words[0] == PROGRAM:
        found = f'export PATH="$HOME/{LAUNCHER_FOLDER}:$PATH"; command -v {PROGRAM} >/dev/null'
        return f"{found} && {shlex.join(words)}{suffix} || exit 0"
    if os.name == "nt" and windows_shell == "powershell":
        return f"& {' '.join(map(_for_powershell, words))}; exit 0"
    return f"{shlex.join(words)}{suffix} || exit 0"


def _for_powershell(word: str) -> str:
    return word if re.fullmatch(r"[\w.-]+", word) else "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'"


def launcher_path() -> str:
    return os.path.join(os.path.expanduser("~"), *LAUNCHER_FOLDER.split("/"), PROGRAM)


def launcher_script() -> str:
    """Lets a project's commands find this installation when it is not on the harness's PATH."""
    return f'#!/bin/sh\n# Written by `outlast hook-install --project`.\nexec {shlex.join(program())} "$@"\n'


def owner(command: object) -> str | None:
    """The hook that a command belongs to, if it is outlast's or session-handover's."""
    if not isinstance(command, str):
        return None
    found = _OURS.search(command) or _LEGACY.search(command)
    return hook_of(found[1]) if found else None


def is_legacy(command: str) -> bool:
    return bool(_LEGACY.search(command))


def program_in(command: str) -> tuple[str, ...]:
    """The start of a user's command, if it has the form that `program` gives."""
    try:
        words = [word for word in shlex.split(command) if word != "&"]
    except ValueError:
        return ()
    return tuple(words[: 5 if words[3:4] == ["-m"] else 4]) if tuple(words[1:3]) == _ISOLATED else ()
