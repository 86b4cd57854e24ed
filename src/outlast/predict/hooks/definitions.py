"""The hooks that a project, its user and their plugins define, and whether the harness will start each."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from attrs import evolve

from outlast.base.ranges import locate
from outlast.base.values import string, strings
from outlast.catalogue.kinds.hooks import HookOutput, Hooks
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.records import Applied
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.keys import type_fault
from outlast.predict.context.layers import layer_files, settings_files
from outlast.predict.context.limits import MAX_SETTING_ENTRIES, at_most
from outlast.predict.context.plugins import Plugin
from outlast.predict.context.settings import SettingsFile, as_meant
from outlast.predict.context.site import place_name
from outlast.predict.context.strays import stray_settings
from outlast.predict.discovery.candidates import Candidate
from outlast.predict.hooks.entries import Entry, entries_of
from outlast.predict.loads import Load
from outlast.project import paths

SCRIPT_ENDINGS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1")


class Hook(NamedTuple):
    """One hook. `load` is where the command is written, with a cause if it will not run.

    `meant_for` is the start folder that it was written for, if that is another.
    """

    event: str
    matcher: str
    command: str
    load: Load
    plugin: Plugin | None = None
    meant_for: str | None = None


def defined_hooks(context: HarnessContext, record: Applied[Hooks]) -> Iterator[Hook]:
    conditions, rule = context.conditions, context.conditions.varied(record).behaviour
    for layer in rule.scripts:
        for via, _ in layer_files(conditions, layer):
            load = context.whole(via, record.id).changed(part="hook")
            off = conditions.why_off(record, {"place": place_name(layer.folder)})
            command = context.snapshot.content(load.file).decode("utf-8", "replace")
            yield Hook(paths.stem_of(via), "", command, off.applied_to(load) if off else load)
    for settings in filter(None, (conditions.get(Settings, name) for name in rule.settings)):
        for file in settings_files(conditions, settings, context.plugins):
            if context.inherits or paths.is_inside(file.via, context.start):
                context.hook_files.append(file.file)
                yield from _hooks_in(context, record, file)


def stranded_hooks(context: HarnessContext, record: Applied[Hooks]) -> Iterator[Hook]:
    """The root's hooks, where the harness looks for them only in the start folder."""
    conditions, root = context.conditions, context.snapshot.root
    if context.start == root or not context.inherits:
        return
    for settings in filter(None, (conditions.get(Settings, name) for name in record.behaviour.settings)):
        read = {file.file for file in settings_files(conditions, settings)}
        layers = tuple(evolve(layer, folder="root") for layer in settings.behaviour.layers if layer.folder == "start")
        for file in settings_files(conditions, evolve(settings, behaviour=evolve(settings.behaviour, layers=layers))):
            reason = f"the hooks in {context.snapshot.display(file.via)} run only if the agent starts at the root"
            for hook in () if file.file in read else _hooks_in(context, record, file):
                yield hook._replace(load=hook.load.absent("out-of-reach", reason, "Start it there."), meant_for=root)


def stray_hooks(context: HarnessContext, record: Applied[Hooks], known: Iterable[Hook]) -> Iterator[Hook]:
    """Those in a file that only looks like the harness's settings, unless a file that it reads has them too."""
    commands = {hook.command for hook in known}
    for settings in filter(None, (context.conditions.get(Settings, name) for name in record.behaviour.settings)):
        for file in stray_settings(context, settings, holding=b"hooks") if context.inherits else ():
            reason = f"{context.release.harness.name} does not read hooks from {context.snapshot.display(file.via)}"
            for hook in (hook for hook in _hooks_in(context, record, file) if hook.command not in commands):
                commands.add(hook.command)
                load = hook.load.changed(records=(record.id,))
                yield hook._replace(load=load.absent("wrong-settings-file", reason, _move_to(context, record, file)))


def _move_to(context: HarnessContext, record: Applied[Hooks], stray: SettingsFile) -> str:
    layers = (
        layer
        for settings in filter(None, (context.conditions.get(Settings, name) for name in record.behaviour.settings))
        for layer in settings.behaviour.layers
        if place_name(layer.folder) == place_name(stray.place) and "{" not in layer.path
    )
    paths_read = list(dict.fromkeys(("~/" if layer.folder == "home" else "") + layer.path for layer in layers))
    return f"Move them to {' or '.join(paths_read[:2])}."


def front_matter_hooks(record: Applied[Hooks], candidates: Iterable[Candidate]) -> Iterator[Hook]:
    """The hooks that run while a skill or an agent is in use."""
    for each in candidates:
        if each.stands and each.found.record.id in record.behaviour.in_front_matter:
            load = each.load.changed(records=(record.id,), part="hook")
            for entry in islice(entries_of(dict(each.front_matter.values)), MAX_SETTING_ENTRIES):
                yield Hook(entry.event, "", string(entry.handler.get("command")), load, each.found.plugin)


