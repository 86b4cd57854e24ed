"""Whether this is a good moment to compact, and what to tell the summariser."""

import os
from typing import Literal

import attrs

from outlast.audit.items import Item
from outlast.base.wording import counted, one_line
from outlast.carry.digest.digest import ContextUse, Digest
from outlast.carry.digest.notes import Notes, gather_notes, is_cut_off, open_tasks
from outlast.carry.digest.uncommitted import Worktree
from outlast.carry.handover.missing_instructions import Lasting
from outlast.carry.handover.open_items import open_items
from outlast.carry.ready.instruction import COMMAND_CHARACTERS, compact_instruction
from outlast.carry.ready.lifespans import Lifespan, lifespan
from outlast.carry.state.file import FILE_NAME, StateFile
from outlast.carry.state.review import state_warnings
from outlast.carry.state.rules import is_unedited
from outlast.carry.state.staleness import STALE_TURNS
from outlast.carry.state.update import Offer, offers_from, unwritten
from outlast.carry.state.written import Written
from outlast.catalogue.source import bundled_behaviour

Advice = Literal["compact", "save-first", "hand-over"]
Status = Literal["ok", "warning", "info"]

MANY_COMPACTIONS = 3
MANY_RETRIES = 3

_CHARACTERS_PER_TOKEN = 4
_NOUNS = {
    "constraints": ("constraint", "constraints"),
    "rejected": ("rejected approach", "rejected approaches"),
    "references": ("exact value", "exact values"),
}


@attrs.frozen
class Answer:
    """The answer to one question, such as whether tests pass. `details` are the items or warnings behind it."""

    question: str
    status: Status
    summary: str
    details: tuple[str, ...] = ()


@attrs.frozen
class Readiness:
    """The result of `outlast ready`."""

    digest: Digest
    state_path: str | None
    answers: list[Answer]
    rules: dict[Lifespan, list[str]]
    """The user's rules that no instruction file holds."""
    advice: Advice
    reason: str
    instruction: str
    notes: list[str]


def assess(
    digest: Digest, state: StateFile | None, worktree: Worktree, lasting: Lasting, *, restore_hook: bool | None
) -> Readiness:
    """`restore_hook` is None for a harness that can have none."""
    notes = gather_notes(digest)
    folder = os.path.dirname(os.path.abspath(state.path)) if state else digest.folder
    # The edited files are left out: git shows them.
    offers = [offer for offer in offers_from(digest, notes, folder) if offer.item.role != "tool"]
    restored = restore_hook and _fit_the_hook(digest, notes.rules)
    in_files = Written(line for text in lasting.instructions for line in text.splitlines())
    unsaved = [
        offer
        for offer in (unwritten(state, offers) if state else offers)
        if not (restored and offer.section == "constraints")
        and not (offer.item.speaker != "assistant" and offer.item.turn in lasting.user_turns)
        and not in_files.holds(offer.item)
    ]
    at_risk = [offer for offer in unsaved if offer.section == "constraints" or _is_still_needed(offer, digest, notes)]
    answers = [
        *(_saved(section, offers, unsaved, at_risk) for section in _NOUNS),
        _hypotheses(notes.hypotheses, unsaved, at_risk, state),
        _state(state, digest, notes),
        _step(digest, worktree),
        _context(digest.context, digest.compactions),
    ]
    rules: dict[Lifespan, list[str]] = {"durable": [], "temporary": [], "verify": []}
    for rule in notes.rules:
        if rule.speaker == "user" and not in_files.holds(rule):
            rules[lifespan(rule.text)].append(rule.wording)
    path = state.path if state else None
    instruction = compact_instruction(digest, notes, digest.short_path(path) if path else None)
    remarks = digest.caveats + lasting.notes
    if unsure := sum(not item.is_rule and item.speaker == "user" for item in notes.constraints):
        remarks.append(
            f"Not counted: {counted(unsure, 'sentence')} that may be a rule. Start a line with `RULE:` to pin one."
        )
    if restore_hook:
        remarks.append("The restore hook is installed: it puts back your own words and the state file.")
    elif restore_hook is None and state:
        remarks.append("No hook can give this harness the state file: after a compaction, ask the agent to read it.")
    elif restore_hook is not None and (state or at_risk):
        remarks.append(
            "No restore hook runs here. `outlast hook-install restore` would put back your words and STATE.md."
        )
    return Readiness(digest, path, answers, rules, *_advice(digest, answers), instruction, remarks)


def _fit_the_hook(digest: Digest, constraints: list[Item]) -> bool:
    """Constraints go first within the hook's cap, but its framing takes room too."""
    cap: int = bundled_behaviour(f"{digest.session.harness}/restore")["cap"]
    return sum(len(rule.text) for rule in constraints) < cap // 2


def _is_still_needed(offer: Offer, digest: Digest, notes: Notes) -> bool:
    """A dead end or a guess matters while a check fails, or if it is how the work in hand stands now."""
    if offer.section not in ("rejected", "hypotheses"):
        return False
    since = notes.task.turn if notes.task and digest.activity.failing else digest.turns
    return offer.item.turn >= since


