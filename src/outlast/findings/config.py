"""`outlast.toml`: which harnesses a team uses, what must survive, and what it does not want to hear about."""

import functools
from typing import Literal

import attrs

from outlast.base.errors import OutlastError
from outlast.base.files import decode
from outlast.catalogue.fields import key
from outlast.catalogue.model import Catalogue, suggest
from outlast.findings.model import CODES
from outlast.formats.globs import Glob, GlobTooLargeError, compile_globs, selects
from outlast.project import paths
from outlast.project.snapshot import Snapshot

FILE_NAME = "outlast.toml"

_PATH = "A glob, relative to the root. A folder stands for all beneath it."
_SAMPLE_FOLDERS = (
    *("fixtures", "__fixtures__", "testdata", "test_data", "test-data", "templates", "template", "examples"),
    *("assets", "vendor", "third_party", "third-party"),
)


@attrs.frozen(kw_only=True)
class MustSurvive:
    """Text that has to be in the context after a compaction. Give `path`, `text` or both."""

    path: str | None = key(_PATH, None, minLength=1)
    text: str | None = key("Its words, in any case, spacing or punctuation. One surviving copy is enough.", None)
    harnesses: tuple[str, ...] = key("The ids that it holds for; by default, all that are checked.", ())
    start: str = key("The folder in which the agent starts.", ".", minLength=1)


@attrs.frozen(kw_only=True)
class Ignore:
    """Findings to leave out: those that match every key given."""

    id: str | None = key("A finding's id.", None)
    path: str | None = key(_PATH, None, minLength=1)
    harness: str | None = key("A harness's id.", None)
    reason: str | None = key("For the next reader.", None)


@attrs.frozen(kw_only=True)
class Config:
    """The settings of `outlast check` and `outlast fix`, kept in `outlast.toml` at the repository's root."""

    format_version: int = key("The version of this file's format.", 1, minimum=1, maximum=1)
    harnesses: tuple[str, ...] = key("Each `ID` or `ID@VERSION`; by default, those that the repository configures.", ())
    source: str | None = key("The file that should reach every harness, relative to the root.", None, minLength=1)
    sample_folders: tuple[str, ...] = key("Names of folders whose instructions are not the team's.", _SAMPLE_FOLDERS)
    fail_on_weak_evidence: bool = key("Whether community-reported, disputed or unknown facts make errors.", False)
    severity: dict[str, Literal["error", "warning", "note"]] = key(
        "Another severity, by finding id.", attrs.Factory(dict)
    )
    must_survive: tuple[MustSurvive, ...] = key("What has to outlast a compaction.", ())
    ignore: tuple[Ignore, ...] = key("Findings to leave out.", ())

    def ignores(self, code: str, path: str, harness: str) -> bool:
        return any(
            entry.id in (None, code) and entry.harness in (None, harness) and path_matches(entry.path, path)
            for entry in self.ignore
        )


@functools.cache
def _globs(pattern: str) -> tuple[Glob, ...]:
    bare = pattern.replace("\\", "/").strip("/")
    return compile_globs([bare, f"{bare}/**"], "rooted")


def path_matches(pattern: str | None, path: str) -> bool:
    """No pattern matches every path."""
    return pattern in (None, path) or selects(_globs(pattern or ""), path, "rooted")


