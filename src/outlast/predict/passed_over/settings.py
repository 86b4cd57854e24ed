"""Settings files, and the files that a setting names to no effect."""

import re
from collections.abc import Iterator
from itertools import islice

from outlast.base.values import string, strings
from outlast.catalogue.kinds.discovery import ConfiguredPatterns, Discovery
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.kinds.settings import Settings, SettingText
from outlast.catalogue.records import Applied
from outlast.formats.globs import MAX_GLOB_LENGTH, Glob, has_wildcard, rooted_glob
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.layers import settings_files
from outlast.predict.context.limits import MAX_SETTING_ENTRIES
from outlast.predict.context.misplaced_keys import how_to_write, leaves
from outlast.predict.context.settings import SettingsFile, as_meant
from outlast.predict.context.site import place_name
from outlast.predict.context.spelling import resembles
from outlast.predict.context.strays import stray_settings
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.predict.passed_over.places import found_from, where
from outlast.project import paths

_MOST_IDLE_ENTRIES = 50
_PATH_START = re.compile(r"(?>(?:\.{0,2}/|~/|\$\{?\w+\}?/)*)")


def as_settings(context: HarnessContext, via: str) -> Obstacle | None:
    """For a file that is, or looks like, one of the harness's settings files."""
    records = context.conditions.all(Settings)
    for record in records:
        for file in settings_files(context.conditions, record, context.plugins):
            if file.via == via and context.trusts(file):
                sent = " and ".join(f"`{each.behaviour.name}`" for each in context.conditions.all(SettingText))
                fault = "holds settings, which are read but not sent" + (sent and f", except in some cases {sent}")
                if file.table and "hooks" in file.table and not context.release.all(Hooks):
                    return Obstacle("gap", "it has `hooks`, which no record describes", (record.id,))
                return Obstacle(
                    "not-searched", "it is not valid" if file.table is None else f"it {fault}", (record.id,)
                )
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
    return Obstacle("not-searched", reason, (strays[0].record.id,), "Add them to the settings there.")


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
        for key, entry in _strings(context, file)
        for name, (record, setting) in listing.items()
        if (dotted := ".".join(key)) == name or (dotted not in listing and _is_meant_as(dotted, name))
        if (obstacle := _why_idle(context, record, setting, file, key, entry, is_stray=file in strays))
    )
    return [(glob, obstacle) for entry, obstacle in islice(idle, _MOST_IDLE_ENTRIES) for glob in _meant_by(entry)]


def _strings(context: HarnessContext, file: SettingsFile) -> Iterator[tuple[tuple[str, ...], str]]:
    found = (
        (key, each) for key, value in leaves(as_meant(context, file)) for each in strings(value) or [string(value)]
    )
    return islice(((key, each) for key, each in found if 0 < len(each) < MAX_GLOB_LENGTH), MAX_SETTING_ENTRIES)


def named_by_other_key(context: HarnessContext, via: str) -> Obstacle | None:
    """For a file that the settings name where the catalogue knows of nothing that would load it."""
    name = paths.name_of(via)
    for file in filter(lambda file: context.may_quote(file.file), reversed(context.settings.files)):
        for key, entry in _strings(context, file):
            if name in re.split(r"[/:{} ]", entry) and "(" not in entry and key[0] != "hooks":
                names = f"{context.snapshot.display(file.via)} names it under `{'.'.join(key)}`"
                return Obstacle("not-searched", f"{names}, which is not known to load it in this session")
    return None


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
    key: tuple[str, ...],
    entry: str,
    *,
    is_stray: bool,
) -> Obstacle | None:
    shown, name, effective = context.snapshot.display(file.via), setting.name, context.settings.strings(setting.name)
    lists = f"`{name}` in {shown} names it"

    def obstacle(reason: str, remedy: str) -> Obstacle:
        return Obstacle("not-searched", reason, (record.id,), remedy)

    if is_stray:
        reason = f"{shown} names it, but that file is not read: only {file.fault} is"
        return obstacle(reason, f"Move those settings to {file.fault}.")
    if key != tuple(name.split(".")):
        written = f"`{'.'.join(key)}`" if context.may_quote(file.file) else "a similar key"
        return obstacle(f"{shown} names it under {written}, which loads nothing", how_to_write(key, name))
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
    if is_unmatched and setting.dialect != "glob" and has_wildcard(entry):
        return obstacle(f"{lists}, but by a glob, which is not expanded there", "Name each file.")
    if is_unmatched or (setting.holds_names and "/" in entry):
        folders = "beside that file" if setting.dialect == "beside" else where(record.behaviour.folders)
        remedy = "Write the path from there, or in full."
        return obstacle(f"{lists}, but that path is looked for {folders}, where it names no file", remedy)
    return None
