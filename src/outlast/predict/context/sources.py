"""Reads the sources that records name: settings, variables, arguments, files, and facts about one file."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import islice, product, takewhile
from types import MappingProxyType
from typing import Any, NamedTuple

from outlast.base.values import table
from outlast.catalogue.sources import PLACEHOLDER, SETTINGS, SUBJECT_NAMES, SUBJECT_TABLES, parse_source
from outlast.formats.globs import escape
from outlast.predict.context.keys import follow
from outlast.predict.context.limits import MAX_SETTING_ENTRIES, at_most
from outlast.predict.context.settings import MergedSettings, SettingsFile, side_file
from outlast.predict.context.site import Site
from outlast.predict.scenario import Scenario
from outlast.project import paths

# The facts about one file, hook or plugin, under the names in SUBJECT_NAMES and SUBJECT_TABLES.
Subject = Mapping[str, Any]
NO_SUBJECT: Subject = MappingProxyType({})

_LONGEST_FOLDER_NAME = 200
_NOT_ALPHANUMERIC = re.compile("[^A-Za-z0-9]")
# A dot parts a key unless it is in braces or follows a backslash.
_KEY_SEPARATOR = re.compile(r"(?<!\\)\.(?![^{]*\})")


class Value(NamedTuple):
    """One value of a source. `file` is the real file that gives it, if any, and `entry` the table around it."""

    value: Any
    file: str | None = None
    entry: object = None


class Sources:
    """The user's set-up, as far as `settings` tell it. What the scenario gives comes first."""

    def __init__(self, site: Site, scenario: Scenario, settings: MergedSettings) -> None:
        self.site, self.scenario, self.settings = site, scenario, settings
        self.given = dict(scenario.conditions)

    def values(self, source: str, subject: Subject = NO_SUBJECT) -> list[Value]:
        """Empty if the source is not set. A list gives its items."""
        if source in self.given:
            return [Value(self.given[source])]
        origin, path, key = parse_source(source)
        if not origin:
            return self.named(key, subject)
        if origin == "env":
            return self._variable(key)
        if origin == "argument":
            return list(map(Value, self._arguments(key)))
        parts = [self._filled(part.replace("\\.", "."), subject) for part in _KEY_SEPARATOR.split(key)]
        if origin in SETTINGS:
            return self._setting(origin, parts)
        if origin in SUBJECT_TABLES:
            return self._at(subject.get(origin), parts, subject.get("path"))
        file = self._side_file(path, subject)
        return self._at(side_file(self.site, file, posixpath.basename(path)), parts, file) if file else []

    def is_set(self, source: str) -> bool:
        """True for a setting that is an empty list, too."""
        origin, _, key = parse_source(source)
        files = (file for file, _ in self.settings.setting(key) if origin in SETTINGS and _counts_for(origin, file))
        return any(files) or bool(self.values(source))

    def named(self, name: str, subject: Subject) -> list[Value]:
        site = self.site
        facts = {"root": site.snapshot.root, "start": site.start, "main": site.main or site.snapshot.root}
        value = subject.get(name) if name in SUBJECT_NAMES else facts.get(name)
        if name == "subagent":
            value = self.scenario.subagent
        return [] if value is None else [Value(value)]

    def patterns(self, template: str, subject: Subject = NO_SUBJECT) -> dict[str, str | None]:
        """The globs that a pattern stands for, each with a file that chose part of it, if one did.

        A record's own `~/` follows the harness's home variables, and its `/` is the system's root.
        """
        pieces = PLACEHOLDER.split(template)
        choices = [self._globs(piece, subject) if i % 2 else [Value(piece)] for i, piece in enumerate(pieces)]
        if template.startswith("~/"):
            moved = self.site.in_home(pieces[0][2:])
            choices[0] = [Value(paths.child(escape(moved[0]), moved[1]))] if moved else []
        elif template.startswith("/"):
            choices[0] = [Value(paths.child(escape(top), pieces[0][1:])) for top in self.site.folders("system")]
        return {
            "".join(each.value for each in chosen): next((each.file for each in chosen if each.file), None)
            for chosen in islice(product(*choices), MAX_SETTING_ENTRIES)
        }

    def places(self, template: str, subject: Subject = NO_SUBJECT) -> dict[str, str | None]:
        """As `patterns`, for a search from every folder above. A source's value counts from the start alone."""
        patterns = self.patterns(template, subject)
        if not template.startswith("{"):
            return patterns
        start = escape(self.site.start)
        return {each if each.startswith("~/") else paths.join(start, each): file for each, file in patterns.items()}

    def texts(self, source: str, subject: Subject = NO_SUBJECT) -> list[Value]:
        """The values that can be paths or names. A variable or an argument may list several, with commas."""
        is_typed = source.startswith(("env:", "argument:")) or source in self.given
        found = (each for each in self.values(source, subject) if isinstance(each.value, str))
        if source in self.given:  # A repository's outlast.toml may have given it, so it earns no file a quotation.
            found = (each._replace(file=self.site.snapshot.root) for each in found)
        return [
            each._replace(value=text.strip())
            for each in found
            for text in (each.value.split(",") if is_typed else [each.value])
            if text.strip()
        ]

    def _globs(self, source: str, subject: Subject) -> list[Value]:
        if source == "start-name":
            return [Value("-".join(re.findall("[a-z0-9]+", paths.name_of(self.site.start).lower())))]
        if source in ("root-dashed", "main-dashed"):
            return [Value(_dashed(self.named(source.removesuffix("-dashed"), subject)[0].value))]
        return [each._replace(value=escape(each.value)) for each in self.texts(source, subject)]

    def _filled(self, text: str, subject: Subject) -> str:
        def first(found: re.Match[str]) -> str:
            return next((str(each.value) for each in self.values(found[1], subject)), "")

        return PLACEHOLDER.sub(first, text)

    def _at(self, node: object, parts: list[str], file: str | None) -> list[Value]:
        return self._items(list(follow(node, parts, self._is_same)), parts, file)

    def _items(self, found: list[tuple[Any, Any]], parts: list[str], file: str | None) -> list[Value]:
        items = (
            Value(item, file, entry)
            for value, entry in found
            for item in (value if isinstance(value, list) else [value])
        )
        return at_most(MAX_SETTING_ENTRIES, items, self.site, file or self.site.start, f"entries in `{parts[0]}`")

    def _is_same(self, field: str, value: object, wanted: str) -> bool:
        if field == "path" and isinstance(value, str):
            return (
                self.site.snapshot.file_at(paths.join(self.site.start, self.site.with_tilde(value) or value)) == wanted
            )
        return (str(value).lower() if isinstance(value, bool) else value) == wanted

    def _setting(self, origin: str, parts: list[str]) -> list[Value]:
        """The strongest file's, but every file's for a list that they join or for a key with a wildcard."""
        values: list[Value] = []
        for file in reversed(self.settings.files):
            if _counts_for(origin, file) and (found := list(follow(file.table, parts, self._is_same))):
                values += self._items(found, parts, file.file)
                has_wildcard = "*" in parts or parts[-1].startswith("=")
                if not has_wildcard and not (isinstance(found[0][0], list) and file.record.behaviour.lists == "join"):
                    break
        return values

    def _variable(self, name: str) -> list[Value]:
        for file in reversed(self.settings.files):
            if name in (variables := table(table(file.table).get(file.record.behaviour.variables_in or ""))):
                return [Value(str(variables[name]), file.file)]
        return [Value(value)] if (value := self.site.snapshot.environ.get(name)) else []

    def _arguments(self, flag: str) -> Iterator[str]:
        """The words after each use of `flag`, or "true" for a use with none."""
        arguments = self.scenario.arguments
        for index, argument in enumerate(arguments):
            if argument == flag:
                yield from list(takewhile(lambda word: word[:1] != "-", arguments[index + 1 :])) or ["true"]
            elif argument.startswith(f"{flag}="):
                yield argument.partition("=")[2]

    def _side_file(self, template: str, subject: Subject) -> str | None:
        """The real file that a `file:` source reads: of several, the nearest to the start folder."""
        for pattern, named_in in self.places(template, subject).items():
            for via in self.site.find_anywhere(pattern)[-1:]:
                self.site.note_users_file(via, named_in)
                return self.site.snapshot.file_at(via)
        return None


def _counts_for(origin: str, file: SettingsFile) -> bool:
    return origin == "setting" or file.place == "system" or (origin == "user-setting" and file.place == "home")


def _dashed(path: str) -> str:
    """A dash for each UTF-16 unit but letters and digits. A long name is cut, and ends in a hash that may be any."""
    name = _NOT_ALPHANUMERIC.sub(lambda found: "--" if found[0] > "\uffff" else "-", path)
    return name if len(name) <= _LONGEST_FOLDER_NAME else f"{name[:_LONGEST_FOLDER_NAME]}-*"
