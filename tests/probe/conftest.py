import shutil
import sys
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The probe's temporary folder. Every test that uses it also shows that nothing is left there."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture
def sandboxed(scratch):
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")


@pytest.fixture
def toy(tmp_path, sandboxed):
    """An installed copy of toy_harness.py."""
    program = tmp_path / "tool box" / "claude"
    program.parent.mkdir()
    shim = f"#!/bin/sh\n'''exec' \"{sys.executable}\" -S \"$0\" \"$@\"\n' '''\n"
    program.write_text(shim + Path(__file__).with_name("toy_harness.py").read_text())
    program.chmod(0o755)
    return program
