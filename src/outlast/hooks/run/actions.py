"""What a hook does on each event. Each action first finds out, cheaply, whether there is anything to do."""

from __future__ import annotations

import json
import os
import sys
import time

from outlast.base.errors import OutlastError
from outlast.hooks.run import journal, places
from outlast.hooks.run.call import HookCall
from outlast.hooks.run.memory import SessionMemory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from outlast.carry.restore.compose import Restoration

SAVING = ("precompact", "sessionend")
RESTORING = ("inject", "deliver", "repeat", "rewrite")
WITHOUT_EVENT = ("reset", "refresh")

_SAME_EVENT_SECONDS = 120
_RESCANNED_BYTES = 1 << 20


def perform(call: HookCall) -> str:
    """The hook's answer; empty when it has none."""
    if call.action not in _ACTIONS:
        raise OutlastError(f"unknown action '{call.action}': run `outlast hook-install` again")
    if call.unreadable and call.action != "sessionend":
        raise OutlastError(call.unreadable)
    if call.is_subagent and not (call.action == "inject" and os.path.isfile(call.subagent_transcript)):
        return ""
    return _ACTIONS[call.action](call)


def announce(call: HookCall, message: str) -> None:
    """The line that scripts written for session-handover look for."""
    from outlast.base.wording import one_line

    print(one_line(f"session-handover {call.action}: {message}"), file=sys.stderr)


def _inject(call: HookCall) -> str:
    if call.event.get("source") != "compact" or _is_borrowed(call) or not _is_first_copy(call):
        return ""
    return _reply(call, _restoration(call, call.subagent_transcript))


def _steer(call: HookCall) -> str:
    if _is_borrowed(call) or not _is_first_copy(call):
        return ""
    from outlast.carry.restore.text import SUMMARY_REQUEST

    return SUMMARY_REQUEST


def _mark(call: HookCall) -> str:
    with SessionMemory.of(call) as memory:
        memory.facts |= {"marked": True, "transcript": call.transcript}
    return ""


def _deliver(call: HookCall) -> str:
    memory = SessionMemory.of(call)
    if not _is_due(call, memory):
        return ""
    with memory:
        # Parallel tool calls and a second copy of the hook wait here, and then find nothing due.
        if not _is_due(call, memory, advance=True):
            return ""
        restoration = _restoration(call, memory.facts.get("transcript", ""), memory.facts.get("compactions", -1))
        if call.route.get("signs"):
            memory.facts["compactions"] = restoration.compactions
    return _reply(call, restoration)


def _is_due(call: HookCall, memory: SessionMemory, *, advance: bool = False) -> bool:
    """Whether a compaction may have finished since the last delivery. `advance` records that it was seen."""
    facts, route = memory.facts, call.route
    if not facts.get("marked") and any(event["action"] == "mark" for event in route["events"]):
        return False
    if "signs" in route:
        log = call.path("watched") or facts.get("transcript") or call.transcript
        # Earlier parts of a log are soon deleted, so when a new one begins only the transcript can tell.
        if "watched" not in route or log == facts.get("log"):
            return os.path.exists(log) and _has_new_sign(call, memory, log, advance=advance)
        due, seen = True, {"log": log, "read": 0}
    elif "watched" in route:
        stamp = places.stamp(call.path("watched"))
        due, seen = stamp not in ("", facts.get("stamp")), {"stamp": stamp}
    else:
        due, seen = True, {"marked": ""}
    if advance:
        facts |= seen
    return due


def _has_new_sign(call: HookCall, memory: SessionMemory, transcript: str, *, advance: bool) -> bool:
    found, size = memory.finds_new(transcript, call.route["signs"])
    if advance:
        memory.facts["read"] = size
        return found
    # Without a sign, it is still worth taking the lock now and then, so as not to read the same bytes for ever.
    return found or size - int(memory.facts.get("read", 0)) > _RESCANNED_BYTES


def _repeat(call: HookCall) -> str:
    memory = SessionMemory.of(call)
    if not memory.facts.get("marked"):
        return ""
    restoration = _restoration(call)
    if not restoration.notice or memory.facts.get("announced") == restoration.compactions:
        return restoration.text
    with memory:
        memory.facts["announced"] = restoration.compactions
    return _reply(call, restoration)


