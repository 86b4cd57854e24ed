"""Chooses reads and skills that set off what a repository loads on demand."""

import os
from collections.abc import Sequence
from itertools import islice

from outlast.catalogue.kinds.content import GlobDialect
from outlast.catalogue.model import Catalogue
from outlast.formats.globs import Glob
from outlast.predict.content.expand import usable
from outlast.predict.content.routes import all_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.discovery.discover import discover
from outlast.predict.loads import Trigger
from outlast.predict.scenario import Scenario
from outlast.probe.repository.inert import is_prose
from outlast.project import paths
from outlast.project.find import files_in_scope
from outlast.project.snapshot import Snapshot

INVENTED_FILE = "outlast-probe.txt"

_CANDIDATES = 200
# A harness would try to decode these, or take them for its settings.
_UNSUITABLE = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf", ".ipynb", ".json", ".jsonc"})


class _TriggerRecorder(HarnessContext):
    """A long session that notes what each trigger waits for."""

    def __init__(self, catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario) -> None:
        super().__init__(catalogue, snapshot, scenario)
        self.awaited: dict[str, None] = {}
        self.matches: dict[str, None] = {}

    def read_beneath(self, folder: str) -> Trigger:
        self.awaited[folder] = None
        return super().read_beneath(folder)

    def read_matching(self, base: str, globs: Sequence[Glob], dialect: GlobDialect, written: Sequence[str]) -> Trigger:
        found = islice(files_in_scope(self.snapshot, base, globs, dialect), _CANDIDATES)
        suitable = [path for path in found if self._is_suitable(path)]
        if suitable and self.matches.keys().isdisjoint(suitable):
            self.matches[min(suitable, key=lambda path: (is_prose(path), path))] = None
        return super().read_matching(base, globs, dialect, written)

    def _is_suitable(self, path: str) -> bool:
        plain = "/." not in path[len(self.snapshot.root) :] and os.path.splitext(path)[1].lower() not in _UNSUITABLE
        return plain and self.snapshot.kind(path) == "file" and self.why_unreadable(path) is None


def find_triggers(catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario) -> tuple[list[str], list[str]]:
    """Absolute paths to read, some of them invented, and the skills that the agent could invoke from the start."""
    context = _TriggerRecorder(catalogue, snapshot, scenario)
    loads = all_loads(context)
    reads = list(context.matches)
    for folder in sorted(context.awaited, key=lambda folder: (-folder.count("/"), folder)):
        if not any(paths.is_inside(path, folder) for path in reads):
            reads.append(paths.child(folder, INVENTED_FILE))
    invoked = {load.file for load in loads if load.part == "body" and load.ranges and load.present.touched}
    skills = [
        candidate.name
        for candidate in (usable(context, found) for found in discover(context))
        # A skill that runs in a subagent would take over the scripted conversation.
        if candidate.load.file in invoked
        and candidate.stands
        and "context" not in candidate.front_matter.values
        and candidate.name.split() == [candidate.name]  # Some take a name only as one word.
    ]
    return reads, list(dict.fromkeys(skills))
