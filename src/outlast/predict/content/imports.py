"""Resolves the `@path` references of one file."""

import posixpath
import re
from collections.abc import Iterator

from outlast.base.ranges import line_at
from outlast.catalogue.kinds.content import ImportDialect, Imports
from outlast.catalogue.records import Applied
from outlast.formats.markdown import Reference, find_imports, possible_imports, without_punctuation
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_IMPORTS, at_most, may_parse
from outlast.predict.discovery.candidates import is_excluded, unreadable
from outlast.predict.discovery.search import Found
from outlast.predict.loads import Load
from outlast.project import paths

_PROSE_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_KEEP_IT_NEAR = "Put the file beside the one that imports it, and write a relative path."
_SENTENCE_ENDS = ".,;:)"
_SPACED_PATH = re.compile(r"(?m)^[ \t*-]{0,8}+@(([^\s@]{1,200}+) [^\n@]{1,200}?\.(?:mdx?|txt))[ \t\r]*+$")


def _is_meant_as_file(path: str) -> bool:
    """Tells `@docs/style.md` from `@someone` and `@scope/package`."""
    return path.rstrip(_SENTENCE_ENDS).endswith(_PROSE_ENDINGS) and not any(mark in path for mark in "<>{}[]*$")


def _references(context: HarnessContext, file: str, folder: str, body: int, dialect: ImportDialect) -> list[Reference]:
    def parse() -> list[Reference]:
        data = context.snapshot.content(file)
        text = data[body:].decode("utf-8", "replace")
        targets = {path: context.with_tilde(path) for path in possible_imports(text)}
        if not _SPACED_PATH.search(text) and not any(
            _is_meant_as_file(path) or (target and context.snapshot.file_at(paths.join(folder, target)))
            for path, target in targets.items()
        ):
            return []
        skipped = line_at(data, body) - 1
        return [Reference(path, line + skipped) for path, line in find_imports(text, dialect)]

    if b"@" not in context.snapshot.content(file) or not may_parse(context, file, "imports"):
        return []
    found = context.snapshot.derived(("references", file, folder, body, dialect), parse)
    return at_most(MAX_IMPORTS, found, context, file, "imports")


def imported(
    context: HarnessContext, found: Found, importer: Load, body: int, imports: Applied[Imports], hop: int
) -> Iterator[Load]:
    """Each file that `importer` names, with a cause if the harness will not follow the reference."""
    rule, snapshot = imports.behaviour, context.snapshot
    folder = paths.parent(importer.file if rule.relative_to == "target" else importer.via)
    for written, line in _references(context, importer.file, folder, body, rule.dialect):
        path = without_punctuation(written, rule.before_punctuation)
        spelt = context.with_tilde(path)
        if spelt is None:
            continue
        target = paths.join(folder, spelt)
        if snapshot.file_at(target) is None:
            if spaced := _with_spaces(context, importer.file, folder, written):
                message = f"`@{written}` ends at the space, so it names no file: put `\\` before each space"
                context.report("broken-import", importer.file, line, message, imports.id, target=written)
                reason = f"the import at {snapshot.display(importer.file)}:{line} ends at the first space"
                load = context.whole(spaced, *importer.citing(imports.id).records)
                yield load.absent("import-not-followed", reason, "Put `\\` before each space.")
            elif _is_meant_as_file(path):
                from_root = snapshot.file_at(paths.join(snapshot.root, spelt))
                hint = f" from {snapshot.display(folder)}/, where its paths start" if from_root else ""
                if snapshot.file_at(paths.join(folder, spelt.rstrip(_SENTENCE_ENDS))):
                    hint = f", as the `{path[-1]}` is taken for part of it: put a space before that"
                message = f"`@{path}` names no file{hint}"
                context.report("broken-import", importer.file, line, message, imports.id, target=path)
            continue
        context.allow_quoting(target, importer.file)
        load = context.whole(target, *importer.citing(imports.id).records)
        if refusal := _refusal(context, found, load, path, rule, hop):
            why, remedy = refusal
            yield load.absent(
                "import-refused", f"{snapshot.display(importer.file)}:{line} imports it, but {why}", remedy
            )
        elif is_excluded(context, found.record.behaviour, load):
            yield load.absent("excluded", f"`{found.record.behaviour.excluded_by}` lists it")
        else:
            yield unreadable(context, load) or load


def _with_spaces(context: HarnessContext, file: str, folder: str, written: str) -> str | None:
    """The document that a reference would name if it ran on over the spaces in its line."""
    text = context.snapshot.derived(("with spaces", file), lambda: _spaced_paths(context.snapshot.content(file)))
    target = paths.join(folder, context.with_tilde(text[written]) or written) if written in text else None
    return target if target and context.snapshot.file_at(target) else None


def _spaced_paths(data: bytes) -> dict[str, str]:
    """By its first word, each `@` path to a document that has spaces in it."""
    return {found[2]: found[1] for found in _SPACED_PATH.finditer(data.decode("utf-8", "replace"))}


def _refusal(
    context: HarnessContext, found: Found, load: Load, written: str, rule: Imports, hop: int
) -> tuple[str, str] | None:
    """The reason, with a remedy unless the record's own fits."""
    extension = posixpath.splitext(load.via)[1].lower()
    if written.startswith("~/") and "~/" not in rule.starts:
        return "`~/` is not expanded", _KEEP_IT_NEAR
    if paths.is_absolute(written) and "/" not in rule.starts:
        return "absolute paths are not followed", _KEEP_IT_NEAR
    if hop > rule.hops:
        return f"imports stop after {rule.hops} hops", "Import it from a file that is earlier in the chain."
    if rule.extensions and extension and extension not in rule.extensions:
        return f"`{extension}` files are not imported", "Give it a name that ends in .md."
    if found.in_home or (rule.reach == "inside-git" and not context.snapshot.has_git):
        own = paths.parent(found.via)
        inside = (found.in_home and rule.home_reach == "anywhere") or paths.is_inside(load.via, own)
        return None if inside else (f"it is outside {context.snapshot.display(own)}", _KEEP_IT_NEAR)
    if not context.within(load.file, rule.reach):
        return f"it is outside the {'start folder' if rule.reach == 'inside-start' else 'project'}", ""
    return None


def not_followed(context: HarnessContext, importer: Load) -> Iterator[Load]:
    """The documents that a file names as imports, where the harness sends the reference and nothing more."""
    folder = paths.parent(importer.via)
    for path, line in _references(context, importer.file, folder, 0, "outside-code"):
        target = paths.join(folder, context.with_tilde(path) or path)
        if _is_meant_as_file(path) and context.snapshot.file_at(target):
            reason = (
                f"{context.snapshot.display(importer.file)}:{line} imports it, but that file's imports are not expanded"
            )
            load = context.whole(target, *importer.records).changed(via=importer.via)
            yield load.absent("import-not-followed", reason, "Put the text in that file, if this harness must have it.")
