"""A scenario as one harness lives it: with its trust, its settings, and the reads that succeed."""

from collections.abc import Sequence

from outlast.catalogue.kinds.content import GlobDialect
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.settings import Settings, Trust
from outlast.catalogue.model import Catalogue
from outlast.errors import OutlastError
from outlast.predict.loads import Load, Trigger
from outlast.predict.scenario import Scenario
from outlast.predict.settings import MergedSettings, settings_files
from outlast.predict.site import Site
from outlast.predict.trust import TrustState, allows, stored_trust
from outlast.project import paths
from outlast.project.globs import Glob, selects
from outlast.project.search import files_in_scope, is_ignored
from outlast.project.snapshot import Snapshot


class Session(Site):
    searches_on_read = True

    def __init__(self, catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario) -> None:
        start = snapshot.resolve(paths.join(snapshot.root, scenario.start))
        if start is None or not snapshot.is_folder(start):
            raise OutlastError(f"{scenario.start}: no such folder")
        super().__init__(catalogue.release(scenario.harness), snapshot, start)
        self.catalogue, self.scenario = catalogue, scenario
        self.assumptions: list[str] = []
        self.trust_record = self.release.first(Trust)
        self.trust = self._decide_trust()
        self.settings = MergedSettings(
            [
                file
                for record in self.release.all(Settings)
                for file in settings_files(self, record, lambda needed: allows(self.trust, needed))
            ]
        )
        self.asked_to_read = [self._located(path) for path in scenario.read or ()]
        self.read = [path for path in self.asked_to_read if self.why_unreadable(path) is None]

    def _decide_trust(self) -> TrustState:
        if self.trust_record is None:
            return "granted"
        if self.scenario.trusted is not None:
            return "granted" if self.scenario.trusted else "refused"
        state = stored_trust(self, self.trust_record.behaviour)
        if state == "undecided" and self.trust_record.behaviour.asks:
            self.assumptions.append("You trust the project when asked.")
            return "granted"
        return state

    def _located(self, path: str) -> str:
        """Real up to its last part: a harness looks for instructions around the link, not around its target."""
        absolute = paths.join(self.snapshot.root, path)
        folder = paths.parent(absolute)
        return paths.child(self.snapshot.resolve(folder) or folder, paths.name_of(absolute))

    def why_unreadable(self, path: str) -> str | None:
        record = self.release.first(Reads)
        if record is None:
            return None
        rule = record.behaviour
        if not self.within(path, rule.reach):
            return f"the agent cannot read outside the {'root' if rule.reach == 'inside-root' else 'start folder'}"
        kept_in = self.start if rule.ignore_files_at == "start" else self.snapshot.root
        if rule.ignore_files and is_ignored(self.snapshot, path, rule.ignore_files, kept_in):
            return f"the agent cannot read what {' or '.join(rule.ignore_files)} lists"
        return None

    def read_beneath(self, folder: str) -> Trigger:
        happened = self.scenario.is_long or any(paths.is_inside(path, folder) for path in self.read)
        return Trigger("fired" if happened else "waiting", f"when a file in {self.snapshot.display(folder)}/ is read")

    def read_matching(self, base: str, globs: Sequence[Glob], dialect: GlobDialect, written: Sequence[str]) -> Trigger:
        when = f"when a file matching {', '.join(written)} is read"
        beneath = (paths.relative(path, base) for path in self.read if paths.is_inside(path, base))
        if any(selects(globs, path, dialect) for path in beneath):
            return Trigger("fired", when)
        exists = self.snapshot.derived(
            ("in scope", base, tuple(globs), dialect), lambda: any(files_in_scope(self.snapshot, base, globs, dialect))
        )
        return Trigger("unmatched" if not exists else "fired" if self.scenario.is_long else "waiting", when)

    def whole(self, via: str, *records: str) -> Load:
        """All of the file that `via` leads to, not yet sent."""
        file = self.snapshot.file_at(via) or via
        return Load(file, via, records, ((0, len(self.snapshot.content(file))),))

    def untrusted(self, load: Load) -> Load:
        state = "is marked untrusted" if self.trust == "refused" else "is not yet trusted"
        return load.citing(self.trust_record.id if self.trust_record else None).absent(
            "untrusted", f"the project {state}"
        )
