"""CPU time and peak memory of whole processes, as ratios to a baseline from the same run."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass

OUTLAST = [sys.executable, "-m", "outlast"]


@dataclass(frozen=True)
class Command:
    label: str
    arguments: list
    stdin: str = ""
    exit_codes: tuple = (0,)


def if_installed(program, *arguments):
    """Another tool, which may exit 1 for its own findings."""
    path = shutil.which(program)
    return [Command(" ".join([program, *arguments[:-1]]), [path, *arguments], exit_codes=(0, 1))] if path else []


def run_once(command, home):
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(command.stdin.encode())
        stdin.seek(0)
        environment = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}
        child = subprocess.Popen(
            command.arguments, cwd=home, env=environment, stdin=stdin, stdout=subprocess.DEVNULL, stderr=stderr
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in command.exit_codes:
            stderr.seek(0)
            raise SystemExit(f"{command.label} exited with {child.returncode}: {stderr.read().decode()[-500:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare(title, commands, home, rounds):
    """The first command is the baseline. Rounds interleave, so that a busy machine slows all alike."""
    runs = [[run_once(command, home) for command in commands] for _ in range(rounds)]
    best = [min(each) for each in zip(*runs, strict=True)]
    print(f"\n{title}")
    for command, (seconds, megabytes) in zip(commands, best, strict=True):
        print(f"  {command.label:<36} {seconds / best[0][0]:6.2f}x {seconds:8.3f} s {megabytes:6.0f} MB", flush=True)
