"""Settings files, and the files that a setting names to no effect."""

import re
from collections.abc import Iterator
from itertools import islice

from outlast.catalogue.kinds.discovery import ConfiguredPatterns, Discovery
from outlast.catalogue.kinds.settings import Settings
from outlast.catalogue.records import Applied
from outlast.formats.globs import MAX_GLOB_LENGTH, Glob, rooted_glob
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.layers import settings_files
from outlast.predict.context.limits import MAX_SETTING_ENTRIES
from outlast.predict.context.settings import SettingsFile, as_meant
from outlast.predict.context.site import place_name
from outlast.predict.context.spelling import resembles
from outlast.predict.context.strays import stray_settings
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.predict.passed_over.places import found_from, where

_DEEPEST_KEY = 4
_MOST_IDLE_ENTRIES = 50
_PATH_START = re.compile(r"(?>(?:\.{0,2}/|~/|\$\{?\w+\}?/)*)")


def as_settings(context: HarnessContext, via: str) -> Obstacle | None:
    """For a file that is, or looks like, one of the harness's settings files."""
    records = context.conditions.all(Settings)
    for record in records:
        for file in settings_files(context.conditions, record, context.plugins):
            if file.via == via and context.trusts(file):
                fault = "holds settings, which are read but not sent" if file.table is not None else "is not valid"
                return Obstacle("not-searched", f"it {fault}", (record.id,))
            if file.via == via:
                return _untrusted(context, "it is not read")
    strays = [file for record in records for file in stray_settings(context, record) if file.via == via]
    for record in records if all(file.place != "home" for file in strays) else ():
        layers = (each for each in record.behaviour.layers if place_name(each.folder) == "project")
        if places := [each.folder for each in layers if found_from(via, each.path) is not None]:
            return Obstacle("out-of-reach", f"such settings are read only {where(places)}", (record.id,))
    if not strays:
        return None
    reason = f"it is not read: the settings are in {strays[0].fault}"
    return Obstacle("not-searched", reason, (strays[0].record.id,), "Move them there.")


def _untrusted(context: HarnessContext, clause: str) -> Obstacle:
    records = (context.trust_record.id,) if context.trust_record else ()
    return Obstacle("untrusted", f"{clause}, as {context.lack_of_trust}", records)


def idle_entries(context: HarnessContext) -> list[tuple[Glob, Obstacle]]:
    """Each entry that was meant to add files and does not, with a glob for the files that it may have meant."""
    listing = {
        record.behaviour.configured.name: (record, record.behaviour.configured)
        for record in reversed(context.conditions.all(Discovery))
        if record.behaviour.configured and record.behaviour.searches_project
    }
    strays = (
        [file for record in context.conditions.all(Settings) for file in stray_settings(context, record)]
        if listing
        else []
    )
    idle = (
        (entry, obstacle)
        for file in (*reversed(context.settings.files), *context.untrusted_settings, *strays)
        for key, entry in islice(_strings(as_meant(context, file), ()), MAX_SETTING_ENTRIES)
        for name, (record, setting) in listing.items()
        if len(entry) < MAX_GLOB_LENGTH and (key == name or (key not in listing and _is_meant_as(key, name)))
        if (obstacle := _why_idle(context, record, setting, file, key, entry, is_stray=file in strays))
    )
    return [(glob, obstacle) for entry, obstacle in islice(idle, _MOST_IDLE_ENTRIES) for glob in _meant_by(entry)]


def _strings(node: object, key: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(node, dict) and len(key) < _DEEPEST_KEY:
        for name, value in node.items():
            yield from _strings(value, (*key, str(name)))
    elif key:
        yield from (
            (".".join(key), each) for each in (node if isinstance(node, list) else [node]) if isinstance(each, str)
        )


def _is_meant_as(key: str, name: str) -> bool:
    last, wanted = key.rpartition(".")[2], name.rpartition(".")[2]
    return resembles(last, wanted) or resembles(key, name) or last.startswith((f"{wanted}-", f"{wanted}_"))


def _meant_by(entry: str) -> list[Glob]:
    """Wherever they are. People also part several names with commas, and a path with backslashes."""
    tails = (_PATH_START.sub("", each.strip(), 1).rstrip("/") for each in entry.replace("\\", "/").split(",", 9))
    return [rooted_glob(f"**/{tail}{beneath}") for tail in tails if tail.strip("*") for beneath in ("", "/**")]


def _why_idle(
    context: HarnessContext,
    record: Applied[Discovery],
    setting: ConfiguredPatterns,
    file: SettingsFile,
    key: str,
    entry: str,
    *,
    is_stray: bool,
) -> Obstacle | None:
    shown, name, effective = context.snapshot.display(file.via), setting.name, context.settings.strings(setting.name)
    lists = f"`{name}` in {shown} names it"

    def obstacle(reason: str, remedy: str) -> Obstacle:
        return Obstacle("not-searched", reason, (record.id,), remedy)

    if is_stray:
        return obstacle(f"{shown} names it, but that file is not read", f"Move those settings to {file.fault}.")
    if key != name:
        remedy = f"Move `{name}` to the top level." if key.endswith(f".{name}") else f"The key must be spelt `{name}`."
        written = f"`{key}`" if context.may_quote(file.file) else "a similar key"
        return obstacle(f"{shown} names it under {written}, which loads nothing", remedy)
    if not context.trusts(file):
        return _untrusted(context, f"{lists}, but that file is not read")
    if file.table is None:
        return obstacle(f"{lists}, but that file is not valid", f"Fix {shown}.")
    if entry not in effective:
        stronger = context.snapshot.display(next(context.settings.setting(name))[0].via)
        return obstacle(f"{lists}, but the one in {stronger} replaces that list", f"Add it to the list in {stronger}.")
    if setting.dialect == "bare-name" and "/" in entry:
        reason = f"{lists}, but an entry with a slash is skipped"
        if record.behaviour.pick == "first":
            reason += f", and any entry counts only in a folder without {' or '.join(record.behaviour.patterns)}"
        return obstacle(reason, "Put the text in a file that loads.")
    if "," in entry and "{" not in entry:
        return obstacle(f"{lists}, but in one string with others", "Write a list.")
    is_unmatched = any(each.target == entry and each.file == file.file for each in context.problems)
    if is_unmatched or (setting.holds_names and "/" in entry):
        folders = "beside that file" if setting.dialect == "beside" else where(record.behaviour.folders)
        remedy = "Write the path from there, or in full."
        return obstacle(f"{lists}, but that path is looked for {folders}, where it names no file", remedy)
    return None
