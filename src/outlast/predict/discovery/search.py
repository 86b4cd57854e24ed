"""Finds the files that one discovery record names."""

from itertools import takewhile
from typing import NamedTuple

from outlast.base.ranges import line_at, locate
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.settings import Place
from outlast.catalogue.records import Applied
from outlast.formats.globs import GlobTooLargeError, escape, expand_braces, has_wildcard
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.settings import SettingsFile
from outlast.predict.context.site import ON_READ
from outlast.predict.loads import AT_START, Trigger
from outlast.project import paths


class Found(NamedTuple):
    """A search's result: `via` matched `pattern`, the record's `pattern_index`th, in `folder`."""

    record: Applied[Discovery]
    via: str
    folder: str
    pattern: str
    pattern_index: int
    in_home: bool
    trigger: Trigger


def search(context: HarnessContext, record: Applied[Discovery]) -> list[Found]:
    """In the order of loading: by place, outer folders first, then by pattern and name."""
    rule = record.behaviour
    configured = _configured(context, rule)
    own = () if configured and rule.configured and rule.configured.replaces else rule.patterns
    patterns = [*(_placed(context, rule, pattern) for pattern in own), *configured]
    mover = next((file.file for file, _ in context.settings.setting(rule.folder_setting or "")), None)
    named_in = dict.fromkeys(patterns, mover) | {pattern: file.file for pattern, (_, file) in configured.items()}
    named_in |= dict.fromkeys(own)
    found: dict[str, Found] = {}
    unmatched = dict(configured.values())
    fallback: tuple[Place, ...] = ("main-checkout",) if rule.main_as_fallback else ()
    for place in rule.folders + fallback:
        for folder, on in _folders(context, place, patterns)[:: -1 if rule.nearest_first else 1]:
            trigger = AT_START if rule.eager else on
            for index, pattern in enumerate(patterns):
                if context.main and _is_passed_over(context, context.main, rule, folder, pattern):
                    continue
                for via in _matches(context, rule, folder, pattern):
                    found.setdefault(via, Found(record, via, folder, pattern, index, place == "home", trigger))
                    context.allow_quoting(via, named_in.get(pattern))
                    unmatched.pop(configured[pattern][0] if pattern in configured else "", None)
    if rule.configured and rule.configured.dialect != "name":
        _report_missing(context, record, unmatched)
    return list(found.values())


def _is_passed_over(context: HarnessContext, main: str, rule: Discovery, folder: str, pattern: str) -> bool:
    """Whether a worktree does without what its main checkout has."""
    root = context.snapshot.root
    if not paths.is_inside(folder, main) or paths.is_inside(folder, root):
        return False
    own = paths.join(root, "/".join(takewhile(lambda part: not has_wildcard(part), pattern.split("/"))))
    return pattern in rule.skipped_in_main or (rule.main_as_fallback and context.snapshot.is_folder(own))


def _placed(context: HarnessContext, rule: Discovery, pattern: str) -> str:
    folder = context.settings.value(rule.folder_setting)
    return paths.child(escape(folder), paths.name_of(pattern)) if isinstance(folder, str) else context.fill(pattern)


def _configured(context: HarnessContext, rule: Discovery) -> dict[str, tuple[str, SettingsFile]]:
    """Each pattern that a setting adds, with the entry and the file that it came from."""
    if rule.configured is None:
        return {}
    patterns: dict[str, tuple[str, SettingsFile]] = {}
    for entry, file in context.settings.strings(rule.configured.name).items():
        if rule.configured.dialect == "name":
            beside = paths.parent(rule.patterns[0]) + "/" if rule.patterns and "/" in rule.patterns[0] else ""
            name = entry.strip() if rule.configured.bare_names else entry
            spelt = [] if rule.configured.bare_names and "/" in name else [beside + escape(name)]
        elif rule.configured.dialect == "beside":
            spelt = [escape(entry if entry.startswith("~/") else paths.join(paths.parent(file.via), entry))]
        elif rule.configured.dialect == "folder":
            spelt = [paths.child(escape(entry), f"**/{paths.name_of(pattern)}") for pattern in rule.patterns[:1]]
        elif rule.configured.dialect == "path":
            spelt = [escape(entry), paths.child(escape(entry), "**")]
        else:
            try:
                spelt = expand_braces(entry)
            except GlobTooLargeError as error:
                context.report("unreadable", file.file, 1, f"`{rule.configured.name}` was not evaluated: {error}")
                continue
        patterns |= dict.fromkeys(spelt, (entry, file))
    return patterns


def _folders(context: HarnessContext, place: Place, patterns: list[str]) -> list[tuple[str, Trigger]]:
    if place == "home":
        return [("~", AT_START)]
    if place not in ON_READ:
        return [(folder, AT_START) for folder in context.folders(place)]
    if not context.searches_on_read:
        return []
    snapshot, folders = context.snapshot, {above for path in context.read for above in paths.ancestors(path)[:-1]}
    for first in {pattern.partition("/")[0] for pattern in patterns}:
        folders.update(snapshot.walk(snapshot.root) if has_wildcard(first) else snapshot.folders_holding(first))
    return [(folder, context.read_beneath(folder)) for folder in sorted(filter(context.covers(place), folders))]


def _matches(context: HarnessContext, rule: Discovery, folder: str, pattern: str) -> list[str]:
    located: tuple[str, str] | None = (folder, pattern)
    if pattern.startswith("~/"):
        located = (context.snapshot.home, pattern[2:]) if context.snapshot.home else None
    elif paths.is_absolute(pattern):
        top, _, rest = pattern.partition("/")
        located = (f"{top}/", rest)
    elif folder == "~":
        located = context.in_home(pattern)
    if located is None:
        return []
    return context.find(*located, ignore_case=rule.ignore_case, hidden_names=rule.hidden_names)


def _report_missing(context: HarnessContext, record: Applied[Discovery], entries: dict[str, SettingsFile]) -> None:
    for entry, file in entries.items():
        if "://" not in entry and (context.snapshot.home or not entry.startswith("~")):
            data = context.snapshot.content(file.file)
            line = line_at(data, (locate(data, entry) or (0, 0))[0])
            context.report(
                "broken-import", file.file, line, f"`{entry}` names no file from here", record.id, target=entry
            )
