"""Applies each record's variants to the user's set-up, and remembers what had to be assumed."""

import fnmatch
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import attrs

from outlast.base.wording import one_line
from outlast.catalogue.kinds.conditions import Condition
from outlast.catalogue.records import Applied, B, Variant, with_changes
from outlast.catalogue.sources import SITE_NAMES, SUBJECT_NAMES, parse_source, sources_of_tests, subject_part
from outlast.predict.context.settings import MergedSettings
from outlast.predict.context.site import Site
from outlast.predict.context.sources import NO_SUBJECT, Sources, Subject, Value
from outlast.predict.loads import Load
from outlast.predict.results import ConditionValue
from outlast.predict.scenario import Scenario

MEND_THE_PLUGIN = "Nothing of the plugin loads until that is fixed."
_FAULTS = {"manifest": MEND_THE_PLUGIN, "front-matter": "Fix its front matter."}
_WIDEST_VALUE = 200
_WORDS = {True: ("true",), False: ("false",)}
_TYPED_WORDS = {True: ("true", "1", "yes", "on"), False: ("false", "0", "no", "off")}


class SwitchedOff(NamedTuple):
    """The reason that a record does not apply. An `opt_in` one waits for something that is not set.

    With a `remedy`, it is no choice of the user's, but a fault that the harness refuses.
    """

    clause: str
    opt_in: bool
    remedy: str = ""

    def applied_to(self, load: Load) -> Load:
        if self.remedy:
            return load.absent("invalid", self.clause, self.remedy)
        if self.opt_in:
            return load.absent("not-triggered", f"would load if {self.clause}")
        return load.absent("disabled", f"switched off, because {self.clause}")


