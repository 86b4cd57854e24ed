"""Whether this is a good moment to compact, and what to tell the summariser."""

import os
from typing import Literal

import attrs

from outlast.audit.items import Item
from outlast.base.wording import counted, one_line
from outlast.carry.digest.digest import ContextUse, Digest
from outlast.carry.digest.notes import Notes, gather_notes, open_tasks
from outlast.carry.digest.uncommitted import Worktree
from outlast.carry.handover.missing_instructions import Lasting
from outlast.carry.ready.lifespans import Lifespan, lifespan
from outlast.carry.state.file import FILE_NAME, StateFile
from outlast.carry.state.review import state_warnings
from outlast.carry.state.update import Offer, offers_from, unwritten
from outlast.carry.state.written import Written
from outlast.catalogue.source import bundled_behaviour

Advice = Literal["compact", "save-first", "hand-over"]
Status = Literal["ok", "warning", "info"]

MANY_COMPACTIONS = 3
MANY_RETRIES = 3

_CHARACTERS_PER_TOKEN = 4
_COMMAND_CHARACTERS = 100
_INSTRUCTION_CHARACTERS = 2500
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
    digest: Digest, state: StateFile | None, worktree: Worktree, lasting: Lasting, *, restore_hook: bool
) -> Readiness:
    notes = gather_notes(digest)
    folder = os.path.dirname(os.path.abspath(state.path)) if state else digest.folder
    # The edited files are left out: git shows them.
    offers = [offer for offer in offers_from(digest, notes, folder) if offer.item.role != "tool"]
    restored = restore_hook and _fit_the_hook(digest, notes.constraints)
    in_files = Written(line for text in lasting.instructions for line in text.splitlines())
    unsaved = [
        offer
        for offer in (unwritten(state, offers) if state else offers)
        if not (restored and offer.section == "constraints")
        and not (offer.item.role == "user" and offer.item.turn in lasting.user_turns)
        and not in_files.holds(offer.item)
    ]
    answers = [
        *(_saved(section, offers, unsaved) for section in _NOUNS),
        _hypotheses(notes.hypotheses, unsaved, state),
        _state(state, digest, notes),
        _step(digest, worktree),
        _context(digest.context, digest.compactions),
    ]
    rules: dict[Lifespan, list[str]] = {"durable": [], "temporary": [], "verify": []}
    for rule in notes.constraints:
        if not in_files.holds(rule):
            rules[lifespan(rule.text)].append(rule.text)
    path = state.path if state else None
    instruction = _instruction(digest, notes, digest.short_path(path) if path else None)
    remarks = digest.caveats + lasting.notes
    if restore_hook:
        remarks.append("The restore hook is installed: it puts back your own words and the state file.")
    elif state:
        remarks.append("Nothing gives the state file to the model unasked. `outlast hook-install restore` would.")
    return Readiness(digest, path, answers, rules, *_advice(digest, answers), instruction, remarks)


def _fit_the_hook(digest: Digest, constraints: list[Item]) -> bool:
    """Constraints go first within the hook's cap, but its framing takes room too."""
    cap: int = bundled_behaviour(f"{digest.session.harness}/restore")["cap"]
    return sum(len(rule.text) for rule in constraints) < cap // 2


def _saved(section: str, offers: list[Offer], unsaved: list[Offer]) -> Answer:
    total = sum(offer.section == section for offer in offers)
    lacking = tuple(offer.item.text for offer in unsaved if offer.section == section)
    name = "values" if section == "references" else section
    if lacking:
        return Answer(name, "warning", f"{len(lacking)} of {total} only in the conversation", lacking)
    return Answer(name, "ok", f"{counted(total, *_NOUNS[section])}, none at risk" if total else "none found")


def _hypotheses(found: list[Item], unsaved: list[Offer], state: StateFile | None) -> Answer:
    firm = ("constraints", "decisions", "references")
    settled = Written(entry.text for name in firm for entry in (state.entries(name) if state else ()))
    unmarked = [offer.item for offer in unsaved if offer.section == "hypotheses"]
    details = tuple(
        item.text + (" (the state file has it as settled)" if settled.mentions(item) else "") for item in unmarked
    )
    if details:
        return Answer("hypotheses", "warning", f"{len(details)} of {len(found)} not marked as unverified", details)
    return Answer(
        "hypotheses",
        "ok",
        f"{counted(len(found), 'hypothesis', 'hypotheses')}, none unmarked" if found else "none found",
    )


def _state(state: StateFile | None, digest: Digest, notes: Notes) -> Answer:
    if state is None:
        return Answer("state", "info", "no state file")
    warnings = state_warnings(state, digest, notes)
    name = os.path.basename(state.path)
    return (
        Answer("state", "warning", f"{name} is stale", tuple(warnings))
        if warnings
        else Answer("state", "ok", f"{name} is current")
    )


def _step(digest: Digest, worktree: Worktree) -> Answer:
    activity = digest.activity
    changes = [change for change in worktree.changes if os.path.basename(change.path) != FILE_NAME]
    committed = f"{counted(len(changes), 'uncommitted change')}" if changes else "work committed"
    git = f"commits unknown ({worktree.unknown})" if worktree.unknown else committed
    if failing := activity.failing:
        details = tuple(
            f"{one_line(f.call.command, _COMMAND_CHARACTERS)} failed {counted(f.times, 'time')}" for f in failing
        )
        return Answer("step", "warning", f"mid-debugging; {git}", details)
    started = tuple(f"in progress: {text}" for text, status in open_tasks(digest) if status == "in_progress")
    test = activity.last_test
    if test is None:
        tests = "no test run seen"
    elif activity.edited_since_test:
        tests = f"{counted(len(activity.edited_since_test), 'file')} edited since the tests ran"
    else:
        tests = "tests passing"
    untested = activity.edited_since_test and not (test is None and not changes and not worktree.unknown)
    if started or untested or changes:
        return Answer(
            "step", "info", f"{'mid-step' if started or untested else 'nearly a boundary'}: {tests}; {git}", started
        )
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
    if warned - {"step"}:
        steps.append("Run `outlast state` and read over what it writes.")
    if "step" in warned:
        steps.append("Get the failing check to pass if there is room: a summary keeps little of a debugging trail.")
    if steps:
        return "save-first", " ".join(steps)
    return "compact", "Nothing that was found depends on the summary alone."


def _instruction(digest: Digest, notes: Notes, state_path: str | None) -> str:
    """One line. Constraints all go in; the rest as room allows, the latest first."""
    failing = [Item("value", one_line(f.call.command, _COMMAND_CHARACTERS), "tool", 0) for f in digest.activity.failing]
    groups = (
        ("Keep these constraints word for word:", notes.constraints),
        ("Still failing:", failing),
        ("Keep as tried and rejected, with the reason:", notes.rejected),
        ("Keep as unverified, not as fact:", notes.hypotheses),
        ("Keep these values exactly:", notes.values),
    )
    parts = ["/compact Keep the goal, the next step, and each decision with its reason."]
    for lead, items in groups:
        room = _INSTRUCTION_CHARACTERS - sum(map(len, parts))
        quoted: list[str] = []
        for item in reversed(items):
            room -= len(item.text)
            if room > 0 or item.kind == "constraint":
                quoted.insert(0, f'"{one_line(item.text)}"')
        parts += [f"{lead} {' '.join(quoted)}"] if quoted else []
    parts += [f"Say that {one_line(state_path)} holds the working state and is to be read first."] if state_path else []
    return " ".join([*parts, "Leave out old tool output."])
