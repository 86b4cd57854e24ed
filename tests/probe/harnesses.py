"""The real harnesses that `.ci/install-harnesses` put under $OUTLAST_TEST_HARNESSES."""

import functools
import os
import shutil
import sys
from pathlib import Path

import pytest

from outlast.probe.drivers.registry import DRIVERS
from outlast.probe.installation import find_installation
from outlast.probe.sandbox.runtime import own_python
from tests.support import PROJECT

# Packages are installed without their scripts, so where one would copy a binary into place, it is named here.
PROGRAMS = {
    "claude-code": ("node_modules/@anthropic-ai/claude-code-linux-*/claude", "node_modules/.bin/claude"),
    "codex-cli": ("node_modules/.bin/codex",),
    "gemini-cli": ("node_modules/.bin/gemini",),
    "opencode": ("node_modules/opencode-linux-*/bin/opencode", "node_modules/@opencode/cli-linux-*/bin/opencode"),
    "kilo": ("node_modules/@kilocode/cli-linux-*/bin/kilo",),
    "mistral-vibe": ("bin/vibe-acp",),
    "copilot-cli": ("node_modules/.bin/copilot",),
    "cline": ("node_modules/.bin/cline",),
    "aider": ("bin/aider",),
}

needs_sandbox = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")


def marker(harness):
    return pytest.mark.real_harness if harness in ("claude-code", "codex-cli") else pytest.mark.all_harnesses


def program(name):
    """The program of `ID` or `ID@VERSION`. Skips the test where it is missing."""
    folder = os.environ.get("OUTLAST_TEST_HARNESSES")
    if not folder:
        pytest.skip("OUTLAST_TEST_HARNESSES is not set: see .ci/install-harnesses")
    harness = name.partition("@")[0]
    patterns = PROGRAMS.get(harness) or (f"node_modules/.bin/{DRIVERS[harness].program}",)
    found = [path for pattern in patterns for path in sorted(Path(folder, name).glob(pattern))]
    if not found:
        pytest.skip(f"{name} is not installed: run .ci/install-harnesses {name}")
    return found[0]


def search_path():
    """PATH, with the Node.js that came with the harnesses first."""
    return f"{os.environ['OUTLAST_TEST_HARNESSES']}/node/bin:{os.environ['PATH']}"


@functools.cache
def installed(name, cache=None):
    return find_installation(name.partition("@")[0], program(name), search_path=search_path(), cache=cache)


def outlast_mounts():
    """What a session must mount for an installed outlast hook to run."""
    return [Path(sys.executable), Path(sys.prefix), *own_python().paths, *(PROJECT / name for name in OWN_FOLDERS)]


OWN_FOLDERS = ("src", "catalogue", "schemas")
