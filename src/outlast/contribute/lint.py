"""The named checks of a catalogue, and the rewriting of its files in canonical form."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import read_text, write_atomic
from outlast.catalogue.model import Catalogue
from outlast.catalogue.outline import TomlLine, outline, with_comments
from outlast.catalogue.source import CASES, MANIFEST, SCHEMA_VERSION
from outlast.catalogue.stamp import is_stamped, stamped_on, write_manifest
from outlast.catalogue.validation import Fault, key_path
from outlast.catalogue.writing import case_toml, record_toml
from outlast.contribute import case_lint, effect_lint, evidence_lint
from outlast.contribute.draft import DraftCatalogue, read_draft
from outlast.contribute.templates import PLACEHOLDER

# A value or comment that starts with it, in capitals; text that merely mentions a TODO list is fine.
_UNFILLED = re.compile(rf"""(^#\s*|["']\s*){PLACEHOLDER}\b(?![.\w-]\w)""")


@attrs.frozen
class LintResult:
    """What the lints found in one catalogue. Each fault comes with its line, where it has one."""

    folder: str
    faults: list[tuple[Fault, int | None]]
    records: int
    cases: int
    replayed: int
    rewritten: list[str]


def _from_reading(name: str) -> Callable[[DraftCatalogue], Iterable[Fault]]:
    return lambda draft: [fault for fault in draft.faults if fault.lint == name]


def _placeholders(draft: DraftCatalogue) -> Iterator[Fault]:
    for file in (*draft.records, *(file for file, case in draft.cases.items() if case)):
        if PLACEHOLDER not in (text := read_text(file)):
            continue
        for line in outline(text):
            # A case's files are any text at all.
            if file in draft.records and _UNFILLED.search(line.code):
                yield Fault(file, key_path(line.path or ()), "is not filled in")
            elif _UNFILLED.search(line.comment):
                yield Fault(file, key_path(line.path or ()), f"check this, then delete the comment: {line.comment}")


def _stray_files(draft: DraftCatalogue) -> Iterator[Fault]:
    """Files that look like records and would be passed over in silence."""
    known = {os.path.join(draft.folder, MANIFEST), *draft.records, *draft.cases, *(each.file for each in draft.faults)}
    for folder, subfolders, names in os.walk(draft.folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for file in (os.path.join(folder, name) for name in names if not name.startswith(".")):
            if file not in known and file.lower().endswith((".toml", ".tml", ".toml.txt", ".json", ".yaml", ".yml")):
                yield Fault(file, "", f"is never read: use HARNESS/NAME.toml or HARNESS/{CASES}/NAME.toml")


def _uncanonical(draft: DraftCatalogue) -> Iterator[tuple[str, str]]:
    """Each file that is not in canonical form, and that form. Line ends and encoding are not judged."""
    forms = {file: record_toml(record) for file, record in draft.sound_records.items()}
    forms |= {file: case_toml(case) for file, case in draft.cases.items() if case}
    for file, form in forms.items():
        text = read_text(file)
        if (plain := text.replace("\r\n", "\n")) != form and plain != with_comments(form, plain):
            yield file, with_comments(form, text)


def _canonical(draft: DraftCatalogue) -> Iterator[Fault]:
    """Only at a release, which rewrites the files, so that a change made in a web editor passes."""
    if draft.version and is_stamped(draft.version, draft.catalogue.digest) and not draft.has_older_schema:
        advice = "is not in the standard layout: `outlast catalogue lint --fix` rewrites it and keeps its comments"
        yield from (Fault(file, "", advice) for file, _ in _uncanonical(draft))


def _version(draft: DraftCatalogue) -> Iterator[Fault]:
    if draft.version and not stamped_on(draft.version):
        message = f"{draft.version} is not a date and a digest: restore it, or run `outlast catalogue stamp`"
        yield Fault(os.path.join(draft.folder, MANIFEST), "version", message)


LINTS: dict[str, Callable[[DraftCatalogue], Iterable[Fault]]] = {
    **{name: _from_reading(name) for name in ("schema", "id", "reference", "eras")},
    "stray": _stray_files,
    "placeholder": _placeholders,
    "mode": effect_lint.keys_outside_their_mode,
    "effect": effect_lint.idle_eras,
    "evidence": evidence_lint.evidence,
    "case": case_lint.cases,
    "replay": case_lint.replays,
    "trace": case_lint.traces,
    "canonical": _canonical,
    "version": _version,
}


def lint(folder: str, *, skip: Collection[str] = (), fix: bool = False, beneath: Catalogue | None = None) -> LintResult:
    if unknown := sorted(set(skip) - LINTS.keys()):
        raise OutlastError(f"There is no lint '{unknown[0]}'. The lints: {', '.join(LINTS)}.")
    draft = read_draft(folder, beneath)
    if rewritten := _rewrite(draft) if fix else []:
        draft = read_draft(folder, beneath)
    faults = {attrs.evolve(fault, lint=name) for name in LINTS if name not in skip for fault in LINTS[name](draft)}
    outlines = {file: outline(read_text(file)) for file in {fault.file for fault in faults if fault.key}}
    located = [(fault, _line_of(outlines[fault.file], fault.key) if fault.key else None) for fault in faults]
    located.sort(key=lambda pair: (pair[0].file, pair[1] or 0, pair[0]))
    replayed = 0 if "replay" in skip else len(case_lint.replayable(draft))
    return LintResult(folder, located, len(draft.records), len(draft.cases), replayed, rewritten)


def _rewrite(draft: DraftCatalogue) -> list[str]:
    changes = dict(_uncanonical(draft))
    for file, form in changes.items():
        write_atomic(file, form)
    if changes and draft.has_older_schema:
        write_manifest(draft.folder, schema_version=SCHEMA_VERSION)
        return [*changes, os.path.join(draft.folder, MANIFEST)]
    return list(changes)


def _line_of(lines: list[TomlLine], key: str) -> int | None:
    """The line of a key path, or of the closest thing around it."""
    numbers: dict[str, int] = {}
    for line in lines:
        for size in range(1, len(line.path or ()) + 1):
            numbers.setdefault(key_path((line.path or ())[:size]), line.number)
    around = [path for path in numbers if key == path or key.startswith((f"{path}.", f"{path}["))]
    return numbers[max(around, key=len)] if around else None
