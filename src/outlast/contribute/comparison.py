"""Compares two catalogues, or two releases of a harness: their records, and their verdicts in one project."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from outlast.base.errors import OutlastError
from outlast.catalogue.model import Catalogue
from outlast.catalogue.pinning.choice import Choice, Selection
from outlast.catalogue.pinning.diff import RecordChange, catalogue_changes, extrapolated, release_changes
from outlast.contribute.effects import Effect, effects_between
from outlast.contribute.example_effects import example_effects
from outlast.findings.config import Config
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey, survey
from outlast.project.paths import portable
from outlast.project.snapshot import take_snapshot


class StartFolder(NamedTuple):
    """Where the agent starts, and whether the user's home counts."""

    path: str
    home: bool

    def survey(self, selection: Selection, config: Config | None = None) -> Survey:
        # A snapshot remembers what was derived from one catalogue's records, so each side has its own.
        scenarios = [
            Scenario(harness, portable(self.path), conditions=config.conditions_for(harness) if config else ())
            for harness in selection.harnesses
        ]
        return survey(selection.catalogue, take_snapshot(self.path, home=self.home), scenarios, chosen=True)


@attrs.frozen
class Side:
    """One of the two things compared. `extrapolated` are the records whose evidence does not reach its release."""

    name: str
    catalogue: Catalogue
    releases: dict[str, str]
    extrapolated: tuple[str, ...] = ()


@attrs.frozen
class Comparison:
    """The records that differ between two sides, and the verdicts that differ at `root` or on the examples."""

    old: Side
    new: Side
    root: str
    records: list[RecordChange]
    effects: list[Effect]
    on_examples: bool = False


def compare_releases(choice: Choice, given: Sequence[str], start: StartFolder) -> Comparison:
    """Given one release, the other is the one that the project uses."""
    catalogue, names = choice.select([given[0].partition("@")[0], *given] if len(given) == 1 else given)
    old, new = catalogue.release(names[0]), catalogue.release(names[-1])
    if old.id != new.id:
        raise OutlastError(f"These are two harnesses: run `outlast compact-matrix --compare {old.id} {new.id}`.")
    was, now = (Side(f"{r.id}@{r.version}", catalogue, {r.id: r.version}, extrapolated(r)) for r in (old, new))
    before, after = (start.survey(Selection(catalogue, [side.name])) for side in (was, now))
    return Comparison(was, now, after.snapshot.root, release_changes(old, new), effects_between(before, after))


def compare_catalogues(
    names: Sequence[str], old: Choice, new: Choice, harnesses: Sequence[str], start: StartFolder
) -> Comparison:
    def has(choice: Choice, harness: str) -> bool:
        return harness.partition("@")[0] in choice.catalogue.known_harness_ids

    def side(name: str, choice: Choice, other: Choice) -> tuple[Side, Survey]:
        # A harness that only the other side has is no mistake.
        wanted = [each for each in harnesses if has(choice, each) or not has(other, each)]
        surveyed = start.survey(choice.select(wanted) if wanted or not harnesses else Selection(choice.catalogue, []))
        releases = {each.release.id: each.release.version for each in surveyed.predictions}
        return Side(f"{name} (catalogue {choice.catalogue.version})", choice.catalogue, releases), surveyed

    (was, before), (now, after) = side(names[0], old, new), side(names[1], new, old)
    asked = {name.partition("@")[0] for name in harnesses}
    records = [each for each in catalogue_changes(old.catalogue, new.catalogue) if each.harness in asked or not asked]
    return Comparison(was, now, after.snapshot.root, records, effects_between(before, after))


def on_examples(comparison: Comparison) -> Comparison:
    """The same comparison, with the verdicts that differ on the catalogue's examples in place of the project's."""
    old, new = comparison.old, comparison.new
    changed = sorted({change.harness for change in comparison.records} & old.releases.keys() & new.releases.keys())
    releases = {harness: (old.releases[harness], new.releases[harness]) for harness in changed}
    effects = list(example_effects(old.catalogue, new.catalogue, releases))
    return attrs.evolve(comparison, effects=effects, on_examples=True)
