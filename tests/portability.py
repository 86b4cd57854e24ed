"""Skips a test, with the reason, at the moment that it asks for something which this system lacks."""

import os
import shutil
import subprocess
import tempfile

import pytest


def skip_what_is_missing(patch):
    missing = {program for program in ("git", "sh", "bash") if not shutil.which(program)}
    start = subprocess.Popen.__init__

    def start_or_skip(process, arguments, *rest, **options):
        if isinstance(arguments, list | tuple) and arguments[0] in missing:
            pytest.skip(f"{arguments[0]} is not installed")
        start(process, arguments, *rest, **options)

    if missing:
        patch.setattr(subprocess.Popen, "__init__", start_or_skip)
    if not _makes_symlinks():
        patch.setattr(os, "symlink", _skip_symlink)
    if not hasattr(os, "mkfifo"):
        patch.setattr(os, "mkfifo", lambda *_: pytest.skip("there are no FIFOs here"), raising=False)


def _skip_symlink(target, link, *_, **__):
    if not str(link).endswith("current"):  # pytest makes one such link beside each temporary folder.
        pytest.skip("symlinks cannot be made here")


def _makes_symlinks():
    """Windows needs a privilege for it, and wine reports success and makes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink("target", os.path.join(folder, "link"))
        except OSError:
            return False
        return os.path.islink(os.path.join(folder, "link"))
