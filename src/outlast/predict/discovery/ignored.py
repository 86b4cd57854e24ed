"""Says why a harness passes over a file that none of its routes reaches."""

from outlast.catalogue.kinds.discovery import Discovery, Exclusion
from outlast.catalogue.kinds.plugins import Plugins
from outlast.formats.globs import ANY_FOLDERS, Glob
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.site import PLACE_NAMES, place_name
from outlast.predict.discovery.known_files import matching_anywhere
from outlast.predict.discovery.near_misses import near_misses
from outlast.predict.loads import Load
from outlast.predict.results import Cause
from outlast.project import paths

_Explanation = tuple[Cause, str, tuple[str, ...]]


def passed_over(context: HarnessContext, vias: list[str]) -> list[Load]:
    explanations = _explanations(context, vias) if vias else {}
    general = [record for record in context.release.all(Exclusion) if not record.behaviour.patterns]
    otherwise: _Explanation = (
        "not-searched",
        general[0].behaviour.reason if general else "no record says that it looks for this file",
        tuple(record.id for record in general),
    )
    # Of a file's several paths, one that nearly works gives the best reason.
    nearly = {context.snapshot.file_at(via): via for via, (cause, *_) in explanations.items() if cause == "misnamed"}
    for file in context.settings.files:
        explanations[file.via] = ("not-searched", "it holds settings, which are read but not sent", (file.record.id,))
    searches = (record for record in context.release.all(Discovery) if "plugins" in record.behaviour.folders)
    patterns = {Glob(tuple(each.split("/"))): record.id for record in searches for each in record.behaviour.patterns}
    loads = []
    for via in (nearly.get(context.snapshot.file_at(via), via) for via in vias):
        cause, reason, records = explanations.get(via) or _in_idle_plugin(context, patterns, via) or otherwise
        load = context.whole(via, *records)
        loads.append(context.explained.get(load.file) or load.absent(cause, reason))
    return loads


def _in_idle_plugin(context: HarnessContext, patterns: dict[Glob, str], via: str) -> _Explanation | None:
    """For a file that would load if the folder around it were a plugin in use, and that folder has a manifest."""
    snapshot, in_use = context.snapshot, {plugin.folder for plugin in context.plugins}
    for pattern, record in patterns.items():
        folder, found, rest = via.rpartition(f"/{pattern.parts[0]}/")
        if found and folder not in in_use and pattern.matches([pattern.parts[0], *rest.split("/")]):
            manifests = (name for each in context.release.all(Plugins) for name in each.behaviour.manifests)
            if any(snapshot.file_at(paths.join(folder, name)) for name in manifests):
                return (
                    "not-triggered",
                    f"would load if the plugin in {snapshot.display(folder)} were installed and enabled",
                    (record,),
                )
    return None


def _explanations(context: HarnessContext, vias: list[str]) -> dict[str, _Explanation]:
    explanations: dict[str, _Explanation] = {}
    for exclusion in context.release.all(Exclusion):
        cause: Cause = "misnamed" if exclusion.behaviour.suffix else "not-searched"
        for pattern in exclusion.behaviour.patterns:
            explanation = (cause, exclusion.behaviour.reason, (exclusion.id,))
            explanations |= dict.fromkeys(matching_anywhere(context.snapshot, pattern), explanation)
    outside = [via for via in vias if not paths.is_inside(via, context.snapshot.root)]
    searched: dict[str, tuple[dict[str, None], dict[str, None]]] = {}
    for record in context.release.all(Discovery):
        rule = record.behaviour
        own_places = dict.fromkeys(PLACE_NAMES[place] for place in rule.folders if place_name(place) == "project")
        for pattern in rule.patterns if rule.searches_project else ():
            anywhere = Glob((ANY_FOLDERS, *pattern.split("/")))
            named_alike = (via for via in outside if anywhere.matches(via.split("/")))
            for via in (*matching_anywhere(context.snapshot, pattern), *named_alike):
                if "/" not in pattern and not rule.ignore_case and paths.name_of(via) != pattern:
                    # In a tool's folder, it is a command or a rule that happens to have this name.
                    if "/." not in paths.parent(via).removeprefix(context.snapshot.root):
                        explanations[via] = ("misnamed", f"the name must be spelt {pattern}", (record.id,))
                    continue
                places, records = searched.setdefault(via, ({}, {}))
                places |= own_places
                records[record.id] = None
    for via, (places, records) in searched.items():
        explanations[via] = ("out-of-reach", f"such a file loads only {' or '.join(places)}", tuple(records))
    for via, miss in near_misses(context.release, context.snapshot).items():
        if explanations.get(via, ("out-of-reach",))[0] == "out-of-reach":
            explanations[via] = ("misnamed", miss.reason, (miss.record,))
    return explanations
