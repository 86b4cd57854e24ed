"""Resolves the `@path` references of one file."""

import posixpath
from collections.abc import Iterator

from outlast.base.ranges import line_at
from outlast.catalogue.kinds.content import ImportDialect, Imports
from outlast.catalogue.records import Applied
from outlast.formats.markdown import Reference, find_imports, possible_imports, without_punctuation
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_IMPORTS, at_most, may_parse
from outlast.predict.discovery.discover import is_excluded, unreadable
from outlast.predict.discovery.search import Found
from outlast.predict.loads import Load
from outlast.project import paths

_PROSE_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt")


def _is_meant_as_file(path: str) -> bool:
    """Tells `@docs/style.md` from `@someone` and `@scope/package`."""
    return path.rstrip(".,;:)").endswith(_PROSE_ENDINGS) and not any(mark in path for mark in "<>{}[]*$")


def _references(session: HarnessContext, file: str, folder: str, body: int, dialect: ImportDialect) -> list[Reference]:
    def parse() -> list[Reference]:
        data = session.snapshot.content(file)
        text = data[body:].decode("utf-8", "replace")
        targets = {path: session.with_tilde(path) for path in possible_imports(text)}
        if not any(
            _is_meant_as_file(path) or (target and session.snapshot.file_at(paths.join(folder, target)))
            for path, target in targets.items()
        ):
            return []
        skipped = line_at(data, body) - 1
        return [Reference(path, line + skipped) for path, line in find_imports(text, dialect)]

    if b"@" not in session.snapshot.content(file) or not may_parse(session, file, "imports"):
        return []
    found = session.snapshot.derived(("references", file, folder, body, dialect), parse)
    return at_most(MAX_IMPORTS, found, session, file, "imports")


def imported(
    session: HarnessContext, found: Found, importer: Load, body: int, imports: Applied[Imports], hop: int
) -> Iterator[Load]:
    """Each file that `importer` names, with a cause if the harness will not follow the reference."""
    rule, snapshot = imports.behaviour, session.snapshot
    folder = paths.parent(importer.file if rule.relative_to == "target" else importer.via)
    for written, line in _references(session, importer.file, folder, body, rule.dialect):
        path = without_punctuation(written, rule.before_punctuation)
        spelt = session.with_tilde(path)
        if spelt is None:
            continue
        target = paths.join(folder, spelt)
        if snapshot.file_at(target) is None:
            if _is_meant_as_file(path):
                from_root = snapshot.file_at(paths.join(snapshot.root, spelt))
                hint = f" from {snapshot.display(folder)}/, where its paths start" if from_root else ""
                message = f"`@{path}` names no file{hint}"
                session.report("broken-import", importer.file, line, message, imports.id, target=path)
            continue
        load = session.whole(target, *importer.citing(imports.id).records)
        if why := _refusal(session, found, load, path, rule, hop):
            yield load.absent("import-refused", f"{snapshot.display(importer.file)}:{line} imports it, but {why}")
        elif is_excluded(session, found.record.behaviour, load):
            yield load.absent("excluded", f"`{found.record.behaviour.excluded_by}` lists it")
        else:
            yield unreadable(session, load) or load


def _refusal(session: HarnessContext, found: Found, load: Load, written: str, rule: Imports, hop: int) -> str | None:
    extension = posixpath.splitext(load.via)[1].lower()
    if written.startswith("~/") and not rule.tilde:
        return "`~/` is not expanded"
    if paths.is_absolute(written) and not rule.absolute:
        return "absolute paths are not followed"
    if hop > rule.hops:
        return f"imports stop after {rule.hops} hops"
    if rule.extensions and extension and extension not in rule.extensions:
        return f"`{extension}` files are not imported"
    if found.in_home:
        own = paths.parent(found.via)
        inside = rule.home_reach == "anywhere" or paths.is_inside(load.via, own)
        return None if inside else f"it is outside {session.snapshot.display(own)}"
    if not session.within(load.file, rule.reach):
        return f"it is outside the {'start folder' if rule.reach == 'inside-start' else 'project'}"
    return None


def not_followed(session: HarnessContext, importer: Load) -> Iterator[Load]:
    """The documents that a file names as imports, where the harness sends the reference and nothing more."""
    folder = paths.parent(importer.via)
    for path, line in _references(session, importer.file, folder, 0, "outside-code"):
        target = paths.join(folder, path)
        if _is_meant_as_file(path) and session.snapshot.file_at(target):
            reason = (
                f"{session.snapshot.display(importer.file)}:{line} imports it, but that file's imports are not expanded"
            )
            yield (
                session.whole(target, *importer.records)
                ._replace(via=importer.via)
                .absent("import-not-followed", reason)
            )
