"""Files in a plugin that is not installed, and those that a plugin holds and the harness does not take from it."""

from collections.abc import Iterator

from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.plugins import Plugins
from outlast.formats.globs import fixed_folder
from outlast.predict.content.routes import all_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.layers import with_faulty_plugins_off
from outlast.predict.context.plugins import Plugin, as_if_installed
from outlast.predict.discovery.near_misses import near_misses_in
from outlast.predict.discovery.search import Sought
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.predict.passed_over.places import found_from, moving
from outlast.predict.passed_over.remedies import move
from outlast.predict.spans import verdict_of
from outlast.project import paths


def _searches(context: HarnessContext, plugin: Plugin | None) -> Iterator[Sought]:
    subject = {**(plugin.subject if plugin else {}), "place": "plugin", "path": None}
    for stated in context.release.all(Discovery):
        if "plugins" in stated.behaviour.folders:
            rule = context.conditions.varied(stated, {key: value for key, value in subject.items() if key != "path"})
            for template in rule.behaviour.patterns:
                for pattern in context.conditions.patterns(template, subject):
                    yield Sought(stated.id, "plugins", paths.join(".", pattern))


class PluginFiles:
    """The reasons for one harness's plugins."""

    def __init__(self, context: HarnessContext) -> None:
        self._context, self._usual = context, list(_searches(context, None))
        self._manifests = [name for each in context.release.all(Plugins) for name in each.behaviour.manifests]

    def _has_manifest(self, folder: str) -> bool:
        return any(self._context.snapshot.file_at(paths.join(folder, name)) for name in self._manifests)

    def not_taken(self, project_searches: list[Sought]) -> list[str]:
        """What the plugins in use hold in a folder, such as `rules`, that counts only in a project."""
        own = {each.pattern.partition("/")[0] for each in self._usual}
        inner = {each.pattern.partition("/")[2] for each in project_searches if each.pattern.startswith(".")}
        patterns = [each for each in inner if "/" in each and each.partition("/")[0] not in own]
        in_use = (plugin for plugin in self._context.plugins if plugin.off is None)
        return [
            via for plugin in in_use for each in sorted(patterns) for via in self._context.find(plugin.folder, each)
        ]

    def in_use(self, via: str) -> Obstacle | None:
        plugins = (each for each in self._context.plugins if paths.is_inside(via, each.folder))
        plugin = max(plugins, key=lambda each: len(each.folder), default=None)
        return plugin and self._not_a_part(self._context, plugin, via)

    def _not_a_part(self, context: HarnessContext, plugin: Plugin, via: str) -> Obstacle | None:
        searches = list(_searches(context, plugin))
        replaced = [each for each in self._usual if found_from(via, each.pattern) == plugin.folder]
        if replaced:
            reason = "its plugin's manifest names other paths, which replace this folder"
            return Obstacle("not-searched", reason, (replaced[0].record,), "Add it to the manifest.")
        for each in (each for each in self._usual if "/" in each.pattern):
            if (folder := found_from(via, each.pattern)) and paths.is_inside(folder, plugin.folder):
                name = fixed_folder(each.pattern)
                reason = f"a plugin's {name} must be at its top, not in {paths.relative(folder, plugin.folder)}/"
                remedy = move(context.snapshot, paths.child(folder, name), paths.child(plugin.folder, name))
                return Obstacle("not-searched", reason, (each.record,), remedy)
        for each in searches:
            if miss := near_misses_in(context.snapshot, plugin.folder, each.pattern, each.record).get(via):
                return moving(context, miss)
        if not searches or (plugin.folder == context.snapshot.root and "/" not in paths.relative(via, plugin.folder)):
            return None
        parts = ", ".join(dict.fromkeys(each.pattern for each in self._usual))
        reason = f"a plugin does not give such a file: from one, {context.release.harness.name} loads only {parts}"
        return Obstacle(
            "not-searched", reason, (plugin.record.id,), "Put the text in a skill, or print it from a hook."
        )

    def idle(self, via: str) -> Obstacle | None:
        """For a file that would load if the folder around it were a plugin in use, and that folder has a manifest."""
        for each in self._usual:
            folder = found_from(via, each.pattern) if fixed_folder(each.pattern) != each.pattern else None
            if folder and self._is_idle(folder):
                return Obstacle("not-triggered", self._waits(folder), (each.record,))
        return None

    def _is_idle(self, folder: str) -> bool:
        return self._has_manifest(folder) and all(plugin.folder != folder for plugin in self._context.plugins)

    def _waits(self, folder: str) -> str:
        shown = self._context.snapshot.display(folder)
        return f"would load if the plugin {'at the root' if shown == '.' else f'in {shown}'} were installed and enabled"

    def _in_marketplace(self, via: str) -> Obstacle | None:
        """A marketplace's entry can stand for a manifest, and name any folder."""
        context = self._context
        if all(found_from(via, each.pattern) is None for each in self._usual):
            return None
        for record in context.release.all(Plugins):
            names = {"/".join(pattern.split("/")[-2:]) for pattern in record.behaviour.marketplaces}
            for listing in (paths.join(context.snapshot.root, name) for name in sorted(names)):
                if context.snapshot.file_at(listing) and paths.is_inside(via, context.snapshot.root):
                    shown = context.snapshot.display(listing)
                    reason = f"it loads only if an entry in {shown} is valid, leads to it and is installed"
                    return Obstacle("gap", reason, (record.id,))
        return None

    def if_installed(self, via: str) -> Obstacle | None:
        """As `idle`, but by a whole prediction, which also finds what would stop the file even then."""
        context, display = self._context, self._context.snapshot.display
        folder = next(filter(self._has_manifest, reversed(paths.ancestors(paths.parent(via)))), None)
        if folder is None or not self._is_idle(folder):
            return None if folder else self._in_marketplace(via)
        other = HarnessContext(context.catalogue, context.snapshot, context.scenario)
        other.plugins = with_faulty_plugins_off(other.conditions, [as_if_installed(other.conditions, folder)])
        (plugin,), file = other.plugins, context.snapshot.file_at(via)
        loads = [load for load in all_loads(other) if load.file == file and load.ranges]
        loads = loads or [other.explained[each] for each in other.explained if each == file]
        context.problems.update(each for each in other.problems if paths.is_inside(each.file, folder))
        if not loads:
            return self._not_a_part(other, plugin, via)
        if all(verdict_of(load) == "ignored" for load in loads):
            load = loads[0] if other.may_quote(loads[0].file) else loads[0].discreet()
            return Obstacle(
                load.cause or "not-searched",
                f"even with its plugin installed, {load.reason}",
                load.records,
                load.remedy,
            )
        for installed in context.plugins:
            if installed.subject["plugin"] == plugin.subject["plugin"]:
                reason = f"its plugin is loaded from the installed copy in {display(installed.folder)}, not from here"
                return Obstacle("not-searched", reason, (installed.record.id,), "Update or install the plugin again.")
        return Obstacle("not-triggered", self._waits(folder), loads[0].records[:1])
