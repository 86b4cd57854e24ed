"""From a real repository to the files of a probe: its instructions, its loading settings, and nothing that runs."""

import os

from outlast.base.errors import OutlastError
from outlast.base.files import StrPath
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.references import release_sources
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.settings import side_file
from outlast.predict.discovery.discover import discover
from outlast.predict.evaluate import predict_all
from outlast.predict.scenario import Scenario
from outlast.probe.repository.inert import blanked, inert_prose, is_prose, only_keys, settings_text
from outlast.probe.sandbox.workspace import open_workspace
from outlast.project import paths
from outlast.project.letter_case import ExactNames
from outlast.project.quoting import is_redirected, may_quote
from outlast.project.snapshot import Snapshot, take_snapshot
from outlast.project.sources import EntryKind, FolderListing

MAX_FILES = 20_000

_BESIDE = "{folder}/"
_STAND_IN = b"{}\n"


class _Confined(ExactNames):
    """The disk with nothing on it but one folder, so that no link or import leads into the user's home."""

    def kind(self, path: str) -> EntryKind | None:
        if paths.is_inside(path, self._root):
            return super().kind(path)
        return "folder" if paths.is_inside(self._root, path) else None

    def listing(self, folder: str) -> FolderListing:
        return super().listing(folder) if paths.is_inside(folder, self._root) else FolderListing([], [])


def confined_snapshot(start: StrPath) -> Snapshot:
    """Names match as they will in the copy, which may lie on another kind of disk."""
    found = take_snapshot(start, home=False)
    if paths.is_inside(paths.portable(os.path.expanduser("~")), found.root):
        raise OutlastError(f"{found.root}: holds your home folder, which probe does not read. Give a project's folder.")
    with open_workspace() as workspace:
        source, ignores_case = _Confined(found.root), workspace.ignores_case
    return Snapshot(
        source, found.root, has_git=found.has_git, home=None, ignores_case=ignores_case, checkout=found.checkout
    )


