"""Finds a harness's settings files."""

from collections.abc import Iterator, Sequence

from outlast.catalogue.kinds.settings import Layer, Settings
from outlast.catalogue.records import Applied
from outlast.predict.context.conditions import MEND_THE_PLUGIN, Conditions, SwitchedOff
from outlast.predict.context.plugins import BROKEN, Plugin
from outlast.predict.context.settings import SettingsFile, read_settings
from outlast.project import paths


def layer_files(
    conditions: Conditions, layer: Layer, plugins: Sequence[Plugin] = ()
) -> Iterator[tuple[str, str | None]]:
    """The files of one layer that exist, weakest first, each with its plugin's folder."""
    site = conditions.site
    owners: Sequence[Plugin | None] = (
        [each for each in plugins if each.off != BROKEN] if layer.folder == "plugins" else [None]
    )
    for plugin in owners:
        folders = [plugin.folder] if plugin else site.folders(layer.folder)
        patterns = conditions.patterns(layer.path, plugin.subject if plugin else {})
        for folder in folders:
            for pattern, named_in in patterns.items():
                for via in site.find(folder, pattern):
                    site.allow_quoting(via, named_in, plugin and plugin.named_in)
                    yield via, plugin.folder if plugin else None


def settings_files(
    conditions: Conditions, record: Applied[Settings], plugins: Sequence[Plugin] = ()
) -> list[SettingsFile]:
    """The files of one record, trusted or not, weakest first."""
    site, found = conditions.site, dict[str, SettingsFile]()
    for layer in record.behaviour.layers:
        for via, plugin in layer_files(conditions, layer, plugins):
            if via not in found:
                file = site.snapshot.file_at(via) or via
                table, fault = read_settings(site, record, file)
                found[via] = SettingsFile(file, via, record, layer.trust, layer.folder, table, fault, plugin)
    return list(found.values())


def every_settings_file(conditions: Conditions) -> list[SettingsFile]:
    """But for plugins', which set nothing for the harness as a whole."""
    return [file for record in conditions.all(Settings) for file in settings_files(conditions, record)]


def with_faulty_plugins_off(conditions: Conditions, plugins: Sequence[Plugin]) -> list[Plugin]:
    """`plugins`, with each switched off that has a settings file without which the harness drops it."""
    vital = (record for record in conditions.all(Settings) if record.behaviour.malformed == "drops-plugin")
    in_use = [plugin for plugin in plugins if plugin.off is None]
    faulty = {
        file.plugin: SwitchedOff(f"its plugin's {paths.name_of(file.via)} is not valid", False, MEND_THE_PLUGIN)
        for record in vital
        for file in settings_files(conditions, record, in_use)
        if file.table is None
    }
    return [plugin._replace(off=plugin.off or faulty.get(plugin.folder)) for plugin in plugins]
