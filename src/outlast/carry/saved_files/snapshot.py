"""Snapshots of skills, CLAUDE.md and MEMORY.md, in the file format of session-handover 0.5.0."""

import datetime
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from outlast.base.errors import OutlastError, cause
from outlast.base.files import decode, read_bytes, read_text
from outlast.base.locations import (
    expand_home,
)
from outlast.carry.privacy import refuse_link_to_ignored
from outlast.catalogue.source import bundled_behaviour

FORMAT = "session-handover-snapshot"
FORMAT_VERSION = 1
MAX_SNAPSHOT_BYTES = 256 * 1024 * 1024

Warn = Callable[[str], None]


@attrs.frozen
class SavedFile:
    """A file as it was. Only skills have a `name`."""

    path: str
    sha256: str
    bytes: int
    mtime: float
    content: str
    name: str | None = None


@attrs.frozen
class SavedFiles:
    """What `outlast snapshot` writes. The fields are the JSON's keys."""

    taken_at: str
    cwd: str
    skills_dirs: tuple[str, ...]
    skills: tuple[SavedFile, ...]
    claude_md: SavedFile | None
    memory_md: SavedFile | None

    def to_json(self, *, ascii_only: bool) -> str:
        body = attrs.asdict(self, filter=lambda field, value: field.name != "name" or value is not None)
        document = {"format": FORMAT, "format_version": FORMAT_VERSION, **body}
        return json.dumps(document, indent=2, ensure_ascii=ascii_only) + "\n"


def take_snapshot(
    skills_dirs: Sequence[str] | None, claude_md: str | None, memory: str | None, warn: Warn
) -> SavedFiles:
    """Each argument that is None stands for the usual places. What cannot be read is left out, with a warning."""
    folders = list(dict.fromkeys(map(os.path.abspath, skills_dirs))) if skills_dirs else default_skills_dirs()
    skills = [_try_saving(path, name, warn) for name, path in find_skills(folders, warn)]
    paths = (claude_md or _first_found("CLAUDE.md"), memory or _first_found("MEMORY.md"))
    instructions, memories = (_try_saving(path, None, warn) if path else None for path in paths)
    now = datetime.datetime.now(datetime.UTC).isoformat()
    return SavedFiles(now, os.getcwd(), tuple(folders), tuple(filter(None, skills)), instructions, memories)


def default_skills_dirs() -> list[str]:
    folders = (os.path.join(_claude_home(), "skills"), "skills", os.path.join(".claude", "skills"))
    return list(dict.fromkeys(os.path.abspath(folder) for folder in folders if os.path.isdir(folder)))


def _claude_home() -> str:
    return expand_home("~/.claude", bundled_behaviour("claude-code/harness")["home_variables"])


def _first_found(name: str) -> str | None:
    folders = (".", _claude_home(), os.path.expanduser("~"), ".claude")
    return next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)


def find_skills(folders: Iterable[str], warn: Warn) -> list[tuple[str, str]]:
    """The name and path of each SKILL.md in these folders or one level below, by name."""
    found = {}
    for folder in map(os.path.abspath, folders):
        try:
            children = sorted(os.listdir(folder))
        except OSError as error:
            warn(f"{folder}: {cause(error)}")
            continue
        for child in children:
            path = os.path.join(folder, child)
            if child.upper() != "SKILL.MD":
                path = os.path.join(path, "SKILL.md")
            if os.path.lexists(path):
                found[path] = os.path.basename(os.path.dirname(path))
    return sorted(((name, path) for path, name in found.items()), key=lambda skill: skill[0])


def save_file(path: str, name: str | None = None) -> SavedFile:
    refuse_link_to_ignored(path, os.getcwd())
    data = read_bytes(path)
    try:
        # Plain UTF-8 keeps its byte order mark, so that writing `content` back gives the same bytes.
        content = data.decode()
    except UnicodeDecodeError:
        content = decode(data)
    digest = hashlib.sha256(data).hexdigest()
    return SavedFile(os.path.abspath(path), digest, len(data), os.path.getmtime(path), content, name)


def _try_saving(path: str, name: str | None, warn: Warn) -> SavedFile | None:
    try:
        return save_file(path, name)
    except OutlastError as error:
        warn(f"{error}; it is not in the snapshot")
        return None


def load_snapshot(path: str) -> SavedFiles:
    """Only `format` is required, as in session-handover; a key that is there must hold the right type."""
    try:
        document = json.loads(read_text(path, MAX_SNAPSHOT_BYTES))
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise ValueError(f"its `format` is not {FORMAT}")
        return SavedFiles(
            _typed(document, "taken_at", ""),
            _typed(document, "cwd", ""),
            tuple(map(str, _typed(document, "skills_dirs", []))),
            tuple(map(_saved, _typed(document, "skills", []))),
            _saved(document["claude_md"]) if document.get("claude_md") else None,
            _saved(document["memory_md"]) if document.get("memory_md") else None,
        )
    except OutlastError as error:
        raise OutlastError(f"Cannot load snapshot: {error}") from error
    except (ValueError, RecursionError) as error:
        reason = f"not valid JSON: {error}" if isinstance(error, json.JSONDecodeError | RecursionError) else error
        raise OutlastError(f"Cannot load snapshot: {path}: {reason}") from error


def _saved(record: object) -> SavedFile:
    if not isinstance(record, dict) or not _typed(record, "path", "") or "\0" in record["path"]:
        raise ValueError("a file record has no usable `path`")
    mtime = record.get("mtime")
    return SavedFile(
        record["path"],
        _typed(record, "sha256", ""),
        _typed(record, "bytes", 0),
        mtime if isinstance(mtime, int | float) else 0.0,
        _typed(record, "content", ""),
        _typed(record, "name", "") or None,
    )


def _typed(table: dict[str, Any], key: str, default: object) -> Any:
    value = table.get(key)
    if value is not None and not isinstance(value, type(default)):
        raise ValueError(f"`{key}` holds the wrong type of value")
    return default if value is None else value
