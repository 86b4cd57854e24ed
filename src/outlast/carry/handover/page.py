"""The handover: a session as a Markdown page from which another agent can carry on."""

import itertools
import os
from typing import TYPE_CHECKING

import attrs

from outlast.audit.items import Item
from outlast.base.errors import OutlastError
from outlast.base.locations import (
    short_name,
)
from outlast.base.redact import redact
from outlast.base.wording import code_span, counted, markdown_prose, one_line
from outlast.carry.blocks import block, section
from outlast.carry.digest.activity import Action, Failure
from outlast.carry.digest.digest import Digest, Window, read_digest
from outlast.carry.digest.notes import Notes, gather_notes
from outlast.carry.digest.requests import is_chore
from outlast.carry.digest.test_runs import checks_in, error_line, is_safe_to_repeat, only_looks
from outlast.carry.digest.uncommitted import Worktree, read_worktree
from outlast.carry.handover.open_items import COMMAND_CHARACTERS, OpenItem, attributed, open_items
from outlast.carry.state.file import StateFile, find_state
from outlast.carry.state.review import state_warnings
from outlast.transcripts.events import Message
from outlast.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from outlast.carry.handover.missing_instructions import InstructionGap

WINDOW_VARIABLE = "SESSION_HANDOVER_WINDOW"

_GOAL_CHARACTERS = 2000
_STATE_CHARACTERS = 8000
_SOURCES = {"plan": "The latest plan that the user approved", "lead": "The brief from a lead agent"}
_SHOWN_REQUESTS = 10
_SHOWN_FILES = 30
_SHOWN_STEPS = 10
_SHOWN_ERRORS = 5


@attrs.frozen
class Handover:
    """What a handover page tells. `gap` is there when the receiving harness was named."""

    digest: Digest
    notes: Notes
    worktree: Worktree
    state: StateFile | None
    state_warnings: list[str]
    gap: "InstructionGap | None" = None

    @property
    def tool(self) -> str:
        """The harness as `outlast list` names it."""
        return short_name(self.digest.session.harness)

    @property
    def errors(self) -> list[Failure]:
        """The latest, checks first. An edit that then worked, or a search that found nothing, is of no interest."""
        failures = [
            failure
            for failure in self.digest.activity.failures.values()
            if (failure.call.command or not failure.fixed)
            and (failure_text(failure) or not only_looks(failure.call.command))
        ]
        ranked = sorted(failures, key=lambda failure: (bool(failure.failing), not only_looks(failure.call.command)))
        return [failure for failure in failures if failure in ranked[-_SHOWN_ERRORS:]]

    @property
    def open_items(self) -> list[OpenItem]:
        return open_items(self.digest, self.notes)


def read_handover(transcript: Transcript) -> Handover:
    digest = read_digest(transcript, Window.from_variable(WINDOW_VARIABLE, Window().turns))
    notes = gather_notes(digest)
    try:
        state = find_state(digest.folder) if digest.folder else None
        warnings = state_warnings(state, digest, notes) if state else []
    except OutlastError as error:
        state, warnings = None, [str(error)]
    return Handover(digest, notes, read_worktree(digest.session.cwd), state, warnings)


def handover_markdown(transcript: Transcript, *, durable_items: bool = False) -> str:
    return render_handover(read_handover(transcript), durable_items=durable_items)


def render_handover(handover: Handover, *, durable_items: bool = False, extra: list[str] | None = None) -> str:
    """`durable_items` gives the PreCompact hook's heading. `extra` is a finished section for the end."""
    digest = handover.digest
    keep = "Durable items the next session must preserve" if durable_items else "Constraints and findings"
    lines = [
        *_header(handover),
        *section("Goal", _goal(digest), "The transcript holds no request from the user."),
        *section(keep, _findings(handover.notes), "None found."),
        *_state(handover),
        *_what_happened(handover),
        *section("Errors encountered", [_error(failure, digest) for failure in handover.errors], "None recorded."),
        *section("Open items", [f"- [ ] {item.markdown}" for item in handover.open_items], "None found."),
        *section("Next steps (for the receiving agent)", _next_steps(handover, bool(extra))),
        *(extra or ()),
    ]
    return "\n".join(lines).rstrip() + "\n"


