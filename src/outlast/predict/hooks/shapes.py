"""Whether what a hook prints has a shape that the harness passes on to the model."""

import functools
import json
import re
from typing import Any

from outlast.base.values import lookup
from outlast.catalogue.kinds.hooks import HookOutput
from outlast.predict.context.keys import type_fault

_PLAIN = frozenset({"text", "unbraced", "prose", "anything"})
_NOT_KEYS = _PLAIN | {"stderr"}
_BLOCKS = re.compile(rb"exit ?\(?2|[dD]ecision")
_WRAPPER = b"hookSpecificOutput"
_BUILDS_JSON = re.compile(rb"systemMessage|\bjq -\w{0,3}n|(?:print|log|write)\((?:json\.dumps|JSON\.stringify)")
_PRINTS_BRACKET = re.compile(rb"""(?:print\(f?|log\(|stdout\.write\(f?)["'`]\[\w""")
_UNKNOWN = "$"
_FILLED_VALUE = re.compile(r'(?:(?<=":)|(?<=": ))(?:\$\w++|\$\{\w++\}|%s)')
_BRACKET_FIRST = "what begins with a bracket is taken for JSON"


def why_dropped(rule: HookOutput, event: str, text: str, *, is_stderr: bool, is_certain: bool = False) -> str | None:
    """Unless it `is_certain`, `text` is what all of the hook's branches print, one after another."""
    if is_stderr:
        return None if "stderr" in rule.accepts else f"what a {event} hook writes to stderr is not sent"
    if not rule.accepts:
        return f"what a {event} hook prints is not added to the conversation"
    text = text.strip().removesuffix("\\n")
    filled = _FILLED_VALUE.sub(json.dumps(_UNKNOWN), text)
    reply, is_braced = _json_object(filled), text.startswith("{") and text.endswith("}")
    malformed = _syntax_fault(event, text) if is_certain else None
    plain = {
        "anything": True,
        "text": bool(malformed) or (reply is None and (is_certain or not is_braced)),
        "unbraced": not is_braced,
        "prose": not text.startswith(("{", "[")),
    }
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
    if "prose" in rule.accepts and text.startswith("["):
        return f"its output begins with `[`, and {_BRACKET_FIRST}"
    if not any(_has_key(text, reply, key) for key in keys):
        return _must_print(rule, event) + (", not `systemMessage`" if '"systemMessage"' in text else "")
    key = rule.event_key
    if key and lookup(reply, key.rpartition(".")[0]) is not None and lookup(reply, key) not in (event, _UNKNOWN):
        return f"its JSON must have `{key}` set to {event}"
    if filled == text and isinstance(reply, dict) and (fault := type_fault(reply, rule.types)):
        return f"in its JSON, {fault}"
    return malformed if rule.types else None


def _syntax_fault(event: str, text: str) -> str | None:
    """What `printf` or a variable fills in is not known, so such text is not judged."""
    if "%s" in text or "$" in text:
        return None
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" or not error.pos:
            return f"a {event} hook must print one JSON object and nothing else"
        return f"its JSON is not valid: {error.msg.lower().removesuffix(' at')}"
    except (ValueError, RecursionError):
        return None
    return None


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
    is_json = is_meant_as_context(code) or _BUILDS_JSON.search(code)
    if missing and (is_json or _PLAIN.isdisjoint(rule.accepts)):
        return f"{_must_print(rule, event)}, and its code never names `{missing[0]}`"
    if missing and "prose" in rule.accepts and _PRINTS_BRACKET.search(code):
        return f"its code prints a line that begins with `[`, and {_BRACKET_FIRST}"
    return None


def what_to_look_for(rule: HookOutput, event: str) -> str:
    """The advice on a program whose output cannot be foreseen."""
    return f"Run it by hand: {_must_print(rule, event)}, and exit with 0." if _json_keys(rule) else ""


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