def read_config(catalogue: Catalogue, snapshot: Snapshot) -> Config:
    """The defaults if there is no file. Every fault in it is reported at once."""
    name = paths.child(snapshot.root, FILE_NAME)
    if snapshot.kind(name) is None:
        return Config()
    file = snapshot.file_at(name)
    if file is None or (data := snapshot.read(file)) is None:
        raise OutlastError(f"{name}: {snapshot.unreadable[file] if file else 'not a file'}")

    import tomllib

    from outlast.catalogue.structure import structure
    from outlast.catalogue.validation import Fault, InvalidFilesError, schema_faults

    try:
        table = tomllib.loads(decode(data))
    except ValueError as error:
        raise OutlastError(f"{name}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise OutlastError(f"{name}: not valid TOML: nested too deeply") from error
    if type(version := table.get("format_version")) is int and version > 1:
        raise OutlastError(f"{name}: has format version {version}, and this outlast reads 1. Upgrade outlast.")
    for listing in ("must_survive", "ignore"):
        entries = table.get(listing, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise OutlastError(f"{name}: write each entry of `{listing}` under its own line [[{listing}]]")
    if faults := schema_faults(table, "config", name):
        raise InvalidFilesError(faults)
    config = structure(table, Config)
    wrong = (
        _unchecked(config) | _unknown_names(catalogue, config) | _empty_entries(config) | _bad_paths(snapshot, config)
    )
    if wrong:
        raise InvalidFilesError(Fault(name, *fault) for fault in wrong.items())
    return config


def _unknown_names(catalogue: Catalogue, config: Config) -> dict[str, str]:
    codes = {f"severity.{code}": code for code in config.severity}
    codes |= {f"ignore[{i}].id": entry.id for i, entry in enumerate(config.ignore) if entry.id is not None}
    faults = {
        at: f"no finding is '{code}'. {suggest(code, list(CODES))}" for at, code in codes.items() if code not in CODES
    }
    ids = {f"ignore[{i}].harness": entry.harness for i, entry in enumerate(config.ignore) if entry.harness is not None}
    for index, entry in enumerate(config.must_survive):
        ids |= {f"must_survive[{index}].harnesses[{i}]": name for i, name in enumerate(entry.harnesses)}
    known = catalogue.known_harness_ids
    faults |= {at: f"Unknown harness '{name}'. {suggest(name, known)}" for at, name in ids.items() if name not in known}
    for index, name in enumerate(config.harnesses):
        try:
            catalogue.release(name)
        except OutlastError as error:
            faults[f"harnesses[{index}]"] = str(error)
    return faults


def _unchecked(config: Config) -> dict[str, str]:
    """A requirement for a harness that is never checked would pass in silence."""
    listed = {harness.partition("@")[0] for harness in config.harnesses}
    return {
        f"must_survive[{index}].harnesses[{i}]": f"'{name}' is not among the team's `harnesses`"
        for index, entry in enumerate(config.must_survive)
        for i, name in enumerate(entry.harnesses)
        if listed and name not in listed
    }


def _empty_entries(config: Config) -> dict[str, str]:
    required = (i for i, entry in enumerate(config.must_survive) if not (entry.path or (entry.text or "").strip()))
    ignored = (i for i, entry in enumerate(config.ignore) if not (entry.id or entry.path))
    return {f"must_survive[{i}]": "needs `path` or `text`" for i in required} | {
        f"ignore[{i}]": "needs `id` or `path`" for i in ignored
    }


def _bad_paths(snapshot: Snapshot, config: Config) -> dict[str, str]:
    def real(path: str) -> str:
        found = snapshot.resolve(paths.join(snapshot.root, path))
        return found if found and paths.is_inside(found, snapshot.root) else ""

    faults = {
        f"must_survive[{index}].start": f"'{entry.start}' is not a folder of this repository"
        for index, entry in enumerate(config.must_survive)
        if snapshot.kind(real(entry.start)) != "folder"
    }
    if config.source and snapshot.kind(real(config.source)) != "file":
        faults["source"] = f"'{config.source}' is not a file of this repository"
    patterns = {f"must_survive[{i}].path": entry.path for i, entry in enumerate(config.must_survive)}
    for at, pattern in patterns.items():
        if pattern and not paths.is_inside(paths.join(snapshot.root, pattern.lstrip("/")), snapshot.root):
            faults[at] = f"'{pattern}' is outside this repository"
    for at, pattern in (patterns | {f"ignore[{i}].path": entry.path for i, entry in enumerate(config.ignore)}).items():
        try:
            _globs(pattern or "")
        except GlobTooLargeError as error:
            faults[at] = str(error)
    return faults
