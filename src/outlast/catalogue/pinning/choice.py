"""The catalogue as one project sees it: its pinned releases, its opt-in harnesses, and the age of the evidence."""

import datetime
import os
from collections.abc import Iterable

import attrs

from outlast.catalogue.model import Catalogue, Release

LOCK_FILE = "outlast.lock"
OLD_EVIDENCE_DAYS = 180


@attrs.frozen
class ProjectCatalogue(Catalogue):
    """Hides the opt-in harnesses that a project does not use, so that their file names reach no other's report."""

    whole: Catalogue = attrs.field(kw_only=True, repr=False)
    hidden: set[str] = attrs.field(kw_only=True, eq=False)

    @property
    def harness_ids(self) -> list[str]:
        return [harness for harness in self.known_harness_ids if harness not in self.hidden]

    def release(self, name: str) -> Release:
        return self.whole.release(name)


def for_project(catalogue: Catalogue, root: str | None) -> Catalogue:
    def is_hidden(harness: str) -> bool:
        behaviour = catalogue.records[f"{harness}/harness"].eras[-1].behaviour or {}
        signs = behaviour.get("configured_by", ())
        return behaviour.get("opt_in", False) and not (root and any(_exists(root, path) for path in signs))

    if not (hidden := set(filter(is_hidden, catalogue.harness_ids))):
        return catalogue
    parts = (catalogue.version, catalogue.digest, catalogue.records, catalogue.folder)
    return ProjectCatalogue(*parts, whole=catalogue, hidden=hidden)


def _exists(root: str, path: str) -> bool:
    return os.path.exists(os.path.join(root, path))


def age_warning(releases: Iterable[Release], today: datetime.date) -> str | None:
    """A sentence on the harnesses that nobody has looked at for half a year."""
    newest = {
        release.id: max(item.date for record in release.records for era in record.eras for item in era.evidence)
        for release in releases
    }
    old = {harness: date for harness, date in newest.items() if (today - date).days > OLD_EVIDENCE_DAYS}
    if not old:
        return None
    return f"the evidence for {', '.join(old)} dates from {max(old.values()):%Y-%m} or before, and harnesses change."
