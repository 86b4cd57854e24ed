"""What a later release of the harness would load, and this one does not look for."""

from attrs import evolve

from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.versions import version_key
from outlast.predict.content.routes import all_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load


def only_in_later_releases(context: HarnessContext) -> list[Load]:
    """The text of each route that the usual release has, and that this one is known to lack."""
    release, usual = context.release, context.catalogue.release(context.release.id)
    if not release.is_older:
        return []
    routes = (record for record in release.records if record.kind in (Discovery.kind, Hooks.kind))
    since = {
        record.id: eras[0].since
        for record in routes
        if record.era_at(release.version).behaviour is None
        if (
            eras := [
                era for era in record.eras if era.behaviour and version_key(era.since) > version_key(release.version)
            ]
        )
    }
    if not since:
        return []
    later = HarnessContext(context.catalogue, context.snapshot, evolve(context.scenario, harness=usual.id))
    loads = [
        load for load in (*all_loads(later), *later.explained.values()) if load.records and load.records[0] in since
    ]
    context.found_by_harness |= later.found_by_harness & {load.file for load in loads}

    def lacking(load: Load) -> Load:
        what = "run hooks" if load.part == "hook" else "look for such a file"
        is_open = context.catalogue.records[load.records[0]].may_have_begun(release.version)
        verb = "may not" if is_open else "does not"
        reason = f"this release {verb} {what}: the first that is known to is {since[load.records[0]]}"
        whole = load if load.part == "hook" else context.whole(load.file)
        return whole.changed(records=load.records[:1]).absent("not-searched", reason, f"Upgrade {usual.harness.name}.")

    return list(dict.fromkeys(map(lacking, loads)))
