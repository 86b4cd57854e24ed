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
from outlast.project.find import find_files


class Found(NamedTuple):
    """`via` matched `pattern`, the record's `pattern_index`th, in `folder`."""

    record: Applied[Discovery]
    via: str
    folder: str
    pattern: str
    pattern_index: int
    in_home: bool
    trigger: Trigger


def search(session: HarnessContext, record: Applied[Discovery]) -> list[Found]:
    """In the order of loading: by place, outer folders first, then by pattern and name."""
    rule = record.behaviour
    configured = _configured(session, rule)
    own = () if configured and rule.configured and rule.configured.replaces else rule.patterns
    patterns = [*(_placed(session, rule, pattern) for pattern in own), *configured]
    found: dict[str, Found] = {}
    unmatched = dict(configured.values())
    fallback: tuple[Place, ...] = ("main-checkout",) if rule.main_as_fallback else ()
    for place in rule.folders + fallback:
        for folder, on in _folders(session, place, patterns)[:: -1 if rule.nearest_first else 1]:
            trigger = AT_START if rule.eager else on
            for index, pattern in enumerate(patterns):
                if session.main and _is_passed_over(session, session.main, rule, folder, pattern):
                    continue
                for via in _matches(session, rule, folder, pattern):
                    found.setdefault(via, Found(record, via, folder, pattern, index, place == "home", trigger))
                    if pattern in configured:
                        unmatched.pop(configured[pattern][0], None)
    if rule.configured and rule.configured.dialect != "name":
        _report_missing(session, record, unmatched)
    return list(found.values())


def _is_passed_over(session: HarnessContext, main: str, rule: Discovery, folder: str, pattern: str) -> bool:
    """Whether a worktree does without what its main checkout has."""
    root = session.snapshot.root
    if not paths.is_inside(folder, main) or paths.is_inside(folder, root):
        return False
    own = paths.join(root, "/".join(takewhile(lambda part: not has_wildcard(part), pattern.split("/"))))
    return pattern in rule.skipped_in_main or (rule.main_as_fallback and session.snapshot.is_folder(own))


def _placed(session: HarnessContext, rule: Discovery, pattern: str) -> str:
    folder = session.settings.value(rule.folder_setting)
    return paths.child(escape(folder), paths.name_of(pattern)) if isinstance(folder, str) else session.fill(pattern)


def _configured(session: HarnessContext, rule: Discovery) -> dict[str, tuple[str, SettingsFile]]:
    """Each pattern that a setting adds, with the entry and the file that it came from."""
    if rule.configured is None:
        return {}
    patterns: dict[str, tuple[str, SettingsFile]] = {}
    for entry, file in session.settings.strings(rule.configured.name).items():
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
                session.report("unreadable", file.file, 1, f"`{rule.configured.name}` was not evaluated: {error}")
                continue
        patterns |= dict.fromkeys(spelt, (entry, file))
    return patterns


def _folders(session: HarnessContext, place: Place, patterns: list[str]) -> list[tuple[str, Trigger]]:
    if place == "home":
        return [("~", AT_START)]
    if place not in ON_READ:
        return [(folder, AT_START) for folder in session.folders(place)]
    if not session.searches_on_read:
        return []
    snapshot, folders = session.snapshot, {above for path in session.read for above in paths.ancestors(path)[:-1]}
    for first in {pattern.partition("/")[0] for pattern in patterns}:
        folders.update(snapshot.walk(snapshot.root) if has_wildcard(first) else snapshot.folders_holding(first))
    return [(folder, session.read_beneath(folder)) for folder in sorted(filter(session.covers(place), folders))]


def _matches(session: HarnessContext, rule: Discovery, folder: str, pattern: str) -> list[str]:
    located: tuple[str, str] | None = (folder, pattern)
    if pattern.startswith("~/"):
        located = (session.snapshot.home, pattern[2:]) if session.snapshot.home else None
    elif paths.is_absolute(pattern):
        top, _, rest = pattern.partition("/")
        located = (f"{top}/", rest)
    elif folder == "~":
        located = session.in_home(pattern)
    if located is None:
        return []
    return find_files(session.snapshot, *located, ignore_case=rule.ignore_case, hidden_names=rule.hidden_names)


def _report_missing(session: HarnessContext, record: Applied[Discovery], entries: dict[str, SettingsFile]) -> None:
    for entry, file in entries.items():
        if "://" not in entry and (session.snapshot.home or not entry.startswith("~")):
            data = session.snapshot.content(file.file)
            line = line_at(data, (locate(data, entry) or (0, 0))[0])
            session.report(
                "broken-import", file.file, line, f"`{entry}` names no file from here", record.id, target=entry
            )
