"""One scripted reply, as each of four model APIs would send it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import attrs

Json = dict[str, Any]

_SIGNATURE = "c2NyaXB0ZWQ="


@attrs.frozen
class ScriptedCall:
    """A tool call for the harness to carry out. Only the Responses API has namespaces, and tools that take text."""

    tool: str
    arguments: Mapping[str, object] | str
    namespace: str | None = None


@attrs.frozen
class Reply:
    """What the model answers. `tokens` is the size of the prompt that it reports. `reasoning` comes before the text."""

    text: str = ""
    calls: tuple[ScriptedCall, ...] = ()
    tokens: int | None = None
    reasoning: str = ""


@attrs.frozen
class Response:
    """An HTTP response's content."""

    content_type: str
    body: bytes


def _values(value: object) -> Iterator[object]:
    yield value
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)


def nested_strings(value: object) -> Iterator[str]:
    """Every string in a JSON value, so that no field of a request escapes a search."""
    return (each for each in _values(value) if isinstance(each, str))


def nested_tables(value: object) -> Iterator[Json]:
    return (each for each in _values(value) if isinstance(each, dict))


def _document(value: Json) -> Response:
    return Response("application/json", json.dumps(value).encode())


def _stream(events: Iterable[Json], *, named: bool = False, end: str = "") -> Response:
    frames = [(f"event: {event['type']}\n" if named else "") + f"data: {json.dumps(event)}\n\n" for event in events]
    return Response("text/event-stream", ("".join(frames) + end).encode())


def _anthropic_messages(request: Json, reply: Reply, serial: int) -> Response:
    blocks: list[Json] = []
    if reply.reasoning:
        blocks.append({"type": "thinking", "thinking": reply.reasoning, "signature": _SIGNATURE})
    if reply.text:
        blocks.append({"type": "text", "text": reply.text})
    blocks += [
        {"type": "tool_use", "id": f"toolu_{serial:04}_{index}", "name": call.tool, "input": call.arguments}
        for index, call in enumerate(reply.calls)
    ]
    ending = {"stop_reason": "tool_use" if reply.calls else "end_turn", "stop_sequence": None}
    usage = {
        "input_tokens": reply.tokens,
        "output_tokens": 0,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": 0,
    }
    message = {"id": f"msg_{serial:04}", "type": "message", "role": "assistant", "model": request.get("model")}
    if not request.get("stream"):
        return _document({**message, **ending, "content": blocks, "usage": usage})
    events: list[Json] = [{"type": "message_start", "message": {**message, "content": [], "usage": usage}}]
    for index, block in enumerate(blocks):
        events += _anthropic_block(index, block)
    events += [{"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]
    return _stream(events, named=True)


def _anthropic_block(index: int, block: Json) -> list[Json]:
    if block["type"] == "text":
        opening, deltas = {**block, "text": ""}, [{"type": "text_delta", "text": block["text"]}]
    elif block["type"] == "thinking":
        opening = {**block, "thinking": "", "signature": ""}
        deltas = [{"type": f"{name}_delta", name: block[name]} for name in ("thinking", "signature")]
    else:
        opening = {**block, "input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    return [
        {"type": "content_block_start", "index": index, "content_block": opening},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index},
    ]


def _openai_responses(request: Json, reply: Reply, serial: int) -> Response:
    text = [{"type": "output_text", "text": reply.text}]
    items: list[Json] = []
    if reply.reasoning:
        summary = [{"type": "summary_text", "text": reply.reasoning}]
        items.append({"type": "reasoning", "id": f"rs_{serial}", "summary": summary, "encrypted_content": _SIGNATURE})
    if reply.text:
        items.append({"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": text})
    items += [
        {"id": f"fc_{serial}_{index}", "call_id": f"call_{serial}_{index}", **_call_item(call)}
        for index, call in enumerate(reply.calls)
    ]
    identity = {"id": f"resp_{serial}"}
    usage = {"input_tokens": reply.tokens, "output_tokens": 0, "total_tokens": reply.tokens}
    if not request.get("stream"):
        return _document({**identity, "object": "response", "status": "completed", "output": items, "usage": usage})
    events: list[Json] = [{"type": "response.created", "response": identity}]
    events += [{"type": "response.output_item.done", "item": item} for item in items]
    return _stream([*events, {"type": "response.completed", "response": {**identity, "usage": usage}}], named=True)


def _call_item(call: ScriptedCall) -> Json:
    namespace = {"namespace": call.namespace} if call.namespace else {}
    if isinstance(call.arguments, str):
        return {"type": "custom_tool_call", "name": call.tool, "input": call.arguments, **namespace}
    return {"type": "function_call", **_function(call), **namespace}


def _function(call: ScriptedCall) -> Json:
    return {"name": call.tool, "arguments": json.dumps(call.arguments)}


def _chat_completions(request: Json, reply: Reply, serial: int) -> Response:
    message: Json = {"role": "assistant", "content": reply.text or None}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    if reply.calls:
        message["tool_calls"] = [
            {"index": index, "id": f"call_{serial}_{index}", "type": "function", "function": _function(call)}
            for index, call in enumerate(reply.calls)
        ]
    head = {"id": f"chatcmpl-{serial}", "created": 1, "model": request.get("model")}
    ending = {"index": 0, "finish_reason": "tool_calls" if reply.calls else "stop"}
    usage = {"prompt_tokens": reply.tokens, "completion_tokens": 0, "total_tokens": reply.tokens}
    if not request.get("stream"):
        choices = [{**ending, "message": message}]
        return _document({**head, "object": "chat.completion", "choices": choices, "usage": usage})
    head["object"] = "chat.completion.chunk"
    chunks: list[Json] = [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{**ending, "delta": {}}], "usage": usage},
    ]
    return _stream(chunks, end="data: [DONE]\n\n")


def _gemini_content(reply: Reply) -> Json:
    parts: list[Json] = [{"text": reply.reasoning, "thought": True}] if reply.reasoning else []
    parts += [{"text": reply.text}] if reply.text else []
    parts += [{"functionCall": {"name": call.tool, "args": call.arguments}} for call in reply.calls]
    return {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": reply.tokens, "candidatesTokenCount": 0, "totalTokenCount": reply.tokens},
    }


Encoder = Callable[[Json, Reply, int], Response]

_ENCODERS: dict[str, Encoder] = {
    "/messages": _anthropic_messages,
    "/responses": _openai_responses,
    "/chat/completions": _chat_completions,
    ":generateContent": lambda _request, reply, _serial: _document(_gemini_content(reply)),
    ":streamGenerateContent": lambda _request, reply, _serial: _stream([_gemini_content(reply)]),
}
_COUNT_KEYS = {"/messages/count_tokens": "input_tokens", ":countTokens": "totalTokens"}


def encoder_for(path: str) -> Encoder | None:
    """The protocol that a request's path belongs to."""
    return next((encoder for ending, encoder in _ENCODERS.items() if path.endswith(ending)), None)


def token_count(path: str, tokens: int) -> Response | None:
    """The answer, if the path asks only for a count."""
    return next((_document({key: tokens}) for ending, key in _COUNT_KEYS.items() if path.endswith(ending)), None)
