"""Finds the plugins and extensions that are installed, and says which are switched off."""

import fnmatch
from collections.abc import Iterator
from typing import Any, NamedTuple

from outlast.base.values import string, table, tables
from outlast.catalogue.kinds.plugins import Plugins
from outlast.catalogue.records import Applied
from outlast.formats.globs import has_wildcard
from outlast.formats.syntax import MalformedError
from outlast.predict.context.conditions import MEND_THE_PLUGIN, Conditions, SwitchedOff
from outlast.predict.context.limits import MAX_PLUGINS, at_most
from outlast.predict.context.settings import parsed_file, side_file
from outlast.predict.context.sources import Subject
from outlast.project import paths

BROKEN = SwitchedOff("its plugin's manifest cannot be parsed", opt_in=False, remedy=MEND_THE_PLUGIN)
_NOT_INSTALLED = SwitchedOff("its plugin were installed for this project", opt_in=True)


class Plugin(NamedTuple):
    """One plugin. `named_in` is a file that chose its folder, if one did."""

    record: Applied[Plugins]
    folder: str
    subject: Subject
    named_in: str | None
    off: SwitchedOff | None

    def full_name(self, name: str) -> str:
        """What one of its skills or agents is called."""
        return self.record.behaviour.names.replace("{plugin}", self.subject["plugin"]).replace("{name}", name)


class _Folder(NamedTuple):
    path: str
    named_in: str | None


def find_plugins(conditions: Conditions) -> list[Plugin]:
    found: dict[str, Plugin] = {}
    for record in conditions.site.release.all(Plugins):
        listed_in = conditions.varied(record).behaviour.listed_in
        for plugin in _listed(conditions, record, listed_in) if listed_in else _unlisted(conditions, record):
            found.setdefault(f"{plugin.subject['plugin']} {plugin.folder}", plugin)
    return list(found.values())


def as_if_installed(conditions: Conditions, folder: str) -> Plugin:
    """The plugin in a folder that the harness does not know of. Only a fault of its own switches it off."""
    record = min(conditions.site.release.all(Plugins), key=lambda each: each.behaviour.listed_in is not None)
    plugin = _plugin(conditions, record, _Folder(folder, folder), {}, {})
    return plugin._replace(off=None) if plugin.off and plugin.off.opt_in else plugin


def stays_inside(path: str) -> bool:
    """Whether a path from a manifest stays in the folder that it starts from."""
    return not (paths.is_absolute(path) or path.startswith("~") or ".." in path.split("/"))


def _unlisted(conditions: Conditions, record: Applied[Plugins]) -> Iterator[Plugin]:
    rule = conditions.varied(record).behaviour
    for root in rule.roots:
        yield from (_plugin(conditions, record, folder, {}, {}) for folder in _folders(conditions, rule, root, {}))


def _listed(conditions: Conditions, record: Applied[Plugins], setting: str) -> Iterator[Plugin]:
    names = {
        str(name): None
        for file, value in reversed(list(conditions.settings.setting(setting)))
        for name in at_most(MAX_PLUGINS, table(value), conditions.site, file.file, "plugins")
    }
    # A name becomes part of a path.
    for name in (name for name in names if not {"/", "\\"} & set(name) and ".." not in name):
        plugin, _, marketplace = name.partition("@")
        subject = {"plugin": plugin, "marketplace": marketplace}
        rule = conditions.varied(record, subject).behaviour
        entry, in_marketplace = _marketplace_entry(conditions, rule, subject)
        installed = next(filter(None, (_folders(conditions, rule, root, subject) for root in rule.roots)), [])
        if folder := installed[-1] if installed else in_marketplace:
            found = _plugin(conditions, record, folder, subject, entry)
            yield found if installed or not rule.roots else found._replace(off=_NOT_INSTALLED)


def _folders(conditions: Conditions, rule: Plugins, root: str, subject: Subject) -> list[_Folder]:
    site, folders = conditions.site, list[_Folder]()
    for pattern, named_in in conditions.places(root, subject).items():
        if has_wildcard(pattern):
            found = {
                via.removesuffix(f"/{name}")
                for name in rule.manifests
                for via in site.find_anywhere(f"{pattern}/{name}")
            }
        else:
            found = set(filter(site.snapshot.is_folder, (paths.join(*each) for each in site.anywhere(pattern))))
        folders += (_Folder(path, named_in) for path in sorted(found))
    return folders


def _marketplace_entry(
    conditions: Conditions, rule: Plugins, subject: Subject
) -> tuple[dict[str, Any], _Folder | None]:
    site = conditions.site
    for template in rule.marketplaces:
        for pattern, named_in in conditions.places(template, subject).items():
            for via in site.find_anywhere(pattern)[-1:]:
                file = site.snapshot.file_at(via) or via
                site.note_users_file(via, named_in)
                for entry in tables(side_file(site, file, via).get("plugins")):
                    if entry.get("name") == subject["plugin"]:
                        # The file lies in a dot folder of the marketplace.
                        top = via[: via.rindex("/.")] if "/." in via else paths.parent(via)
                        source = string(entry.get("source"))
                        return entry, _Folder(paths.join(top, source), file) if source and stays_inside(
                            source
                        ) else None
    return {}, None


def _plugin(
    conditions: Conditions, record: Applied[Plugins], folder: _Folder, known: Subject, entry: dict[str, Any]
) -> Plugin:
    site, rule = conditions.site, record.behaviour
    via = next(filter(site.snapshot.file_at, (paths.join(folder.path, name) for name in rule.manifests)), None)
    file = site.snapshot.file_at(via) if via else None
    own = parsed_file(site, file, "json") if file else {}
    manifest, broken = entry | table(own), None
    if file and isinstance(own, MalformedError):
        site.report(
            "malformed-settings", file, own.line, f"cannot be parsed ({own}), so the plugin does not load", record.id
        )
        broken = BROKEN
    if via:
        site.note_users_file(via, folder.named_in)
    name = string(manifest.get("name")) or paths.name_of(folder.path)
    subject = {"plugin": name, "marketplace": "", **known, "manifest": manifest, "path": file or folder.named_in}
    off = broken or conditions.why_off(record, subject) or _off_here(conditions, rule, subject)
    return Plugin(conditions.varied(record, subject), folder.path, subject, folder.named_in, off)


def _off_here(conditions: Conditions, rule: Plugins, subject: Subject) -> SwitchedOff | None:
    start = paths.child(conditions.site.start, "")
    globs = [each.value for each in conditions.texts(rule.folder_rules, subject)] if rule.folder_rules else []
    deciding = [glob for glob in globs if fnmatch.fnmatchcase(start, glob.removeprefix("!"))][-1:]
    is_off = any(glob.startswith("!") for glob in deciding)
    return SwitchedOff(f"{subject['plugin']} is disabled for this folder", opt_in=False) if is_off else None
