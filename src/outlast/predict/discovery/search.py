"""Finds the files that one discovery record names."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outlast.base.ranges import line_at, locate
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.settings import Place
from outlast.catalogue.records import Applied
from outlast.formats.globs import GlobTooLargeError, escape, expand_braces, fixed_folder, has_wildcard
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.plugins import Plugin, stays_inside
from outlast.predict.context.settings import SettingsFile
from outlast.predict.context.site import ON_READ, place_name
from outlast.predict.loads import AT_START, Trigger
from outlast.project import paths

_IN_MAIN_CHECKOUT = "it belongs to the checkout that holds this worktree's repository, which is passed over"


class Found(NamedTuple):
    """A search's result: `via` matched `pattern`, the record's `pattern_index`th, in `folder` of `place`."""

    record: Applied[Discovery]
    via: str
    place: Place
    folder: str
    pattern: str
    pattern_index: int
    trigger: Trigger
    plugin: Plugin | None = None

    @property
    def in_home(self) -> bool:
        """Whether it comes from the user or the system, so that the project's trust and bounds do not apply."""
        return self.place in ("home", "system", "plugins")


class Sought(NamedTuple):
    """What the discovery record with this id looks for in one place."""

    record: str
    place: Place
    pattern: str


class _Folder(NamedTuple):
    path: str
    trigger: Trigger = AT_START
    named_in: str | None = None


class _Configured(NamedTuple):
    """By each pattern that a setting adds, its entry and file; and the entries that have matched nothing so far."""

    entries: dict[str, str]
    named_in: dict[str, str]
    unmatched: dict[str, SettingsFile]


def search(context: HarnessContext, stated: Applied[Discovery]) -> list[Found]:
    """In the order of loading: by place, outer folders first, then by pattern and name."""
    rule = context.conditions.varied(stated).behaviour
    configured = _configured(context, rule)
    places = rule.folders + (("main-checkout",) if rule.main_as_fallback else ())
    found: dict[str, Found] = {}
    for place in places:
        for plugin in context.plugins if place == "plugins" else [None]:
            for each in _search_place(context, stated, place, plugin, configured):
                found.setdefault(each.via, each)
                configured.unmatched.pop(configured.entries.get(each.pattern, ""), None)
    if rule.configured and not rule.configured.holds_names:
        _report_missing(context, stated, configured.unmatched)
    return list(found.values())


def sought(context: HarnessContext) -> list[Sought]:
    """Each record's patterns, but for the paths that a setting chooses, with each place where they count."""
    found: list[Sought] = []
    for stated in context.release.all(Discovery):
        for place in stated.behaviour.folders:
            rule = context.conditions.varied(stated, {"place": place_name(place)}).behaviour
            names = _configured(context, rule).entries if rule.configured and rule.configured.holds_names else ()
            patterns = (each for template in rule.patterns for each in context.conditions.patterns(template).items())
            own = (pattern for pattern, named_in in patterns if named_in is None and not paths.is_absolute(pattern))
            spelt = own if place == "home" else (each for each in rule.patterns if "{" not in each)
            found += (Sought(stated.id, place, each) for each in (*spelt, *names))
    return found


