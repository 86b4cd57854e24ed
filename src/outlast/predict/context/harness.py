"""What one harness knows in a scenario: its trust, its settings, and which reads succeed."""

from collections.abc import Sequence
from typing import Literal

from outlast.base.errors import OutlastError
from outlast.catalogue.kinds.content import GlobDialect
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.harness import Harness
from outlast.catalogue.kinds.settings import Settings, Trust
from outlast.catalogue.model import Catalogue
from outlast.formats.globs import Glob, selects
from outlast.predict.context.conditions import Conditions
from outlast.predict.context.layers import every_settings_file, with_faulty_plugins_off
from outlast.predict.context.plugins import find_plugins
from outlast.predict.context.settings import MergedSettings, SettingsFile
from outlast.predict.context.site import Site
from outlast.predict.context.trust import TrustState, allows, stored_trust
from outlast.predict.loads import Load, Trigger
from outlast.predict.results import GapInUse
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.find import files_in_scope, selects_any
from outlast.project.snapshot import Snapshot

TRUST_ASSUMED = "You trust the project when asked."


class HarnessContext(Site):
    """One release in one scenario.

    Unless it `searches_on_read`, only the start folder and above count. Unless it `inherits`, rules,
    skills, hooks and plugins count only in the start folder. `explained` has the reason for files that nothing loads,
    `hook_files` are the real files that define hooks, and `quiet_hooks` the hooks that are not seen to print.
    `blocked` has the hook that makes every read fail, or every invocation of a skill's body.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        snapshot: Snapshot,
        scenario: Scenario,
        *,
        searches_on_read: bool = True,
        inherits: bool = True,
    ) -> None:
        start = snapshot.resolve(paths.join(snapshot.root, scenario.start))
        if start is None or not snapshot.is_folder(start):
            raise OutlastError(f"{scenario.start}: no such folder")
        super().__init__(catalogue.release(scenario.harness), snapshot, start)
        self.catalogue, self.scenario = catalogue, scenario
        self.searches_on_read, self.inherits = searches_on_read, inherits
        self.assumptions: list[str] = []
        self.gaps: set[GapInUse] = set()
        self.explained: dict[str, Load] = {}
        self.hook_files: list[str] = []
        self.quiet_hooks: list[Load] = []
        self.blocked: dict[Literal["read", "body"], Load] = {}
        # The files that need no trust decide where the root is and whether the project's own are read.
        self._use_settings([])
        self._own_settings = [file for file in every_settings_file(self.conditions) if file.trust == "any"]
        self._use_settings(self._own_settings)
        self.trust_record = self.conditions.first(Trust)
        self.trust = self._decide_trust(start)
        files = every_settings_file(self.conditions)
        self.untrusted_settings = [file for file in files if not self.trusts(file)]
        self._use_settings(list(filter(self.trusts, files)))
        self._bare = self.conditions.why_off(self.release.all(Harness)[0])
        self.plugins = with_faulty_plugins_off(self.conditions, find_plugins(self.conditions)) if inherits else []
        self.asked_to_read = [self._located(path) for path in scenario.read or ()]
        self.read = [path for path in self.asked_to_read if self.why_unreadable(path) is None]

    def _use_settings(self, files: list[SettingsFile]) -> None:
        self.settings = MergedSettings(self, files)
        self.conditions = Conditions(self, self.scenario, self.settings)
        for source in filter(None, (record.behaviour.root_markers for record in self.conditions.all(Settings))):
            if self.conditions.is_set(source):
                markers = [each.value for each in self.conditions.texts(source)]
                marks = (paths.join(folder, mark) for folder in self.folders("ancestors") for mark in markers)
                self.top = max(map(paths.parent, filter(self.snapshot.resolve, marks)), key=len, default=self.start)

    def trusts(self, file: SettingsFile) -> bool:
        """A settings file goes by the trust in its own folder, which need not be the start folder's."""
        holders = [folder for folder in paths.ancestors(self.start) if paths.is_inside(file.via, folder)]
        if file.trust == "any" or holders[-1:] in ([], [self.start]):
            return allows(self.trust, file.trust)
        return allows(self._decide_trust(holders[-1]), file.trust)

    def _decide_trust(self, folder: str) -> TrustState:
        if self.trust_record is None:
            return "granted"
        if self.scenario.trusted is not None:
            return "granted" if self.scenario.trusted else "refused"
        state = stored_trust(self, self.trust_record.behaviour, self._own_settings, folder)
        if state == "undecided" and self.trust_record.behaviour.asks:
            if folder == self.start:
                self.assumptions.append(TRUST_ASSUMED)
            return "granted"
        return state

    def _located(self, path: str) -> str:
        """Real up to its last part: a harness looks for instructions around the link, not around its target."""
        absolute = paths.join(self.snapshot.root, path)
        folder = paths.parent(absolute)
        return paths.child(self.snapshot.resolve(folder) or folder, paths.name_of(absolute))

    def why_unreadable(self, path: str) -> str | None:
        record = self.conditions.first(Reads)
        if record is None:
            return None
        rule = record.behaviour
        if not self.within(path, rule.reach):
            return f"the agent cannot read outside the {'root' if rule.reach == 'inside-root' else 'start folder'}"
        if "outside-git" in rule.refuses and not self.snapshot.has_git:
            return "the agent can ask only for files that git tracks"
        if "spaces" in rule.refuses and " " in paths.relative(path, self.snapshot.root):
            return "the agent cannot ask for a path with a space"
        kept_in = self.start if rule.ignore_files_at == "start" else self.snapshot.root
        if self.is_ignored(path, rule.ignore_files, kept_in):
            return f"the agent cannot read what {' or '.join(rule.ignore_files)} lists"
        return None

    def read_beneath(self, folder: str) -> Trigger:
        happened = self.scenario.is_long or any(paths.is_inside(path, folder) for path in self.read)
        return Trigger("fired" if happened else "waiting", f"when a file in {self.snapshot.display(folder)}/ is read")

    def read_matching(self, base: str, globs: Sequence[Glob], dialect: GlobDialect, written: Sequence[str]) -> Trigger:
        when = f"when a file matching {', '.join(written)} is read"
        if selects_any(globs, self.read, base, dialect):
            return Trigger("fired", when)
        exists = self.snapshot.derived(
            ("in scope", base, tuple(globs), dialect), lambda: any(files_in_scope(self.snapshot, base, globs, dialect))
        )
        return Trigger("unmatched" if not exists else "fired" if self.scenario.is_long else "waiting", when)

    def read_matching_inside_start(
        self, base: str, globs: Sequence[Glob], dialect: GlobDialect, anywhere: Trigger
    ) -> Trigger:
        """Narrows a trigger that `read_matching` found for a `base` above the start folder."""
        inside = [path for path in self.read if paths.is_inside(path, self.start)]
        happened = any(selects(globs, paths.relative(path, base), dialect) for path in inside) or (
            self.scenario.is_long and any(files_in_scope(self.snapshot, base, globs, dialect, self.start))
        )
        return anywhere if happened else Trigger("waiting", f"{anywhere.when} inside the start folder")

    def whole(self, via: str, *records: str) -> Load:
        """All of the file that `via` leads to, not yet sent."""
        file = self.snapshot.file_at(via) or via
        return Load(file, via, records, ((0, len(self.snapshot.content(file))),))

    def unless_broken(self, load: Load) -> Load:
        """`load`, or its absence if a settings file stops the harness, or the harness is told to load nothing."""
        if (broken := self.settings.fatal()) is None:
            bare = None if load.part == "read" else self._bare
            return bare.applied_to(load.citing(f"{self.release.id}/harness")) if bare else load
        reason = f"the harness does not start until {self.snapshot.display(broken.file)} is fixed"
        return load.citing(broken.record.id).absent("harness-fails", reason)

    @property
    def lack_of_trust(self) -> str:
        return f"the project {'is marked untrusted' if self.trust == 'refused' else 'is not yet trusted'}"

    def untrusted(self, load: Load) -> Load:
        return load.citing(self.trust_record.id if self.trust_record else None).absent("untrusted", self.lack_of_trust)
