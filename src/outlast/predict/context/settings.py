"""A harness's settings: how each file is read, and the value that each key ends up with."""

import codecs
import contextlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from outlast.base.files import TextFile
from outlast.base.ranges import BOM, is_utf8, is_utf16, line_at
from outlast.base.values import lookup
from outlast.catalogue.kinds.settings import ByteOrderMark, Place, Settings, TrustNeeded
from outlast.catalogue.records import Applied
from outlast.formats.front_matter import read_front_matter
from outlast.formats.syntax import MalformedError, OverLimitError, Syntax, parse
from outlast.predict.context.keys import type_fault
from outlast.predict.context.limits import MAX_SETTING_ENTRIES, at_most, may_parse
from outlast.predict.context.site import Site
from outlast.project import paths

_Table = dict[Any, Any]

_CONSEQUENCES = {"skipped": "skips the file", "fatal": "will not start", "drops-plugin": "drops the plugin"}
_SYNTAX_BY_ENDING: dict[str, Syntax] = {"toml": "toml", "yaml": "yaml", "yml": "yaml"}
_VARIABLE_LINE = re.compile(r"""^[ \t]*+(?:export )?(\w++)[ \t]*+=[ \t]*+["']?([^"'#\r\n]*+)""", re.MULTILINE)


class SettingsFile(NamedTuple):
    """A settings file: `file` is its real path, `via` the one that was found.

    `table` is None if the harness cannot use it, and `fault` then says why. `plugin` is the folder of the plugin
    that it belongs to, if any.
    """

    file: str
    via: str
    record: Applied[Settings]
    trust: TrustNeeded
    place: Place
    table: _Table | None
    fault: str = ""
    plugin: str | None = None


def read_settings(site: Site, record: Applied[Settings], file: str) -> tuple[_Table | None, str]:
    """The table that the harness gets from a real file, or None and the reason."""
    data, rule = site.snapshot.read(file), record.behaviour
    if data is None:
        site.report("unreadable", file, 1, fault := f"cannot be read: {site.snapshot.unreadable[file]}")
        return None, fault
    table = parsed_file(site, file, rule.syntax, bom=rule.bom)
    if isinstance(table, MalformedError):
        fault, line = f"cannot be parsed ({table})", table.line
    elif wrong := type_fault(table, rule.types):
        fault, line = f"is not valid ({wrong})", _line_of_key(data, wrong.split("`")[1])
    else:
        return table, ""
    consequence = _CONSEQUENCES[rule.malformed]
    site.report("malformed-settings", file, line, f"{fault}, so {site.release.harness.name} {consequence}", record.id)
    return None, fault


def _line_of_key(data: bytes, path: str) -> int:
    position = 0
    for name in re.findall(r"[^.\[\]\d][^.\[\]]*", path):
        position = max(position, data.find(name.encode(errors="replace"), position))
    return line_at(data, position)


def parsed_file(site: Site, file: str, syntax: Syntax, *, bom: ByteOrderMark = "skipped") -> _Table | MalformedError:
    # A harness keeps its own state in JSON files that grow large, and JSON is quick to parse.
    is_own_json = "json" in syntax and not paths.is_inside(file, site.snapshot.root)
    if not (is_own_json or may_parse(site, file, "settings")):
        return {}

    def parsed() -> _Table | MalformedError:
        data = site.snapshot.content(file)
        if bom == "marks-utf-16" and data.startswith(codecs.BOM_UTF16_LE):
            data = data.decode("utf-16", "replace").encode()
        if is_utf16(data):
            return MalformedError("it is saved as UTF-16 or has NUL bytes: save it as UTF-8")
        if syntax in ("toml", "yaml") and not is_utf8(data):
            return MalformedError("it is not saved as UTF-8")
        if data.startswith(BOM) and bom == "malformed":
            return MalformedError("it starts with a byte order mark")
        try:
            return parse(data.decode("utf-8-sig", "replace"), syntax)
        except MalformedError as error:
            return error

    table = site.snapshot.derived((file, syntax, bom), parsed)
    if isinstance(table, OverLimitError):
        site.report("unreadable", file, table.line, f"its settings were not evaluated: {table}")
        return {}
    return table


def syntax_of(name: str) -> Syntax | None:
    """None for any kind of JSON."""
    return _SYNTAX_BY_ENDING.get(name.rpartition(".")[2])


def side_file(site: Site, file: str, name: str) -> _Table:
    """The keys of a manifest, a list of variables or the like, in the syntax that its `name` suggests."""
    if name.endswith(".env"):
        text = site.snapshot.content(file).decode("utf-8-sig", "replace")
        return {variable: value.strip() for variable, value in _VARIABLE_LINE.findall(text)}
    if name.endswith(".md"):
        return dict(read_front_matter(site.snapshot.content(file), "yaml-else-lines").values)
    syntax = syntax_of(name)
    table = parsed_file(site, file, syntax or "json")
    if isinstance(table, MalformedError) and not syntax:
        table = parsed_file(site, file, "jsonc")
    if isinstance(table, MalformedError):
        site.report("malformed-settings", file, table.line, f"cannot be parsed ({table}), so it is skipped")
        return {}
    return table


def as_meant(site: Site, file: SettingsFile) -> _Table:
    """What the author of a file meant, read leniently where the harness refuses it."""
    if file.table is None and may_parse(site, file.file, "settings"):
        syntax = file.record.behaviour.syntax
        with contextlib.suppress(MalformedError):
            return parse(TextFile(site.snapshot.content(file.file)).text, "jsonc" if "json" in syntax else syntax)
    return file.table or {}


class MergedSettings:
    """Settings files that the harness reads, weakest first."""

    def __init__(self, site: Site, files: list[SettingsFile]) -> None:
        self._site, self.files = site, files

    def setting(self, name: str) -> Iterator[tuple[SettingsFile, object]]:
        """Each file that sets a key, with its value, strongest first."""
        return ((file, value) for file in reversed(self.files) if (value := lookup(file.table, name)) is not None)

    def strings(self, name: str | None) -> dict[str, SettingsFile]:
        """A key's string or strings, each with the file that gives it."""
        found: dict[str, SettingsFile] = {}
        for file, value in self.setting(name) if name else ():
            listed = value if isinstance(value, list) else [value]
            items = at_most(MAX_SETTING_ENTRIES, listed, self._site, file.file, f"entries in `{name}`")
            found = {item: file for item in items if isinstance(item, str) and item.strip()} | found
            if file.record.behaviour.lists == "replace":
                break
        return found

    def fatal(self) -> SettingsFile | None:
        """A file that stops the harness from starting."""
        return next((f for f in self.files if f.table is None and f.record.behaviour.malformed == "fatal"), None)