class Copy:
    """A harmless copy of a repository's instructions, named as in a case. `marked` files may get canaries."""

    def __init__(self, context: HarnessContext) -> None:
        self._context, self._snapshot = context, context.snapshot
        self._contents: dict[str, bytes] = {}
        self._home: dict[str, bytes] = {}
        self.symlinks: dict[str, str] = {}
        self.marked: set[str] = set()
        self.notes: list[str] = []
        self._sidecars: dict[str, list[str]] = {}
        for _, source in release_sources(context.release):
            if source.path.startswith(_BESIDE):
                self._sidecars.setdefault(source.path.removeprefix(_BESIDE), []).append(source.key)
        self._add_settings()
        self._add_instructions()
        self._add_trust()
        self._unmark_races()

    def name(self, path: str) -> str:
        return paths.join("repo", paths.relative(path, self._snapshot.root))

    @property
    def files(self) -> dict[str, bytes]:
        """Oldest first. A file that the repository lacks counts as newest."""

        def age(path: str) -> tuple[float, str]:
            return self._snapshot.source.modified(path) if self._snapshot.kind(path) else float("inf"), path

        return self._home | {self.name(path): self._contents[path] for path in sorted(self._contents, key=age)}

    def _add_settings(self) -> None:
        context, keys = self._context, self._context.release.setting_names()
        if broken := context.settings.fatal():
            raise OutlastError(f"{broken.file}: cannot be parsed, so {context.release.harness.name} would not start")
        for file in (*context.settings.files, *context.untrusted_settings):
            if file.table is None:
                self.notes.append(f"{self._snapshot.display(file.via)} cannot be parsed and was left out.")
            elif self._may_copy(file.via):
                self._contents[self._place(file.via)] = only_keys(file.table, keys, file.record.behaviour.syntax)

    def _add_instructions(self) -> None:
        """What any harness would meet, so that a file which this one should ignore is there to be ignored."""
        catalogue, scenario = self._context.catalogue, self._context.scenario
        others = [Scenario(harness, scenario.start) for harness in catalogue.harness_ids]
        predictions = predict_all(catalogue, self._snapshot, [scenario, *others])
        spans = [span for each in predictions for span in each.spans]
        found_by_harness = {file for each in predictions for file in each.found_by_harness}
        routes = {(span.file, span.via) for span in spans if span.part not in ("hook", "setting", "read")}
        if len(routes) > MAX_FILES:
            raise OutlastError(f"{self._snapshot.root}: {len(routes):,} instruction files; the limit is {MAX_FILES:,}")
        for file, via in sorted(routes):
            if self._snapshot.kind(file) == "file":
                keeps_text = is_prose(file) and may_quote(self._snapshot, file, found_by_harness)
                self._add_instruction(file, paths.join(self._snapshot.root, via), keeps_text)
        for path, cause in sorted(self._snapshot.unreadable.items()):
            self.notes.append(f"{self._snapshot.display(path)} cannot be read and was left out: {cause}.")

    def _add_instruction(self, file: str, via: str, keeps_text: bool) -> None:
        data = self._snapshot.read(file)
        if data is None:
            return
        if file not in self._contents:
            self._contents[file] = inert_prose(data) if keeps_text else blanked(data)
            self.marked.add(self.name(file))
            self._add_sidecars(paths.parent(file))
        link = self._place(via)
        while link != file and self._snapshot.kind(link) == "link" and link not in self._contents:
            if not is_prose(link):  # Under a name such as .mcp.json, even prose could be taken for settings.
                self._contents[link] = blanked(data)
                self.marked.add(self.name(link))
                return
            link = self._link(link)

    def _add_sidecars(self, folder: str) -> None:
        """Files beside a skill that decide how it loads."""
        for name, keys in self._sidecars.items():
            via = paths.join(folder, name)
            if (file := self._snapshot.file_at(via)) and self._may_copy(via):
                self._contents[self._place(via)] = only_keys(side_file(self._context, file, name), keys, "yaml")

    def _unmark_races(self) -> None:
        rivals: dict[tuple[str | None, str], set[str]] = {}
        for each in discover(self._context):
            rule = each.found.record.behaviour
            if "random" in rule.clashes:
                rivals.setdefault((rule.namespace, each.name.lower()), set()).add(self.name(each.load.file))
        if contested := {name for files in rivals.values() if len(files) > 1 for name in files}:
            self.marked -= contested
            harness = self._context.release.harness.name
            self.notes.append(f"{len(contested):,} files share names, and were not checked: {harness} picks by chance.")

    def _add_trust(self) -> None:
        """As the user's own answer would be stored. Drivers say yes to a harness that asks."""
        context, trusted = self._context, self._context.scenario.trusted
        rule = context.trust_record.behaviour if context.trust_record else None
        if rule is None or trusted is None or (trusted and rule.asks):
            return
        store, values = context.release.get(Settings, rule.settings), rule.granted if trusted else rule.refused
        layers = [layer for layer in store.behaviour.layers if layer.folder == "home"] if store else []
        if store is None or not layers or not values:
            raise OutlastError(f"{context.release.harness.name} stores no such answer, so probe cannot give --trust.")
        entries = {"{{ROOT}}/repo": {rule.field: values[0]} if rule.field else values[0]}
        table = {rule.table: entries} if rule.table else entries
        self._home[f"home/{layers[0].path}"] = settings_text(table, store.behaviour.syntax)

    def add_read(self, path: str) -> str:
        """A stand-in for a file that the agent reads, and the ignore files that could stop it. Returns its name."""
        place = self._place(path)
        if self.name(place) not in self.symlinks and place not in self._contents:
            self._contents[place] = _STAND_IN if not is_prose(place) else b"\n"
        reads = self._context.release.first(Reads)
        for folder in paths.ancestors(place)[:-1]:
            for name in reads.behaviour.ignore_files if reads else ():
                via = paths.child(folder, name)
                if (file := self._snapshot.file_at(via)) and self._may_copy(via):
                    self._contents[via] = inert_prose(self._snapshot.content(file))
        return self.name(path)

    def _may_copy(self, via: str) -> bool:
        """Not if the repository's link leads to a private file: a copy's text can end up in a printed case."""
        snapshot = self._snapshot
        if is_redirected(snapshot, via) and not may_quote(snapshot, snapshot.file_at(via) or via):
            self.notes.append(f"{snapshot.display(via)} links to a private file and was left out.")
            return False
        return True

    def _place(self, path: str) -> str:
        """`path` with its folder made real, after copying the links that lead there."""
        folder = self._snapshot.root
        for part in paths.relative(paths.parent(path), folder).split("/"):
            folder = paths.join(folder, part)
            if self._snapshot.kind(folder) == "link":
                real = self._snapshot.resolve(folder)
                if real is None or not paths.is_inside(real, self._snapshot.root):
                    raise OutlastError(f"{folder}: leads outside the repository, which is all that probe copies")
                self.symlinks[self.name(folder)] = paths.relative(real, paths.parent(folder)) or "."
                folder = real
        return paths.child(folder, paths.name_of(path))

    def _link(self, link: str) -> str:
        """Copies one link to a file, as a relative one, and returns where it leads."""
        target = self._place(paths.join(paths.parent(link), self._snapshot.source.link_target(link)))
        self.symlinks[self.name(link)] = paths.relative(target, paths.parent(link))
        return target
