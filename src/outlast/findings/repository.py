"""What a team's harnesses get from a repository: from its root, and from every folder that has instructions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import attrs

from outlast.base.ranges import Range
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.model import Catalogue, Release
from outlast.findings.config import Config
from outlast.findings.lines import WordedLine, prose_of, within
from outlast.findings.ownership import Ownership, nested_settings
from outlast.formats.globs import has_wildcard
from outlast.predict.evaluate import predict_start
from outlast.predict.results import Prediction
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey, survey
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.tracked import Tracked


@attrs.frozen
class CheckSettings:
    """The catalogue, settings and harnesses under which a repository is checked. `harnesses` are `ID@VERSION`."""

    catalogue: Catalogue
    config: Config
    harnesses: tuple[str, ...]
    tracked: Tracked = attrs.Factory(Tracked)


class RepositoryPredictions:
    """The predictions that findings are made from: at the root, and in every folder that has instructions.

    The root's cover the whole tree. Another folder's cover only what starting there can change. Given a `session`,
    as by `predict`, there are only the predictions of that one.
    """

    def __init__(
        self,
        settings: CheckSettings,
        snapshot: Snapshot,
        progress: Callable[[str], None] = lambda _: None,
        *,
        session: Survey | None = None,
    ) -> None:
        self.settings, self.snapshot, self.progress = settings, snapshot, progress
        self.catalogue, self.config = settings.catalogue, settings.config
        self.releases = [self.catalogue.release(harness) for harness in settings.harnesses]
        self.known_releases = [self.catalogue.release(harness) for harness in self.catalogue.harness_ids]
        self.ownership = Ownership(
            self.catalogue, snapshot, settings.harnesses, self.config.sample_folders, settings.tracked
        )
        self.tries_every_start = session is None
        self._surveys = {snapshot.root: session} if session else {}
        self._narrowed: dict[tuple[str, frozenset[str]], Release | None] = {}
        self._whole: dict[tuple[str, str], Prediction] = {}

    @property
    def survey(self) -> Survey:
        return self.survey_from(self.snapshot.root)

    def survey_from(self, start: str) -> Survey:
        if start not in self._surveys:
            config, snapshot = self.config, self.snapshot
            named = filter(None, (config.source, *(entry.path for entry in config.must_survive)))
            also = [path for name in named if snapshot.file_at(path := paths.join(snapshot.root, name))]
            scenarios = [Scenario(harness, start, trusted=True) for harness in self.settings.harnesses]
            self._surveys[start] = survey(self.catalogue, snapshot, scenarios, chosen=True, also=also)
        return self._surveys[start]

    def _at_start(self, harness: str, start: str, release: Release) -> Prediction:
        return predict_start(self.catalogue, self.snapshot, Scenario(harness, start, trusted=True), release)

    def whole_at(self, harness: str, start: str) -> Prediction:
        """All that loads when the harness starts in a folder, with what that folder inherits."""
        if start == self.snapshot.root:
            return self.survey.predictions[self.settings.harnesses.index(harness)]
        if (harness, start) not in self._whole:
            self._whole[harness, start] = self._at_start(harness, start, self.catalogue.release(harness))
        return self._whole[harness, start]

    @cached_property
    def predictions(self) -> list[Prediction]:
        """The root's come first."""
        return [*self.survey.predictions, *(self._nested_predictions() if self.tries_every_start else ())]

    def _nested_predictions(self) -> Iterator[Prediction]:
        for start in sorted(self.ownership.starts.keys() - {self.snapshot.root}):
            self.progress(f"Starting in {self.snapshot.display(start)}")
            patterns = frozenset(self.ownership.starts[start])
            for harness in self.settings.harnesses:
                if (harness, patterns) not in self._narrowed:
                    self._narrowed[harness, patterns] = self._narrow(harness, patterns)
                if release := self._narrowed[harness, patterns]:
                    yield self._at_start(harness, start, release)

    def _narrow(self, harness: str, patterns: frozenset[str]) -> Release | None:
        """Without the rules, skills and hooks that a folder with these patterns only inherits. None if that is all."""
        release = self.catalogue.release(harness)
        if not patterns.isdisjoint(nested_settings(release)):
            return release
        records = release.all(Discovery)
        here = [record.behaviour for record in records if not patterns.isdisjoint(record.behaviour.patterns)]
        if not here and patterns.isdisjoint(self.ownership.added_names[harness]):
            return None
        # Skills share names and budgets, as rules do, so each family stays or goes as a whole.
        families = {bool(rule.skills) for rule in here if _finds_many(rule)}
        inherited = {r.id for r in records if _finds_many(r.behaviour) and bool(r.behaviour.skills) not in families}
        kept = (record for record in release.records if record.id not in inherited and record.kind != Hooks.kind)
        return attrs.evolve(release, records=tuple(kept))

    @cached_property
    def delivered(self) -> dict[str, dict[str, dict[str, set[Range]]]]:
        """By owning folder, file and harness id: the ranges that can load from some start."""
        found: dict[str, dict[str, dict[str, set[Range]]]] = {}
        for prediction in self.predictions:
            for span in prediction.spans:
                if span.verdict != "ignored" and span.cause != "cut-at-load" and span.part != "hook":
                    files = found.setdefault(self.ownership.owner(span.file), {})
                    files.setdefault(span.file, {}).setdefault(prediction.release.id, set()).add(span.bytes)
        return found

    @cached_property
    def held_back(self) -> set[str]:
        """Files that a harness knows and keeps from the model on purpose, such as a subagent that only people start."""
        by_file = (each for prediction in self.survey.predictions for each in prediction.by_file().items())
        return {file for file, spans in by_file if all(span.cause == "disabled" for span in spans)}

    @cached_property
    def patterns(self) -> set[str]:
        """Where in a project the team's harnesses look, or where any does if the team has none."""
        records = (record for release in self.releases or self.known_releases for record in release.all(Discovery))
        return {
            pattern for each in records if each.behaviour.folders != ("home",) for pattern in each.behaviour.patterns
        }

    @cached_property
    def files(self) -> list[str]:
        """Each real file that is or may be instructions."""
        return sorted({span.file for prediction in self.survey.predictions for span in prediction.spans})

    @cached_property
    def skill_files(self) -> set[str]:
        """Skills, and the commands and subagents that load like them."""
        return {span.file for prediction in self.predictions for span in prediction.spans if span.part == "body"}

    def sends_all(self, harness: str | None, folder: str, lines: Iterable[WordedLine]) -> bool:
        """Whether one harness, or any, can get each of these lines from a folder's instructions."""
        unsplit, sent = dict(self.delivered.get(folder, {})), set[bytes]()
        for line in lines:
            if line.words in sent:
                continue
            # Searching hundreds of skills for a line's words is far cheaper than splitting them into lines.
            words = sorted(line.words.split(), key=len, reverse=True)
            for file in [file for file in unsplit if all(map(self.snapshot.content(file).__contains__, words))]:
                for name, ranges in unsplit.pop(file).items():
                    if harness in (None, name):
                        sent.update(each.words for each in within(self.snapshot, file, ranges))
                if line.words in sent:
                    break
            else:
                return False
        return True

    @cached_property
    def source(self) -> str | None:
        """The path of the file that every harness should get: the team's choice, else the most widely read one."""
        names = [self.config.source] if self.config.source else _root_names(self.known_releases)
        found = (paths.join(self.snapshot.root, name) for name in names)
        return next((via for via in found if self._is_usable_source(self.snapshot.file_at(via))), None)

    def _is_usable_source(self, file: str | None) -> bool:
        return file is not None and self.survey.may_quote(file) and bool(prose_of(self.snapshot, file))


def _finds_many(rule: Discovery) -> bool:
    return all(map(has_wildcard, rule.patterns))


def _root_names(releases: Sequence[Release]) -> list[str]:
    """The files that mark a harness as in use and hold instructions, those that most harnesses read first."""
    marks = {path for release in releases for path in release.harness.configured_by}
    readers = Counter(
        pattern
        for release in releases
        for pattern in {pattern for record in release.all(Discovery) for pattern in record.behaviour.patterns} & marks
    )
    # A name with a second dot, such as NAME.local.md, is one person's variant of the shared file.
    shared = [name for name in readers if paths.name_of(name).count(".") < 2]
    return sorted(shared, key=lambda name: (-readers[name], name))
