"""The hooks that a project and its user define, and whether the harness will run each."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from outlast.base.ranges import locate
from outlast.catalogue.kinds.hooks import Approval, Hooks
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.records import Applied
from outlast.formats.syntax import lookup
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_SETTING_ENTRIES, at_most
from outlast.predict.context.settings import SettingsFile, settings_files
from outlast.predict.loads import Load
from outlast.project import paths


class Hook(NamedTuple):
    """`load` is where the command is written, with a cause if it will not run."""

    event: str
    matcher: str
    command: str
    load: Load


class _Entry(NamedTuple):
    event: str
    position: tuple[int, int]
    matcher: str | None
    handler: dict[Any, Any]


def defined_hooks(session: HarnessContext, record: Applied[Hooks]) -> Iterator[Hook]:
    for layer in record.behaviour.scripts:
        for via in session.layer_files(layer):
            load = session.whole(via, record.id)._replace(part="hook")
            command = session.snapshot.content(load.file).decode("utf-8", "replace")
            yield Hook(paths.stem_of(via), "", command, load)
    for settings in filter(None, (session.release.get(Settings, name) for name in record.behaviour.settings)):
        for file in settings_files(session, settings, lambda _: True):
            yield from _hooks_in(session, record, file)


def _tables(value: object) -> list[tuple[int, dict[Any, Any]]]:
    return [(i, item) for i, item in enumerate(value) if isinstance(item, dict)] if isinstance(value, list) else []


def _entries(events: object) -> Iterator[_Entry]:
    """An event lists handlers, or groups of handlers under a matcher."""
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group_index, group in _tables(groups):
            matcher = group.get("matcher")
            for index, handler in _tables(group.get("hooks", [group])):
                yield _Entry(str(event), (group_index, index), matcher if isinstance(matcher, str) else None, handler)


def _hooks_in(session: HarnessContext, record: Applied[Hooks], file: SettingsFile) -> Iterator[Hook]:
    data, rule, position = session.snapshot.content(file.file), record.behaviour, 0
    for entry in at_most(MAX_SETTING_ENTRIES, _entries(lookup(file.table, "hooks")), session, file.file, "hooks"):
        command = next((entry.handler[key] for key in rule.command_keys if key in entry.handler), None)
        if not isinstance(command, str) or not (written := locate(data, command, position) or locate(data, command)):
            continue
        position = written[1]
        load = Load(file.file, file.via, (record.id,), (written,), "hook")
        if not session.trusts(file):
            load = session.untrusted(load)
        elif rule.approval and not session.scenario.trusted and not _is_approved(session, rule.approval, file, entry):
            load = load.absent("unapproved", "the hook has not been approved as it now stands")
        yield Hook(entry.event, entry.matcher or "", command, load)


def _is_approved(session: HarnessContext, approval: Approval, file: SettingsFile, entry: _Entry) -> bool:
    import hashlib

    event = re.sub(r"(?<!^)(?=[A-Z])", "_", entry.event).lower()
    identity = {"event_name": event, "hooks": [approval.defaults | entry.handler]}
    if entry.matcher is not None:
        identity["matcher"] = entry.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    wanted = "sha256:" + hashlib.sha256(canonical.encode("utf-8", "replace")).hexdigest()
    name = f"{file.via}:{event}:{entry.position[0]}:{entry.position[1]}"
    tables = (table for _, table in session.settings.setting(approval.table) if isinstance(table, dict))
    return any(lookup(table.get(name), approval.field) == wanted for table in tables)
