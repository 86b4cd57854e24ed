import io
import json
import sys

import pytest

from outlast.hooks.run import journal
from outlast.hooks.run.entry import main
from tests.conftest import Ran


@pytest.fixture
def repo(tmp_path, monkeypatch):
    folder = tmp_path / "repo"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def stdin(monkeypatch):
    def give(event):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))

    return give


@pytest.fixture
def hook(stdin, capfd):
    """Runs the hook's program in this process."""

    def run(arguments, event=b""):
        stdin(event)
        return Ran(main(arguments.split()), *capfd.readouterr())

    return run


@pytest.fixture
def last():
    return lambda harness="claude-code", name="restore": journal.latest().get((harness, name))
