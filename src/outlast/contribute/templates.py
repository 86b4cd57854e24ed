"""Valid records and cases for a contributor to fill in. Every guess is marked, and lint refuses the marks."""

import datetime
import os
import re
import typing
from typing import Any

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock, write_atomic
from outlast.catalogue.cases import Case
from outlast.catalogue.fields import ID_PATTERN
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.model import Catalogue, suggest
from outlast.catalogue.outline import KeyPath, outline
from outlast.catalogue.records import Era, Evidence, Record, Tag
from outlast.catalogue.source import MANIFEST, Table, toml_files
from outlast.catalogue.structure import structure
from outlast.catalogue.validation import read_checked
from outlast.catalogue.versions import is_version
from outlast.catalogue.writing import case_path, case_toml, record_path, record_toml

PLACEHOLDER = "TODO"
CASE = "case"
TAG_REMARK = f"one of {', '.join(typing.get_args(Tag))}"

_NOTES = ("trigger", "mechanism", "controls", "anchors")


def _todo(meaning: str) -> str:
    return f"{PLACEHOLDER}: {meaning.split('. ')[0].rstrip('.')}"


def blank_evidence(release: str) -> Evidence:
    return Evidence(
        tag="community-reported",
        observed=_todo("What was seen or stated, in your own words"),
        source=_todo("The page or file that you opened; for a measurement, `case` instead"),
        date=datetime.date.today(),
        version=release,
    )


@attrs.define
class _Author:
    """A writer of one harness's drafts. `kinds` has each of its records' kind by id, and `files` the new texts."""

    harness: str
    release: str
    kinds: dict[str, str]
    files: dict[str, str] = attrs.Factory(dict)

    def record(self, name: str, kind: str, given: Table | None = None, unsure: dict[str, str] | None = None) -> str:
        """`given` are keys of its behaviour that need no guess; `unsure` has a remark for any that are one."""
        record_id = f"{self.harness}/{name}"
        remarks = {"tag": TAG_REMARK, **(unsure or {})}
        if self.release == "0":
            remarks["since"] = "the first release known to behave so"
        self.kinds[record_id] = kind
        behaviour = self._table(all_kinds()[kind], remarks, given or {})
        era = Era(since=self.release, behaviour=behaviour, evidence=(blank_evidence(self.release),))
        record = Record(id=record_id, kind=kind, title=_todo("What the record is about"), eras=(era,))
        self.files[record_path(record_id)] = remarked(record_toml(record), remarks)
        return record_id

    def _table(self, model: type[Any], remarks: dict[str, str], given: Table) -> Table:
        fields = attrs.fields(attrs.resolve_types(model))
        required = [field for field in fields if field.default is attrs.NOTHING and field.name not in given]
        return {field.name: self._value(field, field.type, remarks) for field in required} | given

    def _value(self, field: "attrs.Attribute[Any]", annotation: Any, remarks: dict[str, str]) -> object:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        meaning, constraints = field.metadata["meaning"], field.metadata["constraints"]
        if origin is tuple:
            return [self._value(field, arguments[0], remarks)]
        if attrs.has(annotation):
            return self._table(annotation, remarks, {})
        if annotation in (str, Any) and not field.metadata["refers_to"] and "pattern" not in constraints:
            return PLACEHOLDER if "maxLength" in constraints else _todo(meaning)
        remarks[field.name] = f"one of {', '.join(arguments)}" if origin is typing.Literal else meaning
        if origin is typing.Literal:
            return "unknown" if "unknown" in arguments else arguments[0]
        if kind := field.metadata["refers_to"]:
            return self._some_record(kind)
        if annotation is str:
            return next(text for text in ("~/path", "0", "npm:name") if re.search(constraints["pattern"], text))
        return constraints.get("minimum", (origin or annotation)())

    def _some_record(self, kind: str) -> str:
        kind = "discovery" if kind == "any" else kind
        existing = next((record_id for record_id, each in self.kinds.items() if each == kind), None)
        return existing or self.record(kind, kind)

    def whole_harness(self) -> None:
        given = {"release": self.release, "configured_by": [_todo("A path that only its users have")], "opt_in": True}
        self.record(
            "harness", "harness", given, {"release": "the release that you studied"} if self.release == "0" else {}
        )
        fate = self.record("startup-fate", "fate", {"subject": "instructions"})
        self.record("instructions", "discovery", {"fate": fate, "patterns": [_todo("The file's name")]})
        self.record("other-files", "exclusion")
        for topic in _NOTES:
            self.record(topic, "note", {"topic": topic})

    def case(self, name: str) -> None:
        files = {"repo/AGENTS.md": "A rule to follow. {{????}}\n"}
        case = Case(id=f"{self.harness}/{name}", version=self.release, date=datetime.date.today(), files=files)
        self.files[case_path(case.id)] = remarked(case_toml(case), {"files": "lay out the files, then measure them"})


