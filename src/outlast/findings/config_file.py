"""Reads `outlast.toml`, and reports every fault in it at once."""

from collections.abc import Iterable

from outlast.base.errors import OutlastError
from outlast.base.files import decode
from outlast.catalogue.kinds.conditions import Condition
from outlast.catalogue.model import Catalogue, suggest
from outlast.findings.config import FILE_NAME, Config, path_globs
from outlast.findings.registry import RULES
from outlast.formats.globs import GlobTooLargeError
from outlast.project import paths
from outlast.project.quoting import may_quote
from outlast.project.snapshot import Snapshot


def read_config(catalogue: Catalogue, snapshot: Snapshot) -> Config:
    """The defaults if there is no file."""
    name = paths.child(snapshot.root, FILE_NAME)
    if snapshot.kind(name) is None:
        return Config()
    file = snapshot.file_at(name)
    if file and file != name and not may_quote(snapshot, file):
        raise OutlastError(f"{name}: is a symlink to a file that is outside the repository or ignored by git")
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
    wrong |= _bad_conditions(catalogue, config)
    if wrong:
        raise InvalidFilesError(Fault(name, *fault) for fault in wrong.items())
    return config


def _unknown_names(catalogue: Catalogue, config: Config) -> dict[str, str]:
    codes = {f"severity.{code}": code for code in config.severity}
    codes |= {f"ignore[{i}].id": entry.id for i, entry in enumerate(config.ignore) if entry.id is not None}
    faults = {
        at: f"no finding is '{code}'. {suggest(code, list(RULES))}" for at, code in codes.items() if code not in RULES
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


def unknown_condition(catalogue: Catalogue, harnesses: Iterable[str], name: str) -> str | None:
    """A sentence, unless one of these harnesses has a condition of that name."""
    records = (record for harness in harnesses for record in catalogue.release(harness).all(Condition))
    known = sorted({record.id.partition("/")[2] for record in records})
    if name in known:
        return None
    return f"No condition is called '{name}'. {suggest(name, known) if known else 'These harnesses have none.'}"


def _bad_conditions(catalogue: Catalogue, config: Config) -> dict[str, str]:
    """Only the catalogue's named conditions: a repository must not be able to set a harness's variables."""
    known, faults = catalogue.known_harness_ids, {}
    for name, value in config.conditions.items():
        if not isinstance(value, dict):
            entries, harnesses = {f"conditions.{name}": (name, value)}, known
        elif name in known:
            entries, harnesses = {f"conditions.{name}.{own}": (own, each) for own, each in value.items()}, [name]
        else:
            faults[f"conditions.{name}"] = f"Unknown harness '{name}'. {suggest(name, known)}"
            continue
        for at, (condition, given) in entries.items():
            is_simple = isinstance(given, str | int | float)
            if fault := unknown_condition(catalogue, harnesses, condition) if is_simple else "must be text or a number":
                faults[at] = fault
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
            path_globs(pattern or "")
        except GlobTooLargeError as error:
            faults[at] = str(error)
    return faults
