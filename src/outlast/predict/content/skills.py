"""A skill's two routes: its listing, which the model always has, and its body, which an invocation adds."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from outlast.base.ranges import Range, bytes_within, merged, size, without
from outlast.catalogue.kinds.content import Skills
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.plugins import Subagent
from outlast.catalogue.records import Applied
from outlast.formats.markdown import find_mentions
from outlast.predict.compact import sent
from outlast.predict.content.expand import is_commented, send, value_ranges
from outlast.predict.content.inline_commands import after_its_commands
from outlast.predict.content.scope import scoped_trigger
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_IMPORTS, at_most
from outlast.predict.discovery.candidates import Candidate
from outlast.predict.loads import Load, Trigger
from outlast.project import paths

_OPENING_BYTES, _OPENING_LINES = 1000, 3
_LINE = re.compile(rb"\S[^\r\n]*")
_TITLE = re.compile(rb"(?=\S)(?:#++[ \t]++)?([^\r\n]*)")
_ASK_ABOUT_IT = "Ask about that one with --subagent NAME, or with --assume agent=NAME if the session starts as it."
_LONGEST_TITLE = 100
_LISTING_PUNCTUATION = len("- : \n")


def invocations(context: HarnessContext, skills: Sequence[Candidate]) -> dict[str, int]:
    """By path, each skill that the scenario names, with the position of its last use."""
    if context.scenario.is_long:
        return {each.found.via: position for position, each in enumerate(skills)}
    used = {}
    # A subagent is listed like a skill, and may share a skill's name, whether or not a record describes its session.
    agents = {found_by for record in context.release.all(Subagent) for found_by in record.behaviour.defined_by}
    skills = [each for each in skills if each.found.record.id not in agents]
    skills = [each for each in skills if each.skills and each.skills.behaviour.invoked != "nothing"]
    for position, name in enumerate(context.scenario.skills or ()):
        named = [each for each in skills if each.name == name]
        named = named or [each for each in skills if name in _aliases(each)]
        named = [each for each in named if each.skills and each.skills.behaviour.invoked != "in-subagent"] or named
        named = [each for each in named if each.found.trigger.state == "start"] or named
        if len({each.load.file for each in named}) == 1:
            used[named[0].found.via] = position
        else:
            how_many = "several skills" if named else "no skill"
            context.report(
                "scenario", context.start, 0, f"{context.release.harness.name} has {how_many} called '{name}'"
            )
    return used


def _aliases(skill: Candidate) -> tuple[str, ...]:
    """A `name` key that is not the skill's name invokes it too, with or without its plugin's name."""
    declared, plugin = skill.front_matter.values.get("name"), skill.found.plugin
    if not isinstance(declared, str) or (skill.skills and skill.skills.behaviour.named_by == "front-matter"):
        return ()
    return (declared, plugin.full_name(declared)) if plugin else (declared,)


def skill_loads(context: HarnessContext, skill: Candidate, record: Applied[Skills], used: int | None) -> Iterator[Load]:
    rule, load = record.behaviour, skill.load.citing(record.id)
    if off := context.conditions.why_off(record, load.subject):
        yield off.applied_to(load)
        return
    load = load.remarking(*_why_unlisted(context, skill, record))
    known, user_only = scoped_trigger(context, skill, skill.format) or skill.found.trigger, rule.user_only
    listed = [] if user_only else _listed(context, skill, rule)
    overhead, extra = len(skill.name) + _LISTING_PUNCTUATION, skill.found.record.behaviour.listing_extra
    listing = load.holding(listed, "listing").changed(overhead=overhead, extra=extra, name=skill.name)
    yield send(context, skill, listing, known)
    if uncut := [] if user_only else value_ranges(context, skill, rule.listed_whole):
        listed += uncut
        yield send(context, skill, load.holding(uncut, "listing").changed(is_budgeted=False), known)

    whole = load.ranges[0]
    body = value_ranges(context, skill, (rule.body_key,)) if rule.body_key else [(skill.front_matter.end, whole[1])]
    described = value_ranges(context, skill, ("description",)) if rule.invoked == "description-and-body" else []
    invoked = {"whole": [whole], "nothing": []}.get(rule.invoked, merged([*described, *body]))
    # Reads come after invocations, so a skill that only a read reveals is not there to be invoked.
    available = known.happens if context.scenario.is_long else known.state == "start" and not user_only
    trigger = Trigger(
        "fired" if used is not None and available else "waiting",
        f"when {'the user' if user_only else 'the agent'} invokes {skill.name}",
    )
    preamble = rule.preamble.replace("{folder}", paths.parent(load.via)).replace("{name}", skill.name)
    invocation = load.holding(invoked, "body").changed(overhead=len(preamble), last_used=used or 0)
    if skill.listed_only:
        yield invocation.absent("name-taken", "it is listed, but its name invokes another skill")
    elif rule.invoked == "in-subagent":
        yield invocation.absent("subagent-only", "it goes to that agent alone, not to this conversation", _ASK_ABOUT_IT)
    elif rule.invoked == "at-start":
        yield send(context, skill, invocation, known)
    else:
        invocation = sent(context.conditions, invocation, trigger, rule.fate)
        yield after_its_commands(context, invocation) if rule.runs_commands else invocation
    unsent = load.holding(without(whole, listed + invoked))
    if user_only and not listed + invoked:
        yield unsent.absent("disabled", "it is not offered to the agent")
    else:
        yield unsent.absent("front-matter", "this part is not sent")


def _why_unlisted(context: HarnessContext, skill: Candidate, record: Applied[Skills]) -> Iterator[str]:
    """The commonest puzzle about a skill that loads is that the agent never picks it."""
    rule, subject = record.behaviour, skill.load.subject
    if rule.user_only and (why := context.conditions.why_changed(record, "user_only", subject)):
        yield f"The agent is not told of it and cannot invoke it, because {why}."
    elif not rule.listed and (why := context.conditions.why_changed(record, "listed", subject)):
        yield f"Its description is not listed for the agent, because {why}."
    elif "description" in rule.listed and not skill.front_matter.values.get("description"):
        instead = "nothing" if rule.description_fallback == "none" else "only its opening words"
        yield f"It has no `description` that can be read, so the agent has {instead} to choose it by."
    elif "description" in rule.listed and is_commented(context, skill, "description"):
        yield "Its description ends at ` #`, where YAML starts a comment: put it in quotes."


def mentioned_files(context: HarnessContext, skill: Candidate) -> Iterator[Load]:
    """What invoking a skill tries to read, with no ranges where there is no such file.

    Like other reads, these are named only where the scenario says what happened.
    """
    record, reads = skill.skills, context.conditions.first(Reads)
    if context.scenario.is_long or record is None or record.behaviour.mentions_fate is None:
        return
    if not any(load.part == "body" and load.present.touched for load in skill_loads(context, skill, record, 0)):
        return
    body = context.snapshot.content(skill.load.file)[skill.front_matter.end :].decode("utf-8", "replace")
    trigger = Trigger("fired", f"when the agent invokes {skill.name}")
    mentions = at_most(MAX_IMPORTS, find_mentions(body), context, skill.load.file, "`@` mentions")
    for path in filter(None, map(context.with_tilde, mentions)):
        if context.snapshot.file_at(via := paths.join(context.start, path)):
            load = context.whole(via, record.id).citing(reads.id if reads else None).changed(part="read")
            yield sent(context.conditions, load, trigger, record.behaviour.mentions_fate)
        elif context.snapshot.resolve(via) is None:
            yield Load(via, via, ())


def _listed(context: HarnessContext, skill: Candidate, rule: Skills) -> list[Range]:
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
