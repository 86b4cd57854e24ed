"""What `outlast catalogue pin` would change: for the team's harnesses, from every folder that has instructions."""

from collections.abc import Iterator, Sequence

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.pinning.choice import Choice, Selection, Warn, choose_for_project, for_project
from outlast.catalogue.pinning.diff import RecordChange, catalogue_changes, release_changes
from outlast.catalogue.pinning.lock import find_lock
from outlast.catalogue.pinning.own_records import with_own_records
from outlast.catalogue.pinning.pin import PinRequest, plan_pin
from outlast.catalogue.pinning.trust import as_untrusted
from outlast.catalogue.source import LOCK_FILE
from outlast.contribute.comparison import Comparison, Side, StartFolder
from outlast.contribute.effects import Effect, effects_between, prediction_effects
from outlast.findings.opening import choose_settings, open_repository
from outlast.findings.repository import CheckSettings, RepositoryPredictions


def preview_pin(
    root: str, path: str | None, harnesses: Sequence[str] | None, start: StartFolder, warn: Warn, *, latest: bool
) -> Comparison:
    """`path` stands in for the pinned catalogue, and `harnesses` for the team's."""
    lock = find_lock(root)
    if lock is None and path is None:
        raise OutlastError(f"{root}: has no {LOCK_FILE}. Name the catalogues or releases to compare.")
    old = choose_for_project(path, root, lambda _: None)
    catalogue, releases = plan_pin(root, lock, PinRequest(latest=latest))
    new = Choice(for_project(as_untrusted(with_own_records(catalogue, root)), root), releases, warn=warn)

    team = choose_settings(attrs.evolve(new, warn=lambda _: None), open_repository(root), harnesses)
    configured = [name.partition("@")[0] for name in team.harnesses]
    asked = harnesses or team.config.harnesses or configured or new.catalogue.harness_ids
    before, after = _select_known(old, asked), _select_known(new, asked)
    here = effects_between(start.survey(before, team.config), start.survey(after, team.config))
    effects = [*here, *_everywhere(root, team, before, after)]
    was, now = _side(path or "pinned", before), _side("after pin --latest" if latest else "after pin", after)
    return Comparison(
        was, now, root, sorted(_records(was, now), key=lambda each: each.id), list(dict.fromkeys(effects))
    )


def _select_known(choice: Choice, asked: Sequence[str]) -> Selection:
    known = [name for name in asked if name.partition("@")[0] in choice.catalogue.known_harness_ids]
    return choice.select(known) if known else Selection(choice.catalogue, [])


def _side(name: str, selection: Selection) -> Side:
    catalogue = selection.catalogue
    releases = {release.id: release.version for release in map(catalogue.release, selection.harnesses)}
    return Side(f"{name} (catalogue {catalogue.version})", catalogue, releases)


def _records(old: Side, new: Side) -> Iterator[RecordChange]:
    """Only what bears on the releases in use."""
    for harness in old.releases.keys() & new.releases.keys():
        yield from release_changes(
            *(side.catalogue.release(f"{harness}@{side.releases[harness]}") for side in (old, new))
        )
    added = new.releases.keys() - old.releases.keys()
    yield from (change for change in catalogue_changes(old.catalogue, new.catalogue) if change.harness in added)


def _everywhere(root: str, team: CheckSettings, before: Selection, after: Selection) -> Iterator[Effect]:
    """From each start folder that `check` looks from."""
    old, new = (
        RepositoryPredictions(attrs.evolve(team, catalogue=catalogue, harnesses=tuple(names)), open_repository(root))
        for catalogue, names in (before, after)
    )
    earlier = {name.partition("@")[0]: name for name in before.harnesses}
    for start in sorted({root, *old.ownership.starts, *new.ownership.starts}):
        for name in after.harnesses:
            was = earlier.get(name.partition("@")[0])
            known = old.whole_at(was, start) if was else None
            yield from prediction_effects(new.snapshot, known, new.whole_at(name, start), new.survey.first_instruction)