def _search_place(
    context: HarnessContext, stated: Applied[Discovery], place: Place, plugin: Plugin | None, configured: _Configured
) -> Iterator[Found]:
    subject = {**(plugin.subject if plugin else {}), "place": place_name(place)}
    record = context.conditions.varied(stated, {name: subject[name] for name in subject.keys() - {"path"}})
    rule, patterns = record.behaviour, dict[str, str | None]()
    for template in () if configured.entries and rule.configured and rule.configured.replaces else rule.patterns:
        patterns |= context.conditions.patterns(template, subject)
    if plugin:
        patterns = {pattern: file for pattern, file in patterns.items() if stays_inside(pattern)}
    patterns |= {pattern: file for pattern, file in configured.named_in.items() if pattern not in patterns}
    folders = [_Folder(plugin.folder, named_in=plugin.named_in)] if plugin else _folders(context, rule, place, patterns)
    if not context.inherits and rule.patterns and all(map(has_wildcard, rule.patterns)):
        folders = [folder for folder in folders if folder.path == context.start]
    for folder in folders[:: -1 if rule.nearest_first and place != "named" else 1]:
        trigger = AT_START if rule.eager else folder.trigger
        for index, (pattern, named_in) in enumerate(patterns.items()):
            is_passed_over = context.main and _is_passed_over(context, context.main, rule, folder.path, pattern)
            for via in context.find(folder.path, pattern, ignore_case=rule.ignore_case, hidden_names=rule.hidden_names):
                if is_passed_over:
                    load = context.whole(via, record.id).absent("out-of-reach", _IN_MAIN_CHECKOUT)
                    context.explained[load.file] = load
                else:
                    context.allow_quoting(via, named_in, folder.named_in)
                    yield Found(record, via, place, folder.path, pattern, index, trigger, plugin)


def _is_passed_over(context: HarnessContext, main: str, rule: Discovery, folder: str, pattern: str) -> bool:
    """Whether a worktree does without what its main checkout has."""
    root = context.snapshot.root
    if not paths.is_inside(folder, main) or paths.is_inside(folder, root):
        return False
    own = paths.join(root, fixed_folder(pattern))
    return pattern in rule.skipped_in_main or (rule.main_as_fallback and context.snapshot.is_folder(own))


def _configured(context: HarnessContext, rule: Discovery) -> _Configured:
    patterns = _Configured({}, {}, {})
    if rule.configured is None:
        return patterns
    for entry, file in context.settings.strings(rule.configured.name).items():
        if rule.configured.holds_names:
            beside = paths.parent(rule.patterns[0]) + "/" if rule.patterns and "/" in rule.patterns[0] else ""
            is_bare = rule.configured.dialect == "bare-name"
            name = entry.strip() if is_bare else entry
            spelt = [] if is_bare and "/" in name else [beside + escape(name)]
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
        patterns.entries.update(dict.fromkeys(spelt, entry))
        patterns.named_in.update(dict.fromkeys(spelt, file.file))
        patterns.unmatched[entry] = file
    return patterns


def _folders(context: HarnessContext, rule: Discovery, place: Place, patterns: Iterable[str]) -> list[_Folder]:
    if place == "named":
        named = (each for source in rule.folders_from for each in context.conditions.texts(source))
        spelt = ((context.with_tilde(each.value), each.file) for each in named)
        return [_Folder(paths.join(context.start, path), named_in=file) for path, file in spelt if path]
    if place not in ON_READ:
        return list(map(_Folder, context.folders(place)))
    if not context.searches_on_read:
        return []
    snapshot, folders = context.snapshot, {above for path in context.read for above in paths.ancestors(path)[:-1]}
    for first in {pattern.partition("/")[0] for pattern in patterns}:
        folders.update(snapshot.walk(snapshot.root) if has_wildcard(first) else snapshot.folders_holding(first))
    return [_Folder(folder, context.read_beneath(folder)) for folder in sorted(filter(context.covers(place), folders))]


def _report_missing(context: HarnessContext, record: Applied[Discovery], entries: dict[str, SettingsFile]) -> None:
    for entry, file in entries.items():
        if "://" not in entry and (context.snapshot.home or not entry.startswith("~")):
            data = context.snapshot.content(file.file)
            line = line_at(data, (locate(data, entry) or (0, 0))[0])
            is_beside = context.snapshot.resolve(paths.join(paths.parent(file.via), entry))
            hint = (
                ": its path starts in the project, not beside this file" if is_beside and file.place == "home" else ""
            )
            message, remedy = f"`{entry}` names no file from here{hint}", "Correct the path, or write it in full."
            context.report("broken-import", file.file, line, message, record.id, target=entry, remedy=remedy)
