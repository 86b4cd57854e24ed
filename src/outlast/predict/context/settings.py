"""A harness's settings: the files that it would read, and the value that each key ends up with."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from outlast.base.ranges import BOM, is_utf8, is_utf16
from outlast.base.values import lookup
from outlast.catalogue.kinds.settings import Condition, Layer, Settings, TrustNeeded
from outlast.catalogue.records import Applied
from outlast.formats.syntax import MalformedError, OverLimitError, holds, parse
from outlast.predict.context.limits import MAX_SETTING_ENTRIES, at_most, may_parse
from outlast.predict.context.site import Site
from outlast.project import paths


class SettingsFile(NamedTuple):
    """A settings file: `file` is its real path, `via` the one that was found. `table` is None if it is unusable."""

    file: str
    via: str
    record: Applied[Settings]
    trust: TrustNeeded
    table: dict[Any, Any] | None
    in_home: bool = False


def every_settings_file(site: Site) -> list[SettingsFile]:
    return [file for record in site.release.all(Settings) for file in settings_files(site, record)]


def settings_files(site: Site, record: Applied[Settings], _: object = None) -> list[SettingsFile]:
    """The files of one record, trusted or not, weakest first."""
    found: dict[str, Layer] = {}
    for layer in record.behaviour.layers:
        for via in site.layer_files(layer):
            found.setdefault(via, layer)
    real = {via: site.snapshot.file_at(via) or via for via in found}
    return [
        SettingsFile(real[via], via, record, layer.trust, _table(site, record, real[via]), layer.folder == "home")
        for via, layer in found.items()
    ]


def _table(site: Site, record: Applied[Settings], file: str) -> dict[Any, Any] | None:
    data, rule = site.snapshot.read(file), record.behaviour
    if data is None:
        site.report("unreadable", file, 1, f"cannot be read: {site.snapshot.unreadable[file]}")
        return None
    # A harness keeps its own state in JSON files that grow large, and JSON is quick to parse.
    is_own_json = rule.syntax == "json" and not paths.is_inside(file, site.snapshot.root)
    if not (is_own_json or may_parse(site, file, "settings")):
        return {}

    def parsed() -> dict[Any, Any] | MalformedError:
        if is_utf16(data):
            return MalformedError("it is saved as UTF-16 or has NUL bytes: save it as UTF-8")
        if rule.syntax in ("toml", "yaml") and not is_utf8(data):
            return MalformedError("it is not saved as UTF-8")
        if data.startswith(BOM) and rule.bom == "malformed":
            return MalformedError("it starts with a byte order mark")
        try:
            return parse(data.decode("utf-8-sig", "replace"), rule.syntax)
        except MalformedError as error:
            return error

    table = site.snapshot.derived((file, rule.syntax, rule.bom), parsed)
    if isinstance(table, OverLimitError):
        site.report("unreadable", file, table.line, f"its settings were not evaluated: {table}")
        return {}
    if isinstance(table, MalformedError):
        consequence = "will not start" if rule.malformed == "fatal" else "skips the file"
        message = f"cannot be parsed ({table}), so {site.release.harness.name} {consequence}"
        site.report("malformed-settings", file, table.line, message, record.id)
        return None
    return table


class MergedSettings:
    """All the settings files that the harness reads, weakest first."""

    def __init__(self, site: Site, files: list[SettingsFile]) -> None:
        self._site, self.files = site, files

    def setting(self, name: str) -> Iterator[tuple[SettingsFile, object]]:
        """Each file that sets a key, with its value, strongest first."""
        return ((file, value) for file in reversed(self.files) if (value := lookup(file.table, name)) is not None)

    def value(self, name: str | None) -> object:
        return next((value for _, value in self.setting(name)), None) if name else None

    def holds(self, condition: Condition) -> bool:
        files = (file for file, _ in self.setting(condition.name))
        strongest = next((file for file in files if file.in_home or not condition.user_only), None)
        return strongest is not None and holds(strongest.table, condition.name, condition.equals)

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
