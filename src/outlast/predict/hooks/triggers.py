"""Whether a hook's event and matcher are ones that the harness has, and when they fire."""

import re
from collections.abc import Collection

from outlast.catalogue.kinds.hooks import HookOutput, Moment
from outlast.catalogue.model import Release
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.spelling import plainly, resembles
from outlast.predict.loads import Load
from outlast.predict.results import Presence

# Earlier output is history like any other, so only a hook that runs again is there after a compaction.
_PRESENCE: dict[Moment, Presence] = {
    "start": Presence(True, True, False, False),
    "subagent": Presence(True, True, False, False),
    "prompt": Presence(True, True, True, True),
    "tool": Presence(False, True, False, True),
    "read": Presence(False, True, False, True),
    "turn-end": Presence(False, True, True, True),
    "after-compaction": Presence(False, False, True, True),
}
_NAMES = re.compile(r"[\w|, -]++")
_SIMPLE_EXPRESSION = re.compile(r"(?>(?:[\w|()^$ -]|\.[*+]?|^\*$){1,200})")
_WITH_ARGUMENTS = re.compile(r"(\w++)\([^|?()]*[ *:./][^|()]*+\)")
_MOST_CHOICES = 8


def on_other_event(context: HarnessContext, load: Load, event: str, events: Collection[str]) -> Load:
    """For a hook on none of the `events` that records describe. The harness may have more."""
    harness, same = context.release.harness.name, [each for each in events if plainly(each) == plainly(event)]
    takes_two_spellings = len(set(map(plainly, events))) < len(events)
    if same and not takes_two_spellings:
        return load.absent("cannot-run", f"{harness} has no event {event}", f"Spell it {same[0]}.")
    if not takes_two_spellings and (own := _counterpart(context, event)):
        return load.absent("cannot-run", f"{event} is another harness's event", f"Its own is {own}.")
    near = same or [each for each in events if resembles(event, each)]
    known = f"the nearest is {near[0]}" if near else f"those that are known are {', '.join(sorted(events))}"
    return load.unknown("gap", f"{event} is no event that {harness} is known to have; {known}")


def _counterpart(context: HarnessContext, event: str) -> str | None:
    """This harness's event for the moment that another calls `event`, where a harness has only one."""
    releases = map(context.catalogue.release, context.catalogue.harness_ids)
    theirs = (each.behaviour for release in releases for each in release.all(HookOutput))
    moments = {moment for rule in theirs if event in rule.events for moment in rule.fires} & {"start", "prompt"}
    own = (each.behaviour for each in context.release.all(HookOutput))
    return next((rule.events[0] for rule in own if not moments.isdisjoint(rule.fires)), None)


def matcher_fault(context: HarnessContext, matcher: str, rule: HookOutput) -> str | None:
    """Why a matcher for tools matches none. It is judged only where hooks are known to use the tools' own names."""
    own = _tool_names(context.release) if matcher else set()
    if own.isdisjoint(rule.fires.values()):
        return None
    if (called := _WITH_ARGUMENTS.fullmatch(matcher)) and called[1] in own:
        return f"its matcher is compared with the tool's name alone, so it must be `{called[1]}`"
    names = set(re.split(r"[|, ]+", matcher)) if _NAMES.fullmatch(matcher) else set()
    if not names or not own.isdisjoint(names):
        return None
    if all(name.lower() in map(str.lower, own) for name in names):
        right = "|".join(sorted(each for each in own if each.lower() in map(str.lower, names)))
        return f"letter case counts in its matcher, which must be `{right}`"
    others = (_tool_names(context.catalogue.release(harness)) for harness in context.catalogue.harness_ids)
    if any(names <= theirs for theirs in others):
        return f"its matcher names another harness's tools; this one has {', '.join(sorted(own))} and others"
    return None


def _tool_names(release: Release) -> set[str]:
    from outlast.catalogue.kinds.transcript import TranscriptStore

    tools = (record.behaviour.tools for record in release.all(TranscriptStore))
    return {name for each in tools if each for name in (*each.read, *each.edit, *each.shell, *each.skill)}


def presence(context: HarnessContext, matcher: str, rule: HookOutput) -> Presence:
    moments = [moment for moment, word in rule.fires.items() if _fires(context, matcher, moment, word)]
    return Presence(*map(any, zip(*(_PRESENCE.get(moment, Presence()) for moment in moments), strict=True)))


def why_waiting(event: str, matcher: str, rule: HookOutput) -> str:
    words = [word for moment, word in rule.fires.items() if word and moment not in ("tool", "read")]
    if words and not any(_matches(matcher, word) for word in words):
        return f"would load when its {event} hook runs, but its matcher `{matcher}` is not {' or '.join(words)}"
    return f"would load when its {event} hook runs"


def _fires(context: HarnessContext, matcher: str, moment: Moment, word: str) -> bool:
    scenario = context.scenario
    is_called = context.read or (moment == "tool" and scenario.skills)
    if moment in ("tool", "read") and (scenario.is_long or not is_called):
        return scenario.is_long
    if moment == "subagent" and not (word := scenario.subagent or ""):
        return False
    return not word or _matches(matcher, word)


def matches_every_tool(matcher: str) -> bool:
    return matcher in ("", "*", ".*")


def surely_matches(matcher: str, word: str) -> bool:
    return matches_every_tool(matcher) or _matches(matcher, word, if_slow=False)


def _matches(matcher: str, word: str, *, if_slow: bool = True) -> bool:
    """A matcher is a list of names or a regular expression. One that could be slow is not run."""
    if _NAMES.fullmatch(matcher):
        return word in re.split(r"[|, ]+", matcher)
    if not _SIMPLE_EXPRESSION.fullmatch(matcher) or sum(map(matcher.count, "*+|")) > _MOST_CHOICES:
        return if_slow
    try:
        return matcher == "*" or re.search(matcher, word) is not None
    except re.error:
        return False
