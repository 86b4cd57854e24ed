"""Finds the files of a snapshot that a glob matches, listing only the folders that it can match in."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from outlast.catalogue.kinds.content import GlobDialect
from outlast.formats.globs import (
    ANY_FOLDERS,
    Glob,
    gitignore_glob,
    has_wildcard,
    last_verdict,
    part_matcher,
    selects,
    spelt_out,
)
from outlast.project import paths
from outlast.project.snapshot import Snapshot

MAX_IGNORE_LINES = 10_000

_GITIGNORE = ".gitignore"


def find_files(
    snapshot: Snapshot, folder: str, pattern: str, *, ignore_case: bool = False, hidden_names: bool = True
) -> list[str]:
    """The matching paths as they are spelt from `folder`, which may lead through symlinks, in order of name."""

    def search() -> list[str]:
        reached = [folder]
        parts = pattern.split("/")
        parts += ["*"] if parts[-1] == ANY_FOLDERS else []
        for depth, part in enumerate(parts, 1):
            any_case = ignore_case and depth == len(parts)
            steps = [step for path in reached for step in _steps(snapshot, path, part, any_case, hidden_names)]
            if not steps:
                return []
            reached = list(dict.fromkeys(steps))
        return sorted(filter(snapshot.file_at, reached))

    return snapshot.derived((folder, pattern, ignore_case, hidden_names), search)


def _steps(snapshot: Snapshot, path: str, part: str, ignore_case: bool, hidden_names: bool) -> Sequence[str]:
    real = snapshot.resolve(path)
    if real is None or snapshot.kind(real) != "folder":
        return []
    if part == ANY_FOLDERS:
        return _folders_beneath(snapshot, path, hidden_names)
    if part in ("", ".", "..") or not (ignore_case or has_wildcard(part)):
        return [paths.join(path, part)]
    accepts, listing = part_matcher(part, ignore_case), snapshot.listing(real)
    shown = hidden_names or part.startswith(".")
    names = filter(accepts, listing.folders + listing.others)
    return [paths.child(path, name) for name in names if shown or not name.startswith(".")]


def _folders_beneath(snapshot: Snapshot, top: str, hidden_names: bool) -> list[str]:
    """Through symlinks too, but into each real folder only once."""
    found, pending, seen = [], [top], set()
    for via in pending:
        real = snapshot.resolve(via) or via
        for folder in snapshot.walk(real):
            rest = folder[len(real) :]
            if folder in seen or not (hidden_names or "/." not in rest):
                continue
            seen.add(folder)
            found.append(via + rest)
            links = (n for n in snapshot.listing(folder).others if snapshot.kind(paths.child(folder, n)) == "link")
            linked = (paths.child(via + rest, name) for name in links if hidden_names or not name.startswith("."))
            # A link back up would drag in everything around it.
            pending += sorted(
                link
                for link in linked
                if snapshot.is_folder(link) and not paths.is_inside(folder, snapshot.resolve(link) or folder)
            )
    return found


def files_in_scope(
    snapshot: Snapshot, base: str, globs: Sequence[Glob], dialect: GlobDialect, beneath: str | None = None
) -> Iterator[str]:
    """Files of the project, or `beneath` one folder, that `globs` select from `base`. Lazy: one is usually enough."""
    for glob in globs:
        if not glob.negated:
            # A glob may select `beneath` as a whole, by its name or by that of a folder above it.
            whole = _one_file_in(snapshot, beneath) if beneath else ()
            for path in itertools.chain(whole, _candidates(snapshot, beneath or base, glob)):
                if selects(globs, paths.relative(path, base), dialect):
                    yield path


def selects_any(globs: Sequence[Glob], files: Iterable[str], base: str, dialect: GlobDialect) -> bool:
    """Whether `globs` select one of the `files` that lie beneath `base`."""
    return any(selects(globs, paths.relative(file, base), dialect) for file in files if paths.is_inside(file, base))


def _candidates(snapshot: Snapshot, base: str, glob: Glob) -> Iterator[str]:
    """Filters by folder and by name before the whole glob is tried."""
    accepts = part_matcher(glob.parts[-1], glob.ignore_case)
    # The commonest scope is one folder, spelt out.
    if not has_wildcard(spelt := "/".join(glob.parts)) and snapshot.kind(named := paths.join(base, spelt)) == "folder":
        yield from _one_file_in(snapshot, named) if paths.is_inside(named, snapshot.root) else ()
    for folder in _likely_folders(snapshot, base if paths.is_inside(base, snapshot.root) else snapshot.root, glob):
        listing = snapshot.listing(folder)
        yield from (paths.child(folder, name) for name in filter(accepts, listing.others))
        for name in filter(accepts, listing.folders):
            yield from _one_file_in(snapshot, paths.child(folder, name))


def _likely_folders(snapshot: Snapshot, top: str, glob: Glob) -> Iterable[str]:
    """The folders under the names that the glob spells out, so that many rules do not each search the tree."""
    if not snapshot.has_name_with(spelt_out(glob.parts[-1])):
        return ()
    above = top.lower().split("/")
    spelt = [part.lower() for part in glob.parts[:-1] if not has_wildcard(part) and "\\" not in part]
    if not (names := [name for name in spelt if name not in above]):
        return snapshot.walk(top)
    folders = snapshot.folders_named(names[-1])
    for name in reversed(names[:-1]):
        folders = [folder for folder in folders if f"/{name}/" in folder.lower()]
    return (beneath for folder in folders if paths.is_inside(folder, top) for beneath in snapshot.walk(folder))


def _one_file_in(snapshot: Snapshot, top: str) -> Iterator[str]:
    pending = [top]
    for folder in pending:
        listing = snapshot.listing(folder)
        if listing.others:
            yield paths.child(folder, listing.others[0])
            return
        pending += (paths.child(folder, name) for name in listing.folders)


def is_ignored(
    snapshot: Snapshot, path: str, ignore_files: Sequence[str], kept_in: str, *, is_folder: bool = False
) -> bool:
    """Whether the ignore files in `kept_in`, or a `.gitignore` between there and `path`, leave it out."""
    names = tuple(ignore_files)
    verdicts: dict[str, bool] = snapshot.derived(("ignored folders", names, kept_in), dict)
    for folder in paths.ancestors(path)[:-1]:
        if folder not in verdicts:
            verdicts[folder] = _names_it(snapshot, folder, names, kept_in, is_folder=True)
        if verdicts[folder]:
            return True
    return _names_it(snapshot, path, names, kept_in, is_folder=is_folder)


def _names_it(snapshot: Snapshot, path: str, ignore_files: Sequence[str], kept_in: str, *, is_folder: bool) -> bool:
    """Whether an ignore file leaves out `path` itself, whatever befalls the folders above it."""
    folders = [folder for folder in paths.ancestors(path)[:-1] if paths.is_inside(folder, kept_in)]
    lists = [(folder, _GITIGNORE) for folder in folders if _GITIGNORE in ignore_files and snapshot.has_git]
    lists += [(kept_in, name) for name in ignore_files if name != _GITIGNORE and folders]
    for folder, name in reversed(lists):
        globs = _ignore_globs(snapshot, folder, name)
        if (verdict := last_verdict(globs, paths.relative(path, folder).split("/"), is_folder)) is not None:
            return verdict
    return False


def _ignore_globs(snapshot: Snapshot, folder: str, name: str) -> list[Glob]:
    def parse() -> list[Glob]:
        file = snapshot.file_at(paths.child(folder, name))
        lines = snapshot.content(file).decode("utf-8-sig", "replace").splitlines() if file else []
        del lines[MAX_IGNORE_LINES:]
        return [gitignore_glob(line.rstrip()) for line in lines if line.strip() and not line.startswith("#")]

    return snapshot.derived(("ignore", folder, name), parse)