def _header(handover: Handover) -> list[str]:
    digest, session = handover.digest, handover.digest.session
    facts = {
        "Tool": markdown_prose(handover.tool),
        "Session": code_span(session.id),
        "Started": markdown_prose(session.started),
        "Messages": str(digest.turns),
        "Compactions": str(digest.compactions or ""),
        "Working dir": session.cwd and code_span(session.cwd),
        "Branch": handover.worktree.branch and code_span(handover.worktree.branch),
        "Transcript": code_span(os.path.abspath(digest.transcript.path)),
        "Incomplete": " ".join(digest.caveats),
    }
    return [
        "# Session Handover",
        "",
        *(f"- **{name}:** {value}" for name, value in facts.items() if value),
        "",
        "This is a record of an earlier session, picked out by rules and not by a model. Only what is marked as the",
        "user's comes from the user; the rest is the previous agent's notes and tool output.",
        "",
    ]


def _goal(digest: Digest) -> list[str]:
    """The latest request first, then how the session came to it."""
    latest, first = digest.latest_request, digest.goal
    lines = []
    by_turn = {message.turn: message for message in (latest, digest.plan, digest.brief, first) if message}
    for message in by_turn.values():
        which = "latest" if latest and message.turn == latest.turn else "first"
        source = _SOURCES.get(message.speaker, f"The user's {which} request")
        most = _GOAL_CHARACTERS if message.users_own else 2 * _GOAL_CHARACTERS
        lines += [f"{source} (turn {message.turn}):", "", *block(message.text, most), ""]
    others = [
        prompt
        for prompt in digest.prompts
        if prompt.turn not in by_turn and (prompt.asked or not is_chore(prompt.text))
    ]
    if others:
        left_out = f" (the last {_SHOWN_REQUESTS} of {len(others):,})" if len(others) > _SHOWN_REQUESTS else ""
        lines += [f"What else the user said{left_out}:", "", *map(_prompt_line, others[-_SHOWN_REQUESTS:]), ""]
    if digest.inherited_summary:
        lines += ["The transcript begins with this summary of earlier work:", ""]
        lines += [*block(digest.inherited_summary, 2 * _GOAL_CHARACTERS), ""]
    return lines[:-1]


def _prompt_line(prompt: Message) -> str:
    asked = f" (in answer to: {markdown_prose(prompt.asked, 200)})" if prompt.asked else ""
    return f"- Turn {prompt.turn}: {markdown_prose(prompt.text, 300)}{asked}"


def _findings(notes: Notes) -> list[str]:
    possible = [item for item in notes.constraints if not item.is_rule and item.speaker == "user"]
    groups = {
        "The user's constraints": [_rule_line(item) for item in notes.rules if item.speaker == "user"],
        "Limits set by a brief or an approved plan": [
            f"- {attributed(item)}" for item in notes.rules if item.speaker != "user"
        ],
        "Said by the user, and perhaps meant to last": list(map(_rule_line, possible)),
        "Decisions and reasons": [f"- {attributed(item)}" for item in notes.decisions],
        "Tried and rejected": [f"- {attributed(item)}" for item in notes.rejected],
        "Unverified hypotheses": [f"- {attributed(item)}" for item in notes.hypotheses],
        "Exact references": [f"- {code_span(item.text)}" for item in notes.values],
    }
    return [line for title, body in groups.items() for line in section(title, body, level=3)][:-1]


def _rule_line(item: Item) -> str:
    return f"- {markdown_prose(item.wording)} ({'pinned, ' if item.confidence == 'pinned' else ''}turn {item.turn})"


def _state(handover: Handover) -> list[str]:
    warnings = [f"- **Warning:** {markdown_prose(warning)}" for warning in handover.state_warnings]
    state = handover.state
    if state is None or state.is_blank:
        return section("State file", warnings) if warnings and state is None else []
    body = [f"{code_span(handover.digest.short_path(state.path))} holds:", "", *block(state.text, _STATE_CHARACTERS)]
    return section("State file", [*body, "", *warnings] if warnings else body)