def _saved(section: str, offers: list[Offer], unsaved: list[Offer], at_risk: list[Offer]) -> Answer:
    total = sum(offer.section == section for offer in offers)
    lacking = tuple(offer.item.wording for offer in unsaved if offer.section == section)
    name = "values" if section == "references" else section
    if lacking:
        return Answer(name, _status(section, at_risk), f"{len(lacking)} of {total} only in the conversation", lacking)
    return Answer(name, "ok", f"{counted(total, *_NOUNS[section])}, none at risk" if total else "none found")


def _status(section: str, at_risk: list[Offer]) -> Status:
    return "warning" if any(offer.section == section for offer in at_risk) else "info"


def _hypotheses(found: list[Item], unsaved: list[Offer], at_risk: list[Offer], state: StateFile | None) -> Answer:
    firm = ("constraints", "decisions", "references")
    settled = Written(entry.text for name in firm for entry in (state.entries(name) if state else ()))
    unmarked = [offer.item for offer in unsaved if offer.section == "hypotheses"]
    details = tuple(
        item.text + (" (the state file has it as settled)" if settled.mentions(item) else "") for item in unmarked
    )
    if details:
        summary = f"{len(details)} of {len(found)} not marked as unverified"
        return Answer("hypotheses", _status("hypotheses", at_risk), summary, details)
    summary = f"{counted(len(found), 'hypothesis', 'hypotheses')}, none unmarked" if found else "none found"
    return Answer("hypotheses", "ok", summary)


def _state(state: StateFile | None, digest: Digest, notes: Notes) -> Answer:
    if state is None:
        return Answer("state", "info", "no state file")
    warnings = state_warnings(state, digest, notes)
    name = os.path.basename(state.path)
    if warnings:
        return Answer("state", "warning", f"{name} is stale", tuple(warnings))
    if is_unedited(state):
        status: Status = "warning" if open_items(digest, notes) else "info"
        return Answer("state", status, f"{name} holds only what outlast copied: read it over, and add the next step")
    return Answer("state", "ok", f"{name} is current")


def _step(digest: Digest, worktree: Worktree) -> Answer:
    activity = digest.activity
    changes = [change for change in worktree.changes if os.path.basename(change.path) != FILE_NAME]
    committed = f"{counted(len(changes), 'uncommitted change')}" if changes else "work committed"
    git = f"commits unknown ({worktree.unknown})" if worktree.unknown else committed
    if failing := activity.failing:
        details = tuple(
            f"{one_line(f.call.command, COMMAND_CHARACTERS)} failed {counted(f.times, 'time')}" for f in failing
        )
        if digest.turns - max(failure.call.turn for failure in failing) > STALE_TURNS:
            return Answer("step", "info", f"a check failed earlier and has not passed since; {git}", details)
        return Answer("step", "warning", f"mid-debugging; {git}", details)
    started = tuple(f"in progress: {text}" for text, status in open_tasks(digest) if status == "in_progress")
    test = activity.last_test
    if test is None:
        tests = "no test run seen"
    elif activity.edited_since_test:
        tests = f"{counted(len(activity.edited_since_test), 'file')} edited since the tests ran"
    else:
        tests = "tests passing" if test.outcome == "ok" else "result of the last test run unknown"
    untested = activity.edited_since_test and not (test is None and not changes and not worktree.unknown)
    if started or untested or (is_cut_off(digest) and tests != "tests passing"):
        return Answer("step", "info", f"mid-step: {tests}; {git}", started)
    if changes or (test and test.outcome != "ok"):
        return Answer("step", "info", f"nearly a boundary: {tests}; {git}")
    return Answer("step", "ok", f"at a boundary: {tests}; {git}")


def old_output_share(context: ContextUse) -> float:
    """The harness's own count also covers its system prompt and tools, which a transcript lacks."""
    counted_characters = context.usage.context * _CHARACTERS_PER_TOKEN if context.usage else 0
    return context.old_output / max(context.total, counted_characters, 1)


def _context(context: ContextUse, compactions: int) -> Answer:
    usage = context.usage
    size = f"{usage.context:,} tokens" if usage else "the conversation"
    size += f" (window: {usage.window:,})" if usage and usage.window else ""
    earlier = f"; compacted {counted(compactions, 'time')} already" if compactions else ""
    return Answer("context", "info", f"old tool output is about {old_output_share(context):.0%} of {size}{earlier}")


def _advice(digest: Digest, answers: list[Answer]) -> tuple[Advice, str]:
    warned = {answer.question for answer in answers if answer.status == "warning"}
    retries = max((failure.times for failure in digest.activity.failing), default=0)
    fresh = "Run `outlast make --out HANDOVER.md` and start a new session from that file."
    if digest.compactions >= MANY_COMPACTIONS:
        return "hand-over", f"It has been compacted {digest.compactions} times, and each summary loses more. {fresh}"
    if digest.compactions and retries >= MANY_RETRIES:
        return (
            "hand-over",
            f"The same check has failed {retries} times, in a session that is compacted already. {fresh}",
        )
    steps = []
    if warned - {"step", "state"}:
        steps.append("Run `outlast state` and read over what it writes.")
    elif "state" in warned:
        steps.append("Bring the state file up to date: `outlast state` adds to it, and the rest is yours to edit.")
    if "step" in warned:
        steps.append("Get the failing check to pass if there is room: a summary keeps little of a debugging trail.")
    if steps:
        return "save-first", " ".join(steps)
    return "compact", "No firm rule and no failing check depends on the summary alone."
