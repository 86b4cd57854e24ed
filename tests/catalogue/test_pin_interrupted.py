"""`pin` killed at any step, or run twice at once, loses nothing."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from outlast.catalogue.pinning.lock import read_lock
from outlast.cli.main import main
from tests.catalogue.support import contents, fates, with_limit

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def start(*arguments, killed_at=None):
    """A child process that runs `pin`, and dies just before its `killed_at`th rename or removal of a folder."""
    if child := os.fork():
        return child
    steps, status = itertools.count(1), 70

    def watch(event, _):
        if event in ("os.rename", "shutil.copytree", "shutil.rmtree", "os.rmdir") and next(steps) == killed_at:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        status = main(["catalogue", "pin", *arguments])
    finally:
        os._exit(status)


def finish(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def test_after_a_kill_predictions_are_old_new_or_refused_and_pin_finishes_the_job(pinned, ship, outlast, tmp_path):
    (pinned / ".outlast/catalogue/README.md").write_text("Ours.")
    ship(with_limit(tmp_path / "newer", 9))
    original, before = shutil.copytree(pinned, tmp_path / "original"), fates(outlast)
    assert finish(start()) == 0
    wanted, after = contents(pinned), fates(outlast)
    for step in itertools.count(1):
        shutil.rmtree(pinned / ".outlast")
        shutil.copytree(original, pinned, dirs_exist_ok=True)
        if finish(start(killed_at=step)) == 0:
            break
        if (ran := outlast("predict")).code:
            assert "`outlast catalogue pin" in ran.err
        else:
            assert fates(outlast) in (before, after)
        assert outlast("catalogue", "pin").code == 0
        # A write that is killed may leave its scratch file.
        assert {name: data for name, data in contents(pinned).items() if not name.endswith(".tmp")} == wanted
    assert step > 8


def test_pins_at_once_take_turns(project, outlast):
    releases = {"aider": "0.1", "cline": "0.2", "opencode": "0.3"}
    children = [start("--vendor", "--harness", f"{name}@{version}") for name, version in releases.items()]
    assert list(map(finish, children)) == [0, 0, 0]
    assert read_lock(str(project)).harnesses.items() >= releases.items()
    assert sorted(os.listdir(project / ".outlast")) == ["catalogue", "schemas"]
    assert outlast("predict").code == 0