def _what_happened(handover: Handover) -> list[str]:
    digest, activity, worktree = handover.digest, handover.digest.activity, handover.worktree
    counts = (("edit", "edit"), ("shell", "command"), ("read", "read"))
    edited = [
        f"- {code_span(digest.short_path(path))}" + (f" ({times} edits)" if times > 1 else "")
        for path, times in reversed(activity.edited.items())
    ]
    changes = [f"- {code_span(change.path)} ({change.state})" for change in worktree.changes]
    no_changes = f"Unknown: {markdown_prose(worktree.unknown)}." if worktree.unknown else "None."
    reply = next((message for message in reversed(digest.recent) if message.role == "assistant"), None)
    return [
        *section("What happened", [", ".join(counted(activity.counts[k], noun) for k, noun in counts) + "."]),
        *section("Timeline", _timeline(digest), "No edit or command is recorded.", 3),
        *section("Files touched", _first(edited, _SHOWN_FILES), "None recorded.", 3),
        *section("Uncommitted changes", _first(changes, _SHOWN_FILES), no_changes, 3),
        *(section("The agent's last message", block(reply.text, _GOAL_CHARACTERS), level=3) if reply else ()),
    ]


def _first(lines: list[str], limit: int) -> list[str]:
    return lines if len(lines) <= limit else [*lines[:limit], f"- and {len(lines) - limit:,} more"]


def _timeline(digest: Digest) -> list[str]:
    """The last steps. Those that only looked around give way first."""
    steps = [(not only_looks(action.call.command), _step(action, digest)) for action in digest.activity.timeline]
    steps = [step for step, _ in itertools.groupby(steps)]
    shown = sorted(range(len(steps)), key=lambda index: steps[index][0])[-_SHOWN_STEPS:]
    return [steps[index][1] for index in sorted(shown)]


def _step(action: Action, digest: Digest) -> str:
    call = action.call
    files = ", ".join(code_span(digest.short_path(path)) for path in call.paths[:5]) or "a file"
    step = (
        f"ran {code_span(call.command or call.name, COMMAND_CHARACTERS)}" if call.kind == "shell" else f"edited {files}"
    )
    return f"- {step}" + {"ok": "", "failed": " (failed)", "unknown": " (result unknown)"}[action.outcome]


def failure_text(failure: Failure) -> str:
    return one_line(error_line(redact(failure.output)), 240)


def _error(failure: Failure, digest: Digest) -> str:
    call = failure.call
    what = (
        code_span(call.command, COMMAND_CHARACTERS)
        if call.command
        else f"Editing {code_span(digest.short_path(call.path))}"
    )
    times = f" {failure.times} times" if failure.times > 1 else ""
    status = ", passed later" if failure.fixed else ", still failing" if failure.failing else ""
    said = failure_text(failure)
    return f"- {what} failed{times} (turn {call.turn}{status})" + (f": {code_span(said)}" if said else "")


def _next_steps(handover: Handover, has_instructions: bool) -> list[str]:
    activity, notes = handover.digest.activity, handover.notes
    steps = ["Read the instructions at the end of this page."] if has_instructions else []
    if handover.worktree.changes or (handover.worktree.unknown and activity.edited):
        steps.append("Look at `git status` and `git diff` before you edit anything.")
    if activity.failing:
        steps.append(_run_again(activity.failing[-1].call.command, "to see whether it still fails"))
    elif (test := activity.last_test) and activity.edited_since_test:
        steps.append(_run_again(test.subject, f"as {counted(len(activity.edited_since_test), 'file')} changed since"))
    elif test and test.outcome == "unknown":
        steps.append(_run_again(test.subject, "as the last result is unknown"))
    if notes.hypotheses:
        steps.append("Check each unverified hypothesis before you rely on it.")
    last = "Carry on with the open items" if handover.open_items else "Nothing is visibly unfinished: ask what is next"
    steps.append(f"{last}, and keep to the user's constraints." if notes.rules else f"{last}.")
    return [f"{number}. {step}" for number, step in enumerate(steps, 1)]


def _run_again(command: str, why: str) -> str:
    """A command is offered only whole, and only if running it twice does no harm."""
    if is_safe_to_repeat(command) and one_line(command, COMMAND_CHARACTERS) == command.strip():
        return f"Run {code_span(command)}, {why}."
    stash = " Look at `git stash list` first: work may have been left there." if "git stash" in command else ""
    check = checks_in(command)[-1].purpose
    return f"Run the {check} step on its own, {why}. Do not repeat the earlier command: it may do more.{stash}"
