import shutil

import pytest

from outlast.catalogue import loading, source
from outlast.catalogue.pinning.choice import QUIET_VARIABLE
from tests.catalogue.support import OTTER, PINNED


@pytest.fixture(autouse=True)
def _in_scratch(home, tmp_path, monkeypatch):
    monkeypatch.setenv(QUIET_VARIABLE, "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def catalogue(tmp_path):
    """Otter's, in ./catalogue."""
    return shutil.copytree(OTTER, tmp_path / "catalogue")


@pytest.fixture
def pinned(tmp_path, monkeypatch):
    """The working folder: a repository that has vendored Otter's catalogue."""
    folder = shutil.copytree(PINNED, tmp_path / "shop")
    (folder / ".git").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def project(pinned):
    """The same repository, before it pinned anything."""
    (pinned / "outlast.lock").unlink()
    shutil.rmtree(pinned / ".outlast")
    return pinned


@pytest.fixture
def ship(monkeypatch):
    """Stands for installing an outlast that bundles the catalogue in a folder."""

    def install(folder):
        bundled = loading.load_catalogue(folder)
        monkeypatch.setattr(source, "BUNDLED", str(folder))
        monkeypatch.setattr(loading, "_bundled", lambda: bundled)
        return bundled

    return install
