"""Every released catalogue ships, whole and unchanged."""

import pytest

from outlast.catalogue.releases.archive import load_release, released_versions
from outlast.catalogue.source import bundled_manifest
from outlast.catalogue.stamp import is_stamped


def test_the_first_release_and_the_last_are_archived():
    versions = released_versions()
    assert (versions[0], versions[-1]) == ("2026.12.25+cff477dc", bundled_manifest()["version"])


@pytest.mark.parametrize("version", released_versions())
def test_an_archive_has_the_digest_that_its_version_names(version):
    catalogue = load_release(version)
    assert (catalogue.version, is_stamped(version, catalogue.digest)) == (version, True)
