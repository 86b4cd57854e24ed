"""Every released catalogue ships, whole and unchanged, so a lock from any release keeps its verdicts."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from outlast.catalogue.releases.archive import load_release, released_versions
from outlast.catalogue.source import bundled_manifest
from outlast.catalogue.stamp import is_stamped
from tests.catalogue.support import reported
from tests.support import write_files

# The locks and the verdicts are as outlast 0.1.0 wrote them. They are never edited.
LOCKS = Path(__file__).parent / "fixtures/locks-0.1.0"


def test_the_first_release_and_the_last_are_archived():
    versions = released_versions()
    assert (versions[0], versions[-1]) == ("2026.12.25+cff477dc", bundled_manifest()["version"])


@pytest.mark.parametrize("version", released_versions())
def test_an_archive_has_the_digest_that_its_version_names(version):
    catalogue = load_release(version)
    assert (catalogue.version, is_stamped(version, catalogue.digest)) == (version, True)


@pytest.fixture(params=["plain", "vendored"])
def locked(request, tmp_path, monkeypatch):
    root = tmp_path / "shop"
    (root / ".git").mkdir(parents=True)
    shutil.copy(LOCKS / f"{request.param}.lock", root / "outlast.lock")
    write_files(root, json.loads((LOCKS / "project.json").read_text()))
    if request.param == "vendored":
        with tarfile.open(LOCKS / "vendored.tar.gz") as copy:
            write_files(root, {each.name: copy.extractfile(each).read() for each in copy if each.isfile()})
    monkeypatch.chdir(root)


def test_a_lock_from_0_1_0_gives_its_verdicts(locked, outlast):
    for start, expected in json.loads((LOCKS / "verdicts.json").read_text()).items():
        document = reported(outlast, "predict", start, "--trust", "yes")
        found = [
            f"{each['id']}@{each['version']} {span['path']}:{span['lines'][0]}-{span['lines'][1]} {span['verdict']}"
            for each in document["harnesses"]
            for span in each["spans"]
        ]
        assert (document["catalogue"]["version"], sorted(found)) == ("2026.12.25+cff477dc", expected)
    assert reported(outlast, "catalogue", "diff", "--harness", "codex-cli")["old"]["releases"] == {
        "codex-cli": "0.177.3"
    }