class Conditions(Sources):
    """One release's records as they stand in one set-up. `assumed_by` has the assumptions that each record rests on."""

    def __init__(self, site: Site, scenario: Scenario, settings: MergedSettings) -> None:
        super().__init__(site, scenario, settings)
        self.assumed_by: dict[str, set[str]] = {}
        self._resolved: dict[str, tuple[ConditionValue | None, list[Value]]] = {}
        self._needs: dict[int, set[str | None]] = {}
        self._settled: dict[int, bool] = {}

    def all(self, kind: type[B]) -> list[Applied[B]]:
        """Those that are not switched off."""
        return [self.varied(record) for record in self.site.release.all(kind) if not self.why_off(record)]

    def first(self, kind: type[B]) -> Applied[B] | None:
        return next(iter(self.all(kind)), None)

    def get(self, kind: type[B], record_id: str | None, subject: Subject = NO_SUBJECT) -> Applied[B] | None:
        record = self.site.release.get(kind, record_id)
        return None if record is None or self.why_off(record, subject) else self.varied(record, subject)

    def varied(self, record: Applied[B], subject: Subject = NO_SUBJECT) -> Applied[B]:
        """With the changes of each variant that applies. One about a file or hook applies only to a `subject`."""
        for variant in record.era.variants:
            if variant.changes is not None and self._applies(record.id, variant, subject):
                record = attrs.evolve(record, behaviour=with_changes(record.behaviour, variant.changes))
        return record

    def why_off(self, record: Applied[Any], subject: Subject = NO_SUBJECT) -> SwitchedOff | None:
        for variant in record.era.variants:
            if variant.changes is None and self._applies(record.id, variant, subject):
                verb, tests = ("is", variant.when) if variant.when else ("were", variant.unless)
                clauses = (self._clause(source, verb, wanted, subject) for source, wanted in tests.items())
                clause = variant.reason or (" and " if variant.when else " or ").join(clauses)
                origins = {parse_source(source).origin for source in (*variant.when, *variant.unless)}
                is_fault = variant.reason and variant.when and origins <= {"", *_FAULTS}
                remedy = next((_FAULTS[origin] for origin in _FAULTS if is_fault and origin in origins), "")
                return SwitchedOff(clause, not variant.when, remedy)
        return None

    def why_changed(self, record: Applied[Any], key: str, subject: Subject) -> str | None:
        """A clause on the last variant that changes `key`, if one does."""
        for variant in reversed(record.era.variants):
            if key in (variant.changes or ()) and self._applies(record.id, variant, subject):
                tests = [("is", *each) for each in variant.when.items()] + [
                    ("is not", *each) for each in variant.unless.items()
                ]
                return variant.reason or " and ".join(
                    self._clause(s, verb, wanted, subject) for verb, s, wanted in tests
                )
        return None

    def named(self, name: str, subject: Subject) -> list[Value]:
        return super().named(name, subject) if name in (*SUBJECT_NAMES, *SITE_NAMES) else self._resolve(name)[1]

    def stated(self) -> Iterator[ConditionValue]:
        """Each of the release's conditions that has a value."""
        resolved = (self._resolve(record.id.partition("/")[2])[0] for record in self.site.release.all(Condition))
        return filter(None, resolved)

    def note_use(self, record_id: str, source: str) -> None:
        """Remembers that a record's behaviour follows `source`, in case its value is only assumed."""
        if self._is_assumed(source):
            self.assumed_by.setdefault(record_id, set()).add(source)

    def _is_assumed(self, source: str) -> bool:
        stated = None if ":" in source or source in (*SUBJECT_NAMES, *SITE_NAMES) else self._resolve(source)[0]
        return stated is not None and stated.source == "assumed"

    def _applies(self, record_id: str, variant: Variant, subject: Subject) -> bool:
        if id(variant) not in self._needs:
            sources = (*sources_of_tests(variant.when), *sources_of_tests(variant.unless))
            self._needs[id(variant)] = set(map(subject_part, sources)) - {None}
        if self._needs[id(variant)]:
            return self._needs[id(variant)] <= subject.keys() and self._passes(record_id, variant, subject)
        if id(variant) not in self._settled:
            self._settled[id(variant)] = self._passes(record_id, variant, subject)
        return self._settled[id(variant)]

    def _passes(self, record_id: str, variant: Variant, subject: Subject) -> bool:
        tests = [(*test, True) for test in variant.when.items()] + [(*test, False) for test in variant.unless.items()]
        passes = True
        for source, wanted, must in tests:
            if self._holds(source, wanted, subject) != must:
                if not self._is_assumed(source):
                    return False
                passes = False
        for source, _, _ in tests:
            self.note_use(record_id, source)
        return passes

    def _holds(self, source: str, wanted: object, subject: Subject) -> bool:
        values = self.values(source, subject)
        # Of several entries about one thing, the last decides.
        deciding = values[:1] if "={" in source else values
        options = [self._spelt(each, subject) for each in _as_list(wanted)] if deciding else []
        return any(_matches(source, each.value, option, subject) for each in deciding for option in options)

    def _spelt(self, wanted: object, subject: Subject) -> object:
        is_whole_name = wanted in ("{name}", "{any-case-name}")
        return self._filled(wanted, subject) if isinstance(wanted, str) and not is_whole_name else wanted

    def _clause(self, source: str, verb: str, wanted: object, subject: Subject) -> str:
        condition = self.site.release.get(Condition, f"{self.site.release.id}/{source}")
        variables = (
            each for each in (condition.behaviour.read_from[:1] if condition else ()) if each.startswith("env:")
        )
        origin, path, key = parse_source(next(variables, source))
        name = f"`{self._filled(key, subject)}`" + (f" in {path.rpartition('/')[2]}" if path else "")
        spelt = (str(each).lower() if isinstance(each, bool) else str(each) for each in _as_list(wanted))
        values = (self._filled(each, subject) for each in spelt)
        shown = " or ".join(
            "set" if each == "*" else each if each in ("true", "false") else f"'{each}'" for each in values
        )
        return f"{'its ' if origin in ('front-matter', 'hook') else ''}{name} {verb} {shown}"

    def _resolve(self, name: str) -> tuple[ConditionValue | None, list[Value]]:
        if name not in self._resolved:
            self._resolved[name] = None, []  # A condition that names itself ends here.
            if record := self.site.release.get(Condition, f"{self.site.release.id}/{name}"):
                self._resolved[name] = self._condition(name, record)
        return self._resolved[name]

    def _condition(self, name: str, record: Applied[Condition]) -> tuple[ConditionValue | None, list[Value]]:
        rule = self.varied(record).behaviour
        sources = [name] if name in self.given else rule.read_from
        values = next(filter(None, map(self.values, sources)), [])
        is_guess = rule.choices and (rule is record.behaviour or record.id in self.assumed_by)
        how: Literal["given", "read", "assumed"] = (
            "given" if name in self.given else "assumed" if is_guess and not values else "read"
        )
        values = values or ([] if rule.default is None else [Value(rule.default)])
        shown = ", ".join(_shown(each.value) if self._may_show(each) else "(set)" for each in values)
        return ConditionValue(name, record.record.title, shown, how, rule.choices) if values else None, values

    def _may_show(self, value: Value) -> bool:
        return value.file is None or value.file in self.site.users_files or self.site.may_quote(value.file)


def _shown(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else one_line(str(value), _WIDEST_VALUE)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _matches(source: str, value: object, wanted: object, subject: Subject) -> bool:
    if wanted == "*":
        return value not in ("", {}, [])
    if not isinstance(value, str | int | float):
        return False
    if wanted == "{name}":
        return bool(value == subject["name"])
    text = str(value).lower()
    if wanted == "{any-case-name}":
        return text == str(subject["name"]).lower()
    if isinstance(wanted, bool):
        is_typed = parse_source(source).origin in ("", "env", "file")
        return text in (_TYPED_WORDS if is_typed else _WORDS)[wanted]
    return fnmatch.fnmatchcase(text, str(wanted).lower().replace("[", "[[]"))
