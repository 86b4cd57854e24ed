"""Whether what a hook prints has a shape that the harness passes on to the model."""

import json

from outlast.base.values import lookup
from outlast.catalogue.kinds.hooks import HookOutput

_NOT_KEYS = ("text", "prose", "stderr", "anything")


def why_dropped(rule: HookOutput, event: str, text: str, *, is_stderr: bool) -> str | None:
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
        return f"a {event} hook's JSON is not sent"
    if not any(_has_key(text, reply, key) for key in keys):
        form = "JSON" if plain.keys().isdisjoint(rule.accepts) else "plain text or JSON"
        return f"a {event} hook must print {form} with `{keys[0].removeprefix('**.')}`"
    key = rule.event_key
    if key and lookup(reply, key.rpartition(".")[0]) is not None and lookup(reply, key) != event:
        return f"its JSON must have `{key}` set to {event}"
    return None


def may_be_heard(rule: HookOutput, code: bytes) -> bool:
    """Whether a script that does more than can be read may yet wrap its text as the harness wants, or fail with it."""
    return b"exit 2" in code or any(key.rpartition(".")[2].encode() in code for key in _json_keys(rule))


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
