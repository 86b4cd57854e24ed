"""A skill's two routes: its listing, which the model always has, and its body, which an invocation adds."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import evolve

from outlast.base.ranges import Range, bytes_within, merged, size, without
from outlast.base.values import lookup
from outlast.catalogue.kinds.content import Format, Sidecar, Skills, Switch
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.records import Applied
from outlast.formats.globs import part_matcher
from outlast.formats.markdown import find_mentions
from outlast.formats.syntax import MalformedError, holds, parse
from outlast.predict.compact import sent
from outlast.predict.content.expand import send, value_ranges
from outlast.predict.content.scope import scoped_trigger
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_IMPORTS, at_most, may_parse
from outlast.predict.discovery.discover import Candidate, is_user_only
from outlast.predict.loads import Load, Trigger
from outlast.project import paths

_OPENING_BYTES, _OPENING_LINES = 1000, 3
_LINE = re.compile(rb"\S[^\r\n]*")
_TITLE = re.compile(rb"(?=\S)(?:#++[ \t]++)?([^\r\n]*)")
_LONGEST_TITLE = 100
_LISTING_PUNCTUATION = len("- : \n")


def invocations(context: HarnessContext, skills: Sequence[Candidate]) -> dict[str, int]:
    """By path, each skill that the scenario names, with the position of its last use."""
    if context.scenario.is_long:
        return {each.found.via: position for position, each in enumerate(skills)}
    used = {}
    skills = [each for each in skills if _has_body(context, each)] if context.scenario.skills else []
    for position, name in enumerate(context.scenario.skills or ()):
        named = [each for each in skills if each.name == name]
        named = named or [each for each in skills if each.front_matter.values.get("name") == name]
        named = [each for each in named if each.found.trigger.state == "start"] or named
        if len({each.load.file for each in named}) == 1:
            used[named[0].found.via] = position
        else:
            how_many = "several skills" if named else "no skill"
            context.report(
                "scenario", context.start, 0, f"{context.release.harness.name} has {how_many} called '{name}'"
            )
    return used


def _has_body(context: HarnessContext, skill: Candidate) -> bool:
    """A subagent is listed like a skill, and may share a skill's name."""
    record = context.release.get(Skills, skill.found.record.behaviour.skills)
    return record is not None and record.behaviour.invoked != "nothing"


def skill_loads(context: HarnessContext, skill: Candidate, record: Applied[Skills], used: int | None) -> Iterator[Load]:
    rule, load = record.behaviour, skill.load.citing(record.id)
    if _is_denied(context, rule, skill.name):
        yield load.absent("disabled", f"`{rule.denied_by}` denies it")
        return
    switch = next((switch for switch in rule.switches if _is_switched(context, switch, skill)), None)
    if switch and switch.effect == "off":
        yield load.absent("disabled", f"`{switch.name}` switches it off")
        return
    text_format = context.release.get(Format, skill.found.record.behaviour.format)
    known = scoped_trigger(context, skill, text_format) or skill.found.trigger
    user_only = is_user_only(skill, rule) or (switch is not None and switch.effect == "user-only")
    listed = [] if user_only or switch else _listed(context, skill, rule)
    overhead, extra = len(skill.name) + _LISTING_PUNCTUATION, skill.found.record.behaviour.listing_extra
    listing = evolve(load.holding(listed, "listing"), overhead=overhead, extra=extra, name=skill.name)
    yield send(context, skill, listing, known)

    whole, body = load.ranges[0], (skill.front_matter.end, load.ranges[0][1])
    described = value_ranges(context, skill, ("description",)) if rule.invoked == "description-and-body" else []
    invoked = {"whole": [whole], "nothing": []}.get(rule.invoked, merged([*described, body]))
    # Reads come after invocations, so a skill that only a read reveals is not there to be invoked.
    available = known.happens if context.scenario.is_long else known.state == "start" and not user_only
    trigger = Trigger(
        "fired" if used is not None and available else "waiting",
        f"when {'the user' if user_only else 'the agent'} invokes {skill.name}",
    )
    preamble = rule.preamble.replace("{folder}", paths.parent(load.via)).replace("{name}", skill.name)
    invocation = evolve(load.holding(invoked, "body"), overhead=len(preamble), last_used=used or 0)
    if skill.listed_only:
        yield invocation.absent("name-taken", "it is listed, but its name invokes another skill")
    else:
        yield sent(context.release, invocation, trigger, rule.fate)
    unsent = load.holding(without(whole, listed + invoked))
    if user_only and not listed + invoked:
        yield unsent.absent("disabled", "it is not offered to the agent")
    else:
        yield unsent.absent("front-matter", "this part is not sent")


