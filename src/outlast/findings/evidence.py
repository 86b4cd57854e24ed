"""Whether a release is older than anything that is known about the facts behind an answer."""

from collections.abc import Sequence

from outlast.catalogue.model import Release
from outlast.catalogue.versions import version_key


def predates_evidence(release: Release, records: Sequence[str]) -> bool:
    """For the record that finds the text and the one that decides. Such a release may not have had the feature yet.

    A harness whose sources name no release has the release 0, which is older than nothing.
    """
    wanted, own = {*records[:1], *records[-1:]}, version_key(release.version)
    return release.version != "0" and any(
        all(own < version_key(item.version or era.since) for era in record.eras for item in era.evidence)
        for record in release.records
        if record.id in wanted
    )
