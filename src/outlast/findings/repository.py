"""What a team's harnesses get from a repository: from its root, and from every folder that has instructions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import attrs

from outlast.base.ranges import Range
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.model import Catalogue, Release
from outlast.findings.config import Config
from outlast.findings.lines import WordedLine, imported_by, prose_of, within
from outlast.findings.ownership import Ownership, nested_settings
from outlast.findings.starts import StartFolders
from outlast.findings.symlinks import places_on_the_way
from outlast.formats.globs import has_wildcard
from outlast.predict.discovery.near_misses import near_misses
from outlast.predict.results import Prediction
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey, survey
from outlast.project import paths
from outlast.project.snapshot import Snapshot

Conditions = tuple[tuple[str, str], ...]


@attrs.frozen
class CheckSettings:
    """The catalogue, settings and harnesses under which a repository is checked. `harnesses` are `ID@VERSION`.

    They `are_named` by the team, or else were detected. With `has_own_records`, the project wrote the catalogue.
    """

    catalogue: Catalogue
    config: Config
    harnesses: tuple[str, ...]
    assumed: Conditions = ()
    are_named: bool = True
    has_own_records: bool = False

    @property
    def releases_by_id(self) -> dict[str, str]:
        return {harness.partition("@")[0]: harness for harness in self.harnesses}

    def scenario(self, harness: str, start: str) -> Scenario:
        return Scenario(harness, start, trusted=True, conditions=self.config.conditions_for(harness) + self.assumed)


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
        self.tries_every_start = session is None
        self._surveys = {snapshot.root: session} if session else {}

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.catalogue, self.snapshot, self.settings.harnesses, self.config.sample_folders)

    def from_every_start(self) -> "RepositoryPredictions":
        """One session's view widened to the whole repository. A long session at the root is not predicted again."""
        whole, scenario = RepositoryPredictions(self.settings, self.snapshot), self.survey.predictions[0].scenario
        if scenario.is_long and paths.join(self.snapshot.root, scenario.start) == self.snapshot.root:
            whole._surveys = dict(self._surveys)
        whole.ownership = self.ownership
        return whole

    @property
    def survey(self) -> Survey:
        return self.survey_from(self.snapshot.root)

    def survey_from(self, start: str) -> Survey:
        if start not in self._surveys:
            config, snapshot = self.config, self.snapshot
            named = filter(None, (config.source, *(entry.path for entry in config.must_survive)))
            also = [path for name in named if snapshot.file_at(path := paths.join(snapshot.root, name))]
            scenarios = [self.settings.scenario(harness, start) for harness in self.settings.harnesses]
            self._surveys[start] = survey(self.catalogue, snapshot, scenarios, chosen=True, also=also)
        return self._surveys[start]

    def whole_at(self, harness: str, start: str) -> Prediction:
        return self.by_start[harness].whole_at(start)

    @cached_property
    def by_start(self) -> dict[str, StartFolders]:
        """By harness, as the settings name it."""
        pairs = zip(self.settings.harnesses, self.survey.predictions, strict=True)
        return {
            harness: StartFolders(self.catalogue, self.snapshot, self.settings.scenario(harness, "."), at_root)
            for harness, at_root in pairs
        }

    @cached_property
    def predictions(self) -> list[Prediction]:
        """The root's come first."""
        return [*self.survey.predictions, *(self._nested_predictions() if self.tries_every_start else ())]

    def _nested_predictions(self) -> Iterator[Prediction]:
        for harness, release in zip(self.settings.harnesses, self.releases, strict=True):
            names = _project_patterns(release) | nested_settings(release) | self.ownership.added_names[harness]
            # Nobody starts a harness in its own folder, where a file was put by mistake.
            folders = map(paths.parent, near_misses(release, self.snapshot))
            skipped = {self.snapshot.root, *(folder for folder in folders if paths.name_of(folder).startswith("."))}
            for start, patterns in sorted(self.ownership.starts.items()):
                if start not in skipped and not patterns.isdisjoint(names):
                    self.progress(f"Starting {release.harness.name} in {self.snapshot.display(start)}")
                    yield self.by_start[harness].at(start)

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
    def reached(self) -> dict[str, set[str]]:
        """Each file that loads or is held back on purpose, with the ids of those harnesses."""
        found: dict[str, set[str]] = {}
        for prediction in self.predictions:
            for span in prediction.spans:
                if span.verdict != "ignored" or span.cause in ("disabled", "subagent-only", "withheld"):
                    found.setdefault(span.file, set()).add(prediction.release.id)
        return found

    @cached_property
    def malformed_settings(self) -> set[tuple[str, str | None]]:
        """Each harness's id with a settings file that it rejects."""
        problems = ((each.release.id, problem) for each in self.predictions for problem in each.problems)
        return {(harness, problem.file) for harness, problem in problems if problem.code == "malformed-settings"}

    @cached_property
    def places(self) -> list[str]:
        """Each file and folder on the way to where the team's harnesses look, or any does if the team has none."""
        patterns = set[str]().union(*map(_project_patterns, self.releases or self.known_releases))
        return sorted({path for pattern in patterns for path in places_on_the_way(self.snapshot, pattern)})

    @cached_property
    def sent_texts(self) -> dict[str, set[str]]:
        """The files in the project of which some text reaches a model, each with the paths by which it is found."""
        found: dict[str, set[str]] = {}
        for span in (span for prediction in self.predictions for span in prediction.spans):
            if span.part in ("text", "body") and any(span.present) and paths.is_inside(span.file, self.snapshot.root):
                found.setdefault(span.file, set()).add(span.via)
        return {file: {paths.join(self.snapshot.root, via) for via in vias} for file, vias in found.items()}

    @cached_property
    def shares_by_symlink(self) -> bool:
        """Whether more of the folders' own files are symlinks to another than import one."""
        snapshot, starts = self.snapshot, self.ownership.starts
        own = [paths.join(folder, name) for folder, names in starts.items() for name in names if not has_wildcard(name)]
        own = [path for path in own if snapshot.file_at(path) in self.sent_texts]
        importing = sum(snapshot.kind(path) == "file" and bool(imported_by(snapshot, path)) for path in own)
        return sum(snapshot.kind(path) == "link" for path in own) > importing

    @cached_property
    def files(self) -> list[str]:
        """Each real file that is or may be instructions."""
        return sorted(self.survey.files)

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


def _project_patterns(release: Release) -> set[str]:
    rules = (record.behaviour for record in release.all(Discovery))
    return {pattern for rule in rules if rule.searches_project for pattern in rule.patterns if "{" not in pattern}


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
