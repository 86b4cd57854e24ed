"""The catalogue as one project sees it: its pinned releases, its opt-in harnesses, and the age of the evidence."""

import datetime
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.model import Catalogue, Release
from outlast.catalogue.source import LOCK_FILE, OWN_RECORDS
from outlast.catalogue.versions import is_version

OLD_EVIDENCE_DAYS = 180
QUIET_VARIABLE = "OUTLAST_NO_AGE_WARNING"

Origin = Literal["bundled", "pinned", "vendored", "own records", "given"]
Warn = Callable[[str], None]


class Selection(NamedTuple):
    """Harnesses as `ID@VERSION`, and the catalogue with any opt-in ones among them brought in."""

    catalogue: Catalogue
    harnesses: list[str]


@attrs.frozen
class Choice:
    """The catalogue that a project uses. `pinned` maps a harness's id to the release in the project's lock."""

    catalogue: Catalogue
    pinned: Mapping[str, str]
    origin: Origin = "given"
    warn: Warn = lambda _: None

    def select(self, asked: Sequence[str] | None) -> Selection:
        """The harnesses that were asked for, or else those that the project's reports cover."""
        if asked and self.pinned and self.origin != "given":
            from outlast.catalogue.pinning.locked import refuse_newer_harnesses

            refuse_newer_harnesses(self.catalogue, asked)
        usual = self.catalogue.harness_ids
        names = (f"{name}@{self.pinned[name]}" if name in self.pinned else name for name in asked or usual)
        releases = [self.catalogue.release(name) for name in names]
        if not os.environ.get(QUIET_VARIABLE) and (age := age_warning(releases, datetime.date.today())):
            remedy = "Upgrade outlast, then run `outlast catalogue pin`" if self.pinned else "Upgrade outlast"
            self.warn(f"{age} {remedy}; `outlast probe` checks your own release.")
        reported = sorted({*usual, *(release.id for release in releases)})
        catalogue = self.catalogue if reported == usual else attrs.evolve(self.catalogue, reported=tuple(reported))
        return Selection(catalogue, list(dict.fromkeys(f"{release.id}@{release.version}" for release in releases)))


def choose_for_project(path: str | None, root: str | None, warn: Warn) -> Choice:
    """The catalogue that `path` names, else the one that the project at `root` uses. Pinned releases hold for both."""
    if root is None or not any(os.path.lexists(os.path.join(root, name)) for name in (LOCK_FILE, OWN_RECORDS)):
        return Choice(for_project(named_catalogue(path), root), {}, "bundled" if path is None else "given", warn)
    from outlast.catalogue.pinning.project_catalogue import choose_pinned

    return choose_pinned(path, root, warn)


def named_catalogue(name: str | None) -> Catalogue:
    """The catalogue in a folder, or a released one by its version. None is the bundled one."""
    if name is None or os.path.exists(name) or not is_version(name):
        return load_catalogue(name)
    from outlast.catalogue.releases.archive import load_release, released_versions

    versions = released_versions()
    if found := next((version for version in versions if name in (version, version.partition("+")[0])), None):
        return load_release(found)
    raise OutlastError(f"{name}: is neither a folder nor a released catalogue. Released: {', '.join(versions)}.")


def for_project(catalogue: Catalogue, root: str | None) -> Catalogue:
    """Leaves out the opt-in harnesses that the project does not use, so that their file names reach no report."""

    def is_reported(harness: str) -> bool:
        behaviour = catalogue.records[f"{harness}/harness"].eras[-1].behaviour or {}
        signs = (os.path.join(root, path) for path in behaviour.get("configured_by", ())) if root else ()
        return not behaviour.get("opt_in") or any(map(os.path.exists, signs))

    return attrs.evolve(catalogue, reported=tuple(filter(is_reported, catalogue.known_harness_ids)))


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
