"""A model that says what it is told to, and keeps every request."""

import contextlib
import http.server
import json
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal

import attrs

from outlast.probe.model.protocols import Json, Reply, Response, encoder_for, nested_strings, token_count

Kind = Literal["main", "subagent", "summary", "side"]

SUMMARY = "The user and the agent looked around the project. Nothing is pending."

_BYTES_PER_TOKEN = 4
_MAX_REQUEST_BYTES = 256 * 1024 * 1024


@attrs.frozen
class Request:
    """One request to the model: a turn of the agent or a subagent, a call for a summary, or a side job."""

    path: str
    headers: Mapping[str, str] = attrs.field(repr=False)
    body: Json = attrs.field(repr=False)
    kind: Kind = "main"

    @property
    def model(self) -> str:
        """The model's name, which one API has in the path."""
        return str(self.body.get("model") or self.path.rpartition("/")[2].partition(":")[0])

    @property
    def text(self) -> str:
        return "\n".join(nested_strings(self.body))


class ScriptedModel:
    """A stand-in for a model. It answers main requests from a queue, and summary requests with `summary`.

    It reports `tokens` as each prompt's size, or a realistic size when that is None. If `prompt` is set, a turn that
    holds neither that nor the summary is outside the main conversation, and so a subagent's.
    """

    def __init__(
        self, classify: Callable[[Request], Kind], *, tokens: int | None = None, summary_form: str = "{}"
    ) -> None:
        self.requests: list[Request] = []
        self.summary = SUMMARY
        self.prompt = ""
        self.last_reply = Reply()
        self._classify, self._tokens, self._summary_form = classify, tokens, summary_form
        self._replies: dict[Kind, deque[Reply]] = {"main": deque(), "subagent": deque()}
        self._lock = threading.Lock()

    def queue(self, replies: Iterable[Reply], kind: Kind = "main") -> None:
        """Replaces whatever is still queued."""
        with self._lock:
            self._replies[kind] = deque(replies)

    @property
    def pending(self) -> int:
        return len(self._replies["main"])

    def of_kind(self, kind: Kind, since: int = 0) -> list[Request]:
        return [request for request in self.requests[since:] if request.kind == kind]

    def count(self, kind: Kind) -> int:
        return len(self.of_kind(kind))

    def answer(self, path: str, headers: Mapping[str, str], data: bytes) -> Response | None:
        """None for anything that is not a request to a model."""
        size, encode = len(data) // _BYTES_PER_TOKEN, encoder_for(path)
        if encode is None:
            return token_count(path, size)
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            return None
        if not isinstance(body, dict):
            return None
        request = Request(path, headers, body)
        request = attrs.evolve(request, kind=self._kind(request))
        with self._lock:
            self.requests.append(request)
            reply = self._reply(request.kind)
            return encode(body, attrs.evolve(reply, tokens=reply.tokens or self._tokens or size), len(self.requests))

    def _kind(self, request: Request) -> Kind:
        kind = self._classify(request)
        if kind == "main" and self.prompt and self.prompt not in request.text and self.summary not in request.text:
            return "subagent"
        return kind

    def _reply(self, kind: Kind) -> Reply:
        if kind == "summary":
            return Reply(self._summary_form.format(self.summary))
        if kind == "side":
            return Reply("{}")  # Passes for a title and for a structured answer.
        queued = self._replies[kind]
        reply = queued[0] if queued else Reply("Understood.")
        if kind == "main":
            self.last_reply = reply  # Before it leaves the queue, which a driver is watching.
        return queued.popleft() if queued else reply


class _Handler(http.server.BaseHTTPRequestHandler):
    server: "_Server"

    def log_message(self, format: str, *args: object) -> None:
        """Quiet: stderr belongs to the command."""

    def do_GET(self) -> None:
        self.send_error(404)

    do_HEAD = do_CONNECT = do_GET

    def do_POST(self) -> None:
        length = self.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _MAX_REQUEST_BYTES:
            self.send_error(400)
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.model.answer(self.path.partition("?")[0], headers, self.rfile.read(int(length)))
        if response is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("content-type", response.content_type)
        self.send_header("content-length", str(len(response.body)))
        self.end_headers()
        self.wfile.write(response.body)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # A harness may hang up at any moment.
            super().handle()


class _Server(http.server.ThreadingHTTPServer):
    def __init__(self, model: ScriptedModel, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.model = listener, model


@contextlib.contextmanager
def serving(model: ScriptedModel, listener: socket.socket) -> Iterator[None]:
    """Serves on a listening socket, which may belong to a sandbox's network, and closes it afterwards."""
    with _Server(model, listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
