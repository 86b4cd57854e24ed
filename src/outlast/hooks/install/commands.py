"""The command lines that settings hold, and recognising them again."""

import functools
import os
import re
import shlex
import shutil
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
    r"(?:-P -m outlast\.hooks|outlast[/\\]hooks[/\\]__main__\.py'?|(?:^|&& |\{ )outlast-hook) ([a-z]+) [a-z0-9-]+"
    r"(?: --project)?(?: \$PPID| \})?(?: \|\||;) exit 0$"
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


def shell_for(windows_shell: str) -> str:
    """What runs a harness's commands on this machine: `sh`, `powershell` or `cmd`."""
    if not is_windows():
        return "sh"
    if windows_shell == "sh-or-powershell":
        return "sh" if _has_git_bash() else "powershell"
    return windows_shell.removesuffix("-key")


def is_windows() -> bool:
    return os.name == "nt"


def _has_git_bash() -> bool:
    git = shutil.which("git") or ""
    beside_git = (os.path.join(git, *[os.pardir] * depth, "bin", "bash.exe") for depth in (2, 3) if git)
    places = (os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *map(os.path.normpath, beside_git))
    return any(map(os.path.isfile, places))


def shell_command(words: list[str], shell: str = "sh", suffix: str = "") -> str:
    """Ends in `exit 0`: a harness may take a missing interpreter's status for an order to stop."""
    if words[0] != PROGRAM:
        line = (
            f"& {' '.join(map(_for_powershell, words))};"
            if shell == "powershell"
            else f"{shlex.join(words)}{suffix} ||"
        )
    elif shell == "powershell":
        line = f"{shlex.join(words)};"  # Teammates on other systems get this too, and sh reads it alike.
    else:
        found = f'export PATH="$HOME/{LAUNCHER_FOLDER}:$PATH"; command -v {PROGRAM} >/dev/null'
        line = f"{found} && {shlex.join(words)}{suffix} ||"
    return f"{line} exit 0"


def powershell_only(words: list[str]) -> str:
    """A command that no other shell reads, and that is silent for a teammate without outlast."""
    if words[0] != PROGRAM:
        return shell_command(words, "powershell")
    return f"if (Get-Command {PROGRAM} -ErrorAction Ignore) {{ {shlex.join(words)} }}; exit 0"


def fits(command: str, shell: str) -> bool:
    """Whether `shell` can read a command that one of the functions above wrote."""
    if command.startswith(PROGRAM):
        return shell != "cmd"
    return shell == ("powershell" if command.startswith(("& ", "if (")) else "sh")


def uses_launcher(command: str) -> bool:
    return LAUNCHER_FOLDER in command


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
        # PowerShell doubles a quote where sh would close and reopen the string.
        words = shlex.split(command[2:].replace("''", "'\"'\"'") if command.startswith("& ") else command)
    except ValueError:
        return ()
    return tuple(words[: 5 if words[3:4] == ["-m"] else 4]) if tuple(words[1:3]) == _ISOLATED else ()