def _hooks_in(context: HarnessContext, record: Applied[Hooks], file: SettingsFile) -> Iterator[Hook]:
    data, position = context.snapshot.content(file.file), 0
    plugin = next((each for each in context.plugins if each.folder == file.plugin), None)
    events = {event for each in context.release.all(HookOutput) for event in each.behaviour.events}
    entries = entries_of(as_meant(context, file), events)
    for entry in at_most(MAX_SETTING_ENTRIES, entries, context, file.file, "hooks"):
        command = next((entry.handler[key] for key in record.behaviour.command_keys if key in entry.handler), None)
        if not isinstance(command, str):
            context.quiet_hooks += _without_command(context, record, file, entry)
            continue
        # In UTF-16, the words cannot be found.
        written = locate(data, command, position) or locate(data, command) or (0, len(data))
        position, arguments = written[1], strings(entry.handler.get("args"))
        whole = shlex.join([command, *arguments]) if arguments else command
        name = f"{_approval_name(file, plugin)}:{_snake_case(entry.event)}:{entry.position[0]}:{entry.position[1]}"
        subject = {
            **(plugin.subject if plugin else {}),
            "name": name,
            "event": entry.event,
            "path": file.via,
            "hook": entry.handler,
            "entry": entry.group,
            "place": place_name(file.place),
        }
        load = Load(file.file, file.via, (record.id,), (written,), "hook", subject=subject)
        off = plugin.off if plugin else None
        refused = off.applied_to(load) if off else _refusal(context, record, file, entry, load)
        yield Hook(entry.event, string(entry.group.get("matcher")), whole, refused or load, plugin)


def _without_command(context: HarnessContext, record: Applied[Hooks], file: SettingsFile, entry: Entry) -> list[Load]:
    texts = (value for key, value in entry.handler.items() if isinstance(value, str) and key not in ("type", "matcher"))
    written = locate(context.snapshot.content(file.file), max(texts, key=len, default=""))
    reason = f"this hook has no `{record.behaviour.command_keys[0]}`, and no other kind of hook is modelled"
    return [Load(file.file, file.via, (record.id,), (written,), "hook").unknown("gap", reason)] if written else []


def _refusal(
    context: HarnessContext, record: Applied[Hooks], file: SettingsFile, entry: Entry, load: Load
) -> Load | None:
    rule, harness = context.conditions.varied(record, load.subject).behaviour, context.release.harness.name
    if file.table is None:
        fault = file.fault if context.may_quote(file.file) else "is not valid"
        return load.citing(file.record.id).absent(
            "cannot-run", f"{context.snapshot.display(file.via)} {fault}, so {harness} runs no hook in it"
        )
    if not context.trusts(file):
        return context.untrusted(load)
    if off := context.conditions.why_off(record, load.subject):
        return off.applied_to(load)
    own = entry.group | {"hooks": [entry.handler]} if isinstance(entry.group.get("hooks"), list) else entry.group
    if wrong := entry.fault or type_fault(own, rule.types):
        return load.absent("cannot-run", f"{harness} skips this {entry.event} entry, as {wrong}", _shape(rule))
    if rule.approved_by and not context.scenario.trusted:
        stored = context.conditions.values(rule.approved_by, load.subject)
        if _hash_of(entry, rule) not in (each.value for each in stored):
            return load.absent("unapproved", "the hook has not been approved as it now stands")
    return None


def _shape(rule: Hooks) -> str:
    handler = {"type": "command", rule.command_keys[0]: "..."}
    entry = {"hooks": [handler]} if "hooks!" in rule.types else handler
    return f"Write it as `{json.dumps({'hooks': {'EVENT': [entry]}})}`."


def _approval_name(file: SettingsFile, plugin: Plugin | None) -> str:
    if plugin is None:
        return file.via.replace("/", "\\") if paths.is_on_windows(file.via) else file.via
    return f"{plugin.subject['plugin']}@{plugin.subject['marketplace']}:{paths.relative(file.via, plugin.folder)}"


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()


def _hash_of(entry: Entry, rule: Hooks) -> str:
    import hashlib

    hashed = {key: value for key, value in entry.handler.items() if key in (rule.hashed_keys or entry.handler)}
    identity = {"event_name": _snake_case(entry.event), "hooks": [rule.hashed_defaults | hashed]}
    if isinstance(matcher := entry.group.get("matcher"), str):
        identity["matcher"] = matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    return "sha256:" + hashlib.sha256(canonical.encode("utf-8", "replace")).hexdigest()