def remarked(text: str, remarks: dict[str, str], within: KeyPath = ()) -> str:
    """A comment on the first line `within` of each key in `remarks`, for values that cannot hold a placeholder."""
    lines, done = [], set()
    for line in outline(text):
        path = line.path if line.path and line.path[: len(within)] == within else ()
        name = next((part for part in reversed(path) if isinstance(part, str)), "")
        is_due = name in remarks and name not in done
        lines.append(f"{line.code}  # {PLACEHOLDER}: {remarks[name]}" if is_due else line.code + line.comment)
        done.add(name)
    return "\n".join(lines) + "\n"


def _author(folder: str, beneath: Catalogue | None, harness: str, release: str | None) -> _Author:
    if release is not None and not is_version(release):
        raise OutlastError(f"'{release}' is not a release: write it like 1.2.3.")
    tables = (read_checked(file, "record")[0] for file in toml_files(os.path.join(folder, harness)))
    records = {name: each for name, each in beneath.records.items() if each.harness == harness} if beneath else {}
    records |= {table["id"]: structure(table, Record) for table in tables if table}
    profile = records.get(f"{harness}/harness")
    usual = (profile.eras[-1].behaviour or {}).get("release", "0") if profile else "0"
    return _Author(harness, release or usual, {name: each.kind for name, each in records.items() if not each.withdrawn})


def _drafted(
    folder: str, beneath: Catalogue | None, wanted: str, kind: str | None, release: str | None
) -> dict[str, str]:
    harness, slash, name = wanted.partition("/")
    if not re.fullmatch(ID_PATTERN, wanted if slash else f"{wanted}/harness"):
        raise OutlastError(f"'{wanted}' is not an id: write HARNESS or HARNESS/NAME, in a-z, 0-9 and dashes.")
    author, choices = _author(folder, beneath, harness, release), [*all_kinds(), CASE, "era", "evidence"]
    if kind is not None and kind not in choices:
        raise OutlastError(f"There is no kind '{kind}'. {suggest(kind, choices)}")
    if name in ("", "harness") and kind in (None, "harness"):
        author.whole_harness()
    elif name in ("", "harness") or kind == "harness":
        raise OutlastError(f"{harness}/harness, and no other record, has the kind 'harness'. Give HARNESS/NAME.")
    elif f"{harness}/harness" not in author.kinds and not os.path.exists(os.path.join(folder, harness, "harness.toml")):
        raise OutlastError(f"{folder}: has no harness '{harness}'. Start it with `outlast catalogue new {harness}`.")
    elif kind is None:
        raise OutlastError(f"Say what {wanted} is with --kind: {', '.join(choices)}.")
    elif kind == CASE:
        author.case(name)
    else:
        author.record(name, kind)
    return author.files


def create(folder: str, beneath: Catalogue | None, wanted: str, kind: str | None, release: str | None) -> list[str]:
    """Writes the record `wanted`, any that it must refer to, or a harness's first records. Nothing is overwritten.

    A project's own records lie over the catalogue `beneath`.
    """
    with FolderLock(os.path.join(folder, MANIFEST)):
        drafts = _drafted(folder, beneath, wanted, kind, release)
        files = {os.path.join(folder, *path.split("/")): text for path, text in drafts.items()}
        if beneath and f"{wanted}/harness" in beneath.records:
            raise OutlastError(f"The catalogue already has {wanted}. Name one of its records, or a new one.")
        if taken := next(filter(os.path.lexists, files), None):
            raise OutlastError(f"{taken}: already exists")
        for file, text in files.items():
            write_atomic(file, text)
    return list(files)