def _rewrite(call: HookCall) -> str:
    request = call.event.get("llm_request")
    messages = request.get("messages") if isinstance(request, dict) else None
    if not messages:
        return ""
    opening = "".join(message["content"] for message in messages[:3])
    if not any(sign in opening for sign in call.route["signs"]):
        return ""
    memory, notice = SessionMemory.of(call), ""
    if _has_new_sign(call, memory, call.transcript, advance=False):
        with memory:
            if _has_new_sign(call, memory, call.transcript, advance=True):
                restoration = _restoration(call)
                memory.facts["text"], notice = restoration.text, restoration.notice
    text = memory.facts.get("text")
    if not text or text in opening:
        return answer(call, {}, notice)
    # The first message holds the summary, and adding to it leaves the order of calls and results alone.
    edited = [{**messages[0], "content": f"{messages[0]['content']}\n\n{text}"}, *messages[1:]]
    output = {"hookEventName": call.event.get("hook_event_name"), "llm_request": {"messages": edited}}
    return answer(call, {"hookSpecificOutput": output}, notice)


def _write_read_file(call: HookCall) -> str:
    from outlast.hooks.run.read_file import rewrite_read_file

    rewrite_read_file(call)
    return ""


def _write_handover(call: HookCall) -> str:
    from outlast.hooks.run.saving import save_handover

    return _report_saved(call, save_handover(call), None)


def _end_session(call: HookCall) -> str:
    from outlast.hooks.run.session_end import finish_apart, needs_more_time

    if not needs_more_time(call):
        return write_handoff(call)
    announce(call, finish_apart(call))
    return ""


def write_handoff(call: HookCall, *, markdown: bool = False, out: str | None = None) -> str:
    journal.note(call, "unfinished", journal.UNFINISHED)  # Stands if the harness ends this process.
    from outlast.hooks.run.saving import save_handoff

    return _report_saved(call, *save_handoff(call, markdown=markdown, out=out))


def _report_saved(call: HookCall, path: str, problem: str | None) -> str:
    journal.note(call, "failed" if problem else "wrote", problem or path)
    announce(call, f"wrote {path}")
    return ""


def _restoration(call: HookCall, transcript: str = "", delivered: int = -1) -> Restoration:
    from outlast.hooks.run.restoring import restoration

    return restoration(call, transcript or call.transcript, delivered)


def _reply(call: HookCall, restoration: Restoration) -> str:
    if "reply" not in call.route or not restoration.text:
        return answer(call, restoration.text or {}, restoration.notice)
    wrapper, _, key = call.route["reply"].rpartition(".")
    names = [event["name"] for event in call.route["events"] if event["action"] == call.action]
    event = next((name for name in names if name == call.event.get("hook_event_name")), names[0])
    fields = {key: restoration.text}
    return answer(call, {wrapper: {"hookEventName": event, **fields}} if wrapper else fields, restoration.notice)


def answer(call: HookCall, content: str | Mapping[str, object], notice: str) -> str:
    """What to print: plain text or a JSON object, with a line for the user where the harness can show one."""
    channel = call.route.get("notice") if notice else None
    if channel == "stderr":
        print(notice, file=sys.stderr)
    if isinstance(content, str):
        return content
    fields = {**content, channel: notice} if channel and channel != "stderr" else content
    return json.dumps(fields) if fields else ""


def _is_borrowed(call: HookCall) -> bool:
    """Cursor and Copilot CLI also run the hooks in Claude Code's settings, and have routes of their own."""
    from_cursor = "cursor_version" in call.event or "conversation_id" in call.event
    return from_cursor or os.path.basename(call.transcript) == "events.jsonl"


def _is_first_copy(call: HookCall) -> bool:
    """Installed for both the user and the project, a hook runs twice for one event. Only one copy answers."""
    claim = call.action + os.path.basename(call.subagent_transcript)
    try:
        with SessionMemory.of(call) as memory:
            scope, when = memory.facts.get(claim, (call.scope, 0))
            if scope != call.scope and abs(time.time() - when) < _SAME_EVENT_SECONDS:
                return False
            memory.facts[claim] = (call.scope, time.time())
    except OutlastError:
        return True  # With nowhere to keep a claim, twice is better than never.
    return True


_ACTIONS: dict[str, Callable[[HookCall], str]] = {
    "inject": _inject,
    "steer": _steer,
    "mark": _mark,
    "deliver": _deliver,
    "repeat": _repeat,
    "rewrite": _rewrite,
    "reset": _write_read_file,
    "refresh": _write_read_file,
    "precompact": _write_handover,
    "sessionend": _end_session,
}
