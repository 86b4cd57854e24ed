import shutil

import pytest

from outlast.catalogue import loading, source
from outlast.catalogue.pinning.choice import QUIET_VARIABLE
from outlast.catalogue.releases import archive
from outlast.catalogue.stamp import is_stamped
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
def ship(monkeypatch, tmp_path):
    """Stands for installing an outlast that bundles the catalogue in a folder, and every one released before it."""
    releases = shutil.copytree(archive.FOLDER, tmp_path / "releases", ignore=shutil.ignore_patterns("*.py*", "_*"))
    monkeypatch.setattr(archive, "FOLDER", str(releases))

    def install(folder):
        bundled = loading.load_catalogue(folder)
        monkeypatch.setattr(source, "BUNDLED", str(folder))
        monkeypatch.setattr(loading, "_bundled", lambda: bundled)
        monkeypatch.setattr(archive, "CACHE_FILE", str(tmp_path / "releases/_cache/catalogue"))
        if is_stamped(bundled.version, bundled.digest):
            archive.write_archive(str(folder))
        return bundled

    return install
