"""Files that look like a harness's settings, and that it does not read."""

import re

from outlast.catalogue.kinds.settings import Layer, Settings
from outlast.catalogue.records import Applied
from outlast.formats.globs import has_wildcard
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.layers import settings_files
from outlast.predict.context.limits import MAX_PARSED_BYTES
from outlast.predict.context.plugins import Plugin
from outlast.predict.context.settings import SettingsFile, parsed_file, syntax_of
from outlast.predict.context.site import PLACE_NAMES, place_name
from outlast.project import paths

_SETTINGS_NAME = re.compile(r"\.?(.+?)s?(?:\.local)?\.(?:jsonc?|toml|ya?ml)")
_USUAL_STEMS = ("setting", "hook")


def stray_settings(context: HarnessContext, record: Applied[Settings], *, holding: bytes = b"") -> list[SettingsFile]:
    """Those under a similar name or in a folder nearby, `holding` some text. Each `fault` is what is read instead."""
    snapshot, harness = context.snapshot, context.release.harness
    records = context.conditions.all(Settings)
    read = {file.file for each in records for file in settings_files(context.conditions, each, context.plugins)}
    tools = {sign.removeprefix("~/").partition("/")[0] for sign in (*harness.configured_by, *harness.own_folders)}
    strays: dict[str, SettingsFile] = {}
    for layer in record.behaviour.layers:
        is_own = layer.folder == "plugins" or "/" not in layer.path or layer.path.partition("/")[0] in tools
        if "{" in layer.path or not is_own:
            continue
        for via in _look_alikes(context, layer):
            file = snapshot.file_at(via)
            if file and file not in read and via not in strays and holding in snapshot.content(file):
                # Its size is no problem of the harness's, so nothing is reported.
                is_small = len(snapshot.content(file)) <= MAX_PARSED_BYTES
                table = parsed_file(context, file, syntax_of(via) or "jsonc") if is_small else {}
                values = table if isinstance(table, dict) else None
                strays[via] = SettingsFile(file, via, record, "any", layer.folder, values, _instead(context, layer))
    return list(strays.values())


def _instead(context: HarnessContext, layer: Layer) -> str:
    located = context.in_home(layer.path) if layer.folder == "home" else None
    return context.snapshot.display(paths.join(*located)) if located else f"{layer.path} {PLACE_NAMES[layer.folder]}"


def _look_alikes(context: HarnessContext, layer: Layer) -> list[str]:
    snapshot, (tool, _, inner) = context.snapshot, layer.path.partition("/")
    if layer.folder == "plugins":
        return [via for plugin in context.plugins for via in _beside_manifest(context, plugin)]
    if place_name(layer.folder) == "project":
        rights = [paths.join(folder, layer.path) for folder in context.folders("chain")]
    elif layer.folder == "home" and snapshot.home and (moved := context.in_home(layer.path)):
        rights = list(dict.fromkeys((paths.join(snapshot.home, layer.path), paths.join(*moved))))
    else:
        return []
    found = []
    for right in rights:
        folder, name = paths.parent(right), paths.name_of(right)
        if has_wildcard(name):
            found += _named(context, paths.parent(folder), _USUAL_STEMS[1:])
        elif inner:
            found += _named(context, folder, (_stem(name), *_USUAL_STEMS))
            found += _named(context, paths.child(folder, "hooks"), _USUAL_STEMS)
            found += _named(context, paths.parent(folder), (tool.removeprefix("."),))
        else:
            found += _named(context, folder, (_stem(name),))
    return found


def _beside_manifest(context: HarnessContext, plugin: Plugin) -> list[str]:
    """Only for a plugin that has no hooks in the right place: the others are often meant for other harnesses."""
    own = (file for file in context.hook_files if paths.is_inside(file, plugin.folder))
    if plugin.off or any(b'"hooks"' in context.snapshot.content(file) for file in own):
        return []
    folders = {paths.parent(paths.join(plugin.folder, name)) for name in plugin.record.behaviour.manifests[:1]}
    folders |= {plugin.folder, *(paths.child(each, "hooks") for each in (plugin.folder, *folders))}
    return [via for folder in sorted(folders) for via in _named(context, folder, _USUAL_STEMS[1:])]


def _stem(name: str) -> str | None:
    return found[1] if (found := _SETTINGS_NAME.fullmatch(name.lower())) else None


def _named(context: HarnessContext, folder: str, stems: tuple[str | None, ...]) -> list[str]:
    snapshot = context.snapshot
    names = snapshot.listing(snapshot.resolve(folder) or folder).others if snapshot.is_folder(folder) else ()
    return [paths.child(folder, name) for name in sorted(names) if (stem := _stem(name)) and stem in stems]
