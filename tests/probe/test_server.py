import http.client
import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.probe.drivers.registry import DRIVERS
from outlast.probe.model.protocols import Reply, ScriptedCall, nested_strings
from outlast.probe.model.server import Request, ScriptedModel, serving

READ = ScriptedCall("read", {"path": "é.md"})
PATHS = ["/v1/messages", "/v1/responses", "/v1/chat/completions", "/v1beta/models/m:streamGenerateContent"]


def scripted(*replies, **options):
    model = ScriptedModel(lambda request: request.body.get("kind", "main"), **options)
    model.queue(replies)
    return model


def answer(path, reply, **body):
    text = scripted(reply).answer(path, {}, json.dumps(body).encode()).body.decode()
    if not body.get("stream"):
        return json.loads(text)
    return [json.loads(line[6:]) for line in text.splitlines() if line.startswith("data: {")]


def test_anthropic_messages_stream_each_block_and_stop_for_a_tool():
    events = answer("/v1/messages", Reply("Hi", (READ,), 7), stream=True)
    block = ["content_block_start", "content_block_delta", "content_block_stop"]
    assert [event["type"] for event in events] == ["message_start", *block, *block, "message_delta", "message_stop"]
    assert json.loads(events[5]["delta"]["partial_json"]) == READ.arguments
    assert (events[-2]["delta"]["stop_reason"], events[-2]["usage"]["input_tokens"]) == ("tool_use", 7)


def test_openai_responses_complete_with_usage():
    _, call, end = answer("/v1/responses", Reply("", (READ,), 7), stream=True)
    assert (call["item"]["name"], json.loads(call["item"]["arguments"])) == ("read", READ.arguments)
    assert (end["type"], end["response"]["usage"]["total_tokens"]) == ("response.completed", 7)


def test_chat_completions_give_parallel_calls_their_own_ids():
    choice = answer("/v1/chat/completions", Reply("", (READ, READ)))["choices"][0]
    assert choice["finish_reason"] == "tool_calls"
    assert len({call["id"] for call in choice["message"]["tool_calls"]}) == 2


def test_gemini_gets_one_finished_candidate():
    document = answer("/v1beta/models/m:generateContent", Reply("", (READ,), 7))
    assert document["candidates"][0]["content"]["parts"] == [{"functionCall": {"name": "read", "args": READ.arguments}}]
    assert document["usageMetadata"]["promptTokenCount"] == 7


@given(st.sampled_from(PATHS), st.text(min_size=1))
def test_any_text_arrives_whole_in_every_protocol(path, text):
    assert text in nested_strings(answer(path, Reply(text), stream=True))


@given(st.sampled_from(PATHS), st.binary() | st.sampled_from([b"[]", b"[" * 10**5, b"null"]))
def test_a_body_that_is_no_request_is_not_kept(path, data):
    model = scripted()
    assert (model.answer(path, {}, data) is None) == (not model.requests)


def test_summaries_side_jobs_and_counts_do_not_use_up_the_script():
    model = scripted(Reply("first"), summary_form="<s>{}</s>")
    model.summary = "Short {braces}."
    assert b"<s>Short {braces}.</s>" in model.answer("/v1/messages", {}, b'{"kind": "summary"}').body
    model.answer("/v1/messages", {}, b'{"kind": "side"}')
    assert json.loads(model.answer("/v1/messages/count_tokens", {}, b" " * 40).body) == {"input_tokens": 10}
    assert b"first" in model.answer("/v1/messages", {}, b"{}").body
    assert [request.kind for request in model.requests] == ["summary", "side", "main"]


def test_it_serves_models_over_http_and_nothing_else():
    model, listener = scripted(Reply("Hi")), socket.create_server(("127.0.0.1", 0))

    def status(method, path):
        connection = http.client.HTTPConnection(*listener.getsockname())
        connection.request(method, path, b'{"a": [{"b": "deep"}]}' if method == "POST" else None, {"X-Why": "test"})
        with connection.getresponse() as response:
            return response.status

    with serving(model, listener):
        asked = [("POST", "/v1/messages?beta=true"), ("POST", "/telemetry"), ("GET", "/v1/models")]
        assert [status(*request) for request in asked] == [200, 404, 404]
    assert [(request.text, request.headers["x-why"]) for request in model.requests] == [("deep", "test")]


@pytest.mark.parametrize("quoted", ["Respond with TEXT ONLY", "create a detailed summary of the conversation"])
def test_instructions_that_quote_the_summariser_are_not_taken_for_it(quoted):
    def kind(*texts):
        message = {"role": "user", "content": [{"type": "text", "text": text} for text in texts]}
        return DRIVERS["claude-code"].classify(Request("/v1/messages", {}, {"tools": [1], "messages": [message]}))

    assert (kind(quoted, "Hello."), kind("Hello.", quoted)) == ("main", "summary")
