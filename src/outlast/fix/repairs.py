"""What `fix` could try: for each need, the repairs that might meet it, best first."""

from collections.abc import Callable, Iterator
from functools import partial

import attrs

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.fix import Fix
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.model import Release
from outlast.findings.check import Checked
from outlast.findings.lines import prose_of, within
from outlast.findings.model import Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.budgets import CUT_BY_BUDGET
from outlast.findings.rules.coverage import NO_INSTRUCTIONS
from outlast.findings.rules.hidden import HIDDEN_FILE
from outlast.findings.symlinks import takes_imports
from outlast.fix import file_edits as edits
from outlast.fix.pending import PendingChanges, RefusedError
from outlast.formats.globs import escape
from outlast.project import paths
from outlast.project.snapshot import Snapshot

# A limit is raised in these steps, and no further than this many times the harness's own.
LIMIT_STEP = 8192
MAX_LIMIT_FACTOR = 8

LINK_CAVEAT = "On Windows, git needs `core.symlinks` to check a link out."

_UNREACHED = ("not-searched", "out-of-reach", "hidden", "import-not-followed")


@attrs.frozen
class Repair:
    """One change that `fix` could make for the harness `ID@VERSION`, so that it gets the text of `file`.

    `summary` says what is done, as an imperative. One that `narrows` makes its file load less often, as was meant.
    """

    kind: str
    harness: str
    file: str
    summary: str
    edit: Callable[[PendingChanges], None] = attrs.field(eq=False)
    achieved: Callable[[Checked], bool] = attrs.field(eq=False)
    caveat: str = attrs.field(default="", eq=False)
    narrows: bool = False


def name_of(release: Release) -> str:
    return f"{release.id}@{release.version}"


def sharing(repository: RepositoryPredictions) -> Iterator[list[Repair]]:
    """Gets the source of truth to each harness that lacks it."""
    snapshot, source = repository.snapshot, repository.source
    file = snapshot.file_at(source) if source else None
    if source is None or file is None:
        return
    prose = {line.words for line in prose_of(snapshot, file)}
    for prediction in repository.survey.predictions:
        release, spans, config = prediction.release, prediction.by_file(), repository.config
        if any(config.ignores(rule.id, snapshot.display(file), release.id) for rule in (NO_INSTRUCTIONS, HIDDEN_FILE)):
            continue
        if not all(span.cause in _UNREACHED for span in spans.get(file, ())):
            continue
        kept = ((each, [span.bytes for span in found if span.present.start]) for each, found in spans.items())
        repeated = prose & {line.words for each, ranges in kept if ranges for line in within(snapshot, each, ranges)}
        if repeated != prose:
            caveat = "It gets most of these lines from a copy too: delete that to save tokens."
            ways = linking(repository, release, source, snapshot.root) + delivering(
                repository, release, source, snapshot.root
            )
            ways = ways or [_impossible(snapshot, release, source)]
            is_copied = 2 * len(repeated) > len(prose)
            yield [attrs.evolve(way, caveat=f"{way.caveat} {caveat}".strip()) if is_copied else way for way in ways]


def _impossible(snapshot: Snapshot, release: Release, source: str) -> Repair:
    def refuse(_: PendingChanges) -> None:
        raise RefusedError("it has no import or setting for that, so the text must move to a file that it reads")

    return Repair("list", name_of(release), source, f"Load {snapshot.display(source)}", refuse, lambda _: False)


def unhiding(repository: RepositoryPredictions, release: Release, finding: Finding) -> list[Repair]:
    """An import in the folder that the hidden file is for. The source of truth is left to `sharing`."""
    snapshot = repository.snapshot
    if repository.source and finding.file == snapshot.file_at(repository.source):
        return []
    folder = repository.ownership.owner(finding.file)
    if folder == snapshot.root and finding.starts:
        return []
    return linking(repository, release, finding.file, folder) + importing(repository, release, finding.file, folder)


def delivering(repository: RepositoryPredictions, release: Release, path: str, start: str) -> list[Repair]:
    """Ways to have `path` load when the agent starts in `start`."""
    return _listing(repository.snapshot, release, path, start) + importing(repository, release, path, start)


def _loads_at_start(harness: str, path: str, start: str, checked: Checked) -> bool:
    repository = checked.repository
    spans = repository.by_start[harness].at(start).by_file().get(repository.snapshot.file_at(path) or path, ())
    return any(span.present.start and span.part == "text" for span in spans)


def is_delivered(release: Release, file: str, checked: Checked) -> bool:
    repository = checked.repository
    return release.id in repository.delivered.get(repository.ownership.owner(file), {}).get(file, ())


