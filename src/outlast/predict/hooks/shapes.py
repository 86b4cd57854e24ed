"""Whether what a hook prints has a shape that the harness passes on to the model."""

import functools
import json
import re
from typing import Any

from outlast.base.values import lookup
from outlast.catalogue.kinds.hooks import HookOutput
from outlast.predict.context.keys import type_fault

_PLAIN = frozenset({"text", "prose", "anything"})
_NOT_KEYS = _PLAIN | {"stderr"}
_BLOCKS = re.compile(rb"exit ?\(?2|[dD]ecision")
_WRAPPER = b"hookSpecificOutput"


def why_dropped(rule: HookOutput, event: str, text: str, *, is_stderr: bool, is_certain: bool = False) -> str | None:
    """Unless it `is_certain`, `text` is what all of the hook's branches print, one after another."""
    if is_stderr:
        return None if "stderr" in rule.accepts else f"what a {event} hook writes to stderr is not sent"
    if not rule.accepts:
        return f"what a {event} hook prints is not added to the conversation"
    reply = _json_object(text)
    plain = {"anything": True, "text": reply is None, "prose": not text.lstrip().startswith(("{", "["))}
    if any(plain.get(shape) for shape in rule.accepts):
        return None
    keys = _json_keys(rule)
    if not keys:
        is_stderr_only = rule.accepts == ("stderr",)
        return (
            f"only what a {event} hook writes to stderr is sent"
            if is_stderr_only
            else f"a {event} hook's JSON is not sent"
        )
    if not any(_has_key(text, reply, key) for key in keys):
        return _must_print(rule, event) + (", not `systemMessage`" if lookup(reply, "systemMessage") else "")
    key = rule.event_key
    if key and lookup(reply, key.rpartition(".")[0]) is not None and lookup(reply, key) != event:
        return f"its JSON must have `{key}` set to {event}"
    if isinstance(reply, dict):
        return (fault := type_fault(reply, rule.types)) and f"in its JSON, {fault}"
    is_crowded = rule.types and is_certain and _has_more_than_json(text)
    return f"a {event} hook must print one JSON object and nothing else" if is_crowded else None


def _has_more_than_json(text: str) -> bool:
    """What `printf` or a variable fills in is not known, so it does not count."""
    before, brace, rest = text.partition("{")
    try:
        end = json.JSONDecoder(strict=False).raw_decode(brace + rest)[1]
    except (ValueError, RecursionError):
        return False
    around = (before + rest[end - 1 :]).replace("\\n", "").strip()
    return bool(around) and "%s" not in text and "$" not in around


def may_be_heard(rule: HookOutput, code: bytes) -> bool:
    """Whether a script that does more than can be read may yet wrap its text as the harness wants, or fail with it."""
    return b"exit 2" in code or any(key.rpartition(".")[2].encode() in code for key in _json_keys(rule))


def doubt_about(rule: HookOutput, event: str, code: bytes) -> str | None:
    """Why a program's output is probably dropped, going by the keys that its code names."""
    keys = [key.removeprefix("**.") for key in _json_keys(rule)]
    if not keys or (_BLOCKS.search(code) and not is_meant_as_context(code)):
        return None
    *tables, last = keys[0].split(".")
    needed = [*tables, last, *(rule.event_key or "").split(".")[-1:]]
    missing = [name for name in needed if name.encode() not in code]
    if not missing and not tables and _WRAPPER in code:
        return f"a {event} hook must print `{last}` at the top level, and its code may nest it in `{_WRAPPER.decode()}`"
    is_json = is_meant_as_context(code) or b"systemMessage" in code
    if missing and (is_json or _PLAIN.isdisjoint(rule.accepts)):
        return f"{_must_print(rule, event)}, and its code never names `{missing[0]}`"
    return None


def is_meant_as_context(code: bytes) -> bool:
    return b"additionalContext" in code or b"additional_context" in code


def _must_print(rule: HookOutput, event: str) -> str:
    form = "JSON" if _PLAIN.isdisjoint(rule.accepts) else "plain text or JSON"
    key = _json_keys(rule)[0].removeprefix("**.")
    return f"a {event} hook must print {form} with `{key}`{'' if '.' in key else ' at the top level'}"


def shape_to_print(rule: HookOutput, event: str) -> str:
    """A sentence with the output that is sent. Empty if no JSON is."""
    reply: dict[str, Any] = {}
    for key, value in ((rule.event_key, event), *((key, "TEXT") for key in _json_keys(rule)[:1])):
        if key:
            *tables, last = key.removeprefix("**.").split(".")
            functools.reduce(lambda table, name: table.setdefault(name, {}), tables, reply)[last] = value
    return f"Print `{json.dumps(reply)}`, and exit with 0." if _json_keys(rule) else ""


def _json_keys(rule: HookOutput) -> list[str]:
    return [shape for shape in rule.accepts if shape not in _NOT_KEYS]


def _has_key(text: str, reply: object, key: str) -> bool:
    """A command can build JSON from pieces, so text that does not parse is judged by the key's name alone."""
    if reply is None or key.startswith("**."):
        return key.rpartition(".")[2] in text
    return bool(value := lookup(reply, key)) and not isinstance(value, list)


def _json_object(text: str) -> object:
    try:
        return json.loads(text, strict=False) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None