def mentioned_files(context: HarnessContext, skill: Candidate) -> Iterator[Load]:
    """What invoking a skill tries to read, with no ranges where there is no such file.

    Like other reads, these are named only where the scenario says what happened.
    """
    record, reads = context.release.get(Skills, skill.found.record.behaviour.skills), context.release.first(Reads)
    if context.scenario.is_long or record is None or record.behaviour.mentions_fate is None:
        return
    if not any(load.part == "body" and load.present.touched for load in skill_loads(context, skill, record, 0)):
        return
    body = context.snapshot.content(skill.load.file)[skill.front_matter.end :].decode("utf-8", "replace")
    trigger = Trigger("fired", f"when the agent invokes {skill.name}")
    mentions = at_most(MAX_IMPORTS, find_mentions(body), context, skill.load.file, "`@` mentions")
    for path in filter(None, map(context.with_tilde, mentions)):
        if context.snapshot.file_at(via := paths.join(context.start, path)):
            load = evolve(context.whole(via, record.id).citing(reads.id if reads else None), part="read")
            yield sent(context.release, load, trigger, record.behaviour.mentions_fate)
        elif context.snapshot.resolve(via) is None:
            yield Load(via, via, ())


def _listed(context: HarnessContext, skill: Candidate, rule: Skills) -> list[Range]:
    if rule.listed_when and not context.settings.holds(rule.listed_when):
        return []
    if rule.unlisted_by and _sidecar_holds(context, skill, rule.unlisted_by):
        return []
    ranges = value_ranges(context, skill, rule.listed)
    if skill.front_matter.values.get("description") or rule.description_fallback == "none":
        return ranges
    data = context.snapshot.content(skill.load.file)
    body = skill.front_matter.end
    if rule.description_fallback == "first-line":
        return ranges + ([_first_words(first)] if (first := _TITLE.search(data, body)) else [])
    prose = (line.span() for line in _LINE.finditer(data, body, body + _OPENING_BYTES) if line[0][:1] != b"#")
    return ranges + list(islice(prose, _OPENING_LINES))


def _first_words(line: re.Match[bytes]) -> Range:
    is_long = size(line[1], "characters") > _LONGEST_TITLE
    kept = bytes_within(line[1], _LONGEST_TITLE - len("..."), "characters") if is_long else len(line[1])
    return line.start(1), line.start(1) + kept


def _sidecar_holds(context: HarnessContext, skill: Candidate, sidecar: Sidecar) -> bool:
    file = context.snapshot.file_at(paths.join(paths.parent(skill.found.via), sidecar.path))
    if file is None or not may_parse(context, file, "settings"):
        return False
    try:
        table = parse(context.snapshot.content(file).decode("utf-8-sig", "replace"), "yaml")
    except MalformedError as error:
        context.report("malformed-settings", file, error.line, f"cannot be parsed ({error}), so it is skipped")
        return False
    return holds(table, sidecar.when.name, sidecar.when.equals)


def _is_denied(context: HarnessContext, rule: Skills, name: str) -> bool:
    """The last entry that matches decides."""
    for _, permissions in context.settings.setting(rule.denied_by) if rule.denied_by else ():
        entries = permissions if isinstance(permissions, dict) else {"*": permissions}
        for pattern, permission in reversed(entries.items()):
            if part_matcher(str(pattern))(name):
                return bool(permission == "deny")
    return False


def _is_switched(context: HarnessContext, switch: Switch, skill: Candidate) -> bool:
    """The strongest file that names the skill decides."""
    for _, value in context.settings.setting(switch.name):
        if isinstance(value, dict) and skill.name in value:
            return bool(value[skill.name] == switch.equals)
        for entry in reversed(value) if isinstance(value, list) else ():
            if switch.field is None and entry == skill.name:
                return True
            if switch.field and _names_skill(context, entry, skill):
                return holds(entry, switch.field, switch.equals)
    return False


def _names_skill(context: HarnessContext, entry: object, skill: Candidate) -> bool:
    written = lookup(entry, "path")
    path = context.with_tilde(written) if isinstance(written, str) else None
    file = context.snapshot.file_at(paths.join(context.start, path)) if path else None
    return file == skill.load.file or lookup(entry, "name") == skill.name
