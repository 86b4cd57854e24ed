"""The hooks that a project and its user define, and whether the harness will run each."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import evolve

from outlast.base.ranges import locate
from outlast.base.values import lookup
from outlast.catalogue.kinds.hooks import Approval, Hooks
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_SETTING_ENTRIES, at_most
from outlast.predict.context.settings import SettingsFile, settings_files
from outlast.predict.loads import Load
from outlast.project import paths


class Hook(NamedTuple):
    """One hook. `load` is where the command is written, with a cause if it will not run."""

    event: str
    matcher: str
    command: str
    load: Load


class _Entry(NamedTuple):
    event: str
    position: tuple[int, int]
    matcher: str | None
    handler: dict[Any, Any]


def defined_hooks(context: HarnessContext, record: Applied[Hooks]) -> Iterator[Hook]:
    for layer in record.behaviour.scripts:
        for via in context.layer_files(layer):
            load = evolve(context.whole(via, record.id), part="hook")
            command = context.snapshot.content(load.file).decode("utf-8", "replace")
            yield Hook(paths.stem_of(via), "", command, load)
    for settings in filter(None, (context.release.get(Settings, name) for name in record.behaviour.settings)):
        for file in settings_files(context, settings):
            yield from _hooks_in(context, record, file)


def _tables(value: object) -> list[tuple[int, dict[Any, Any]]]:
    return [(i, item) for i, item in enumerate(value) if isinstance(item, dict)] if isinstance(value, list) else []


def _entries(events: object) -> Iterator[_Entry]:
    """An event lists handlers, or groups of handlers under a matcher."""
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group_index, group in _tables(groups):
            matcher = group.get("matcher")
            for index, handler in _tables(group.get("hooks", [group])):
                yield _Entry(str(event), (group_index, index), matcher if isinstance(matcher, str) else None, handler)


def _hooks_in(context: HarnessContext, record: Applied[Hooks], file: SettingsFile) -> Iterator[Hook]:
    data, rule, position = context.snapshot.content(file.file), record.behaviour, 0
    for entry in at_most(MAX_SETTING_ENTRIES, _entries(lookup(file.table, "hooks")), context, file.file, "hooks"):
        command = next((entry.handler[key] for key in rule.command_keys if key in entry.handler), None)
        if not isinstance(command, str) or not (written := locate(data, command, position) or locate(data, command)):
            continue
        position = written[1]
        load = Load(file.file, file.via, (record.id,), (written,), "hook")
        if not context.trusts(file):
            load = context.untrusted(load)
        elif rule.approval and not context.scenario.trusted and not _is_approved(context, rule.approval, file, entry):
            load = load.absent("unapproved", "the hook has not been approved as it now stands")
        yield Hook(entry.event, entry.matcher or "", command, load)


def _is_approved(context: HarnessContext, approval: Approval, file: SettingsFile, entry: _Entry) -> bool:
    import hashlib

    event = re.sub(r"(?<!^)(?=[A-Z])", "_", entry.event).lower()
    identity = {"event_name": event, "hooks": [approval.defaults | entry.handler]}
    if entry.matcher is not None:
        identity["matcher"] = entry.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    wanted = "sha256:" + hashlib.sha256(canonical.encode("utf-8", "replace")).hexdigest()
    name = f"{file.via}:{event}:{entry.position[0]}:{entry.position[1]}"
    tables = (
        table for file, table in context.settings.setting(approval.table) if file.in_home and isinstance(table, dict)
    )
    states = (table.get(name) for table in tables)
    return any(lookup(state, approval.field) == wanted and lookup(state, "enabled") is not False for state in states)