def linking(repository: RepositoryPredictions, release: Release, path: str, folder: str) -> list[Repair]:
    """A symlink under the harness's own name, if free. One that takes imports gets it only where links are usual."""
    snapshot, fix = repository.snapshot, release.first(Fix)
    names = fix.behaviour.imports_in if fix and repository.shares_by_symlink else ()
    name = next(iter(names), fix.behaviour.linked_as if fix else None)
    if name is None or snapshot.kind(link := paths.join(folder, name)):
        return []
    caveat = "" if repository.shares_by_symlink else LINK_CAVEAT
    summary = f"Link {snapshot.display(link)} to {snapshot.display(path)}"
    achieved = partial(_loads_at_start, name_of(release), path, folder)
    return [Repair("link", name_of(release), path, summary, partial(edits.link, link, path), achieved, caveat)]


def importing(repository: RepositoryPredictions, release: Release, path: str, folder: str) -> list[Repair]:
    snapshot, fix = repository.snapshot, release.first(Fix)
    importers = [paths.join(folder, name) for name in fix.behaviour.imports_in] if fix else []
    usable = [each for each in importers if takes_imports(snapshot, each) and each != path]
    return [
        Repair(
            "import",
            name_of(release),
            path,
            f"Import {snapshot.display(path)} in {snapshot.display(importer)}",
            partial(edits.add_import, importer, path),
            partial(_loads_at_start, name_of(release), path, folder),
        )
        for importer in sorted(usable, key=lambda each: snapshot.kind(each) is None)
    ]


def _settings_of(snapshot: Snapshot, release: Release) -> tuple[Fix, Settings, str] | None:
    fix = release.first(Fix)
    record = release.get(Settings, fix.behaviour.settings) if fix else None
    if fix is None or record is None or not fix.behaviour.settings_in:
        return None
    files = [paths.join(snapshot.root, name) for name in fix.behaviour.settings_in]
    return fix.behaviour, record.behaviour, next(filter(snapshot.kind, files), files[0])


def _listing(snapshot: Snapshot, release: Release, path: str, start: str) -> list[Repair]:
    if start != snapshot.root or (found := _settings_of(snapshot, release)) is None:
        return []
    fix, rule, file = found
    record = release.get(Discovery, fix.lists)
    setting, entry = record.behaviour.configured if record else None, paths.relative(path, start)
    if setting is None or (setting.holds_names and "/" in entry):
        return []
    entry = escape(entry) if setting.dialect == "glob" else entry
    summary = f"List {entry} under `{setting.name}` in {snapshot.display(file)}"
    edit = partial(edits.add_to_list, file, rule, setting.name, fix.list_starts_with, entry)
    achieved = partial(_loads_at_start, name_of(release), path, start)
    return [Repair("list", name_of(release), path, summary, edit, achieved, fix.caveat or "")]


def listing_name(snapshot: Snapshot, release: Release, name: str, file: str) -> list[Repair]:
    """Has the harness look for `name` in every folder, and so find `file`."""
    fix = release.first(Fix)
    record = release.get(Discovery, fix.behaviour.lists) if fix else None
    if record is None or record.behaviour.configured is None or not record.behaviour.configured.holds_names:
        return []
    ways = _listing(snapshot, release, paths.child(snapshot.root, name), snapshot.root)
    return [attrs.evolve(way, file=file, achieved=partial(is_delivered, release, file)) for way in ways]


def raising(checked: Checked, release: Release) -> list[Repair]:
    """One limit that is enough for every start folder with a cut that the team has not set aside."""
    repository = checked.repository
    found = _settings_of(repository.snapshot, release)
    budget = release.get(Budget, found[0].raises) if found else None
    if found is None or budget is None or (key := budget.behaviour.limit_setting) is None:
        return []
    cut = _cut_by(checked, budget.id)
    wanted = [
        use.wanted
        for prediction in repository.predictions
        for use in prediction.budgets
        if use.record == budget.id and any(s.cause == "cut-at-load" and s.file in cut for s in prediction.spans)
    ]
    if not wanted:
        return []
    fix, rule, file = found
    limit, unit = (max(wanted) // LIMIT_STEP + 1) * LIMIT_STEP, budget.behaviour.unit

    def edit(pending: PendingChanges) -> None:
        if limit > MAX_LIMIT_FACTOR * budget.behaviour.limit:
            raise RefusedError(f"{max(wanted):,} {unit} in every request is too much: shorten the files")
        edits.raise_limit(file, rule, key, limit, pending)

    def achieved(after: Checked) -> bool:
        return sum(_cut_by(after, budget.id).values()) < sum(cut.values())

    summary = f"Raise `{key}` to {limit:,} in {repository.snapshot.display(file)}"
    return [Repair("budget", name_of(release), min(cut), summary, edit, achieved, fix.caveat or "")]


def _cut_by(checked: Checked, record: str) -> dict[str, int]:
    """How many bytes of each file it cuts."""
    cuts = (f for f in checked.findings if f.rule is CUT_BY_BUDGET and f.records[-1] == record)
    return {finding.file: sum(end - begin for begin, end in finding.ranges) for finding in cuts}
