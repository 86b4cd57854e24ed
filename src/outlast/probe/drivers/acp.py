"""Any harness that speaks the Agent Client Protocol: lines of JSON-RPC, as an editor would send them."""

from collections.abc import Mapping
from typing import ClassVar

from outlast.probe.drivers.base import Driver
from outlast.probe.drivers.request_kinds import kind_of
from outlast.probe.model.protocols import Json, ScriptedCall
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace


class AcpDriver(Driver):
    """An editor's side of the protocol. A subclass holds one harness's launch settings and nothing else."""

    mode = "Agent Client Protocol"
    arguments: ClassVar[tuple[str, ...]] = ("acp",)
    variables: ClassVar[Mapping[str, str]]
    summary_mark: ClassVar[str]  # In the last message of a request for a summary, and unlikely in a skill.
    subagent_tool: ClassVar[tuple[str, ...]] = ()  # Its name, then the parameter that names the subagent.
    first_run_files: ClassVar[Mapping[str, str]] = {}  # What answering its questions leaves. `{top}` is the project.
    compacted_mark: ClassVar[str] = ""  # What it says when done, if `/compact` returns before that.

    _session = ""
    _calls = 0

    @classmethod
    def environment(cls, workspace: Workspace) -> dict[str, str]:
        return {**cls.variables, "NODE_COMPILE_CACHE": str(workspace.cache / "node")}

    @classmethod
    def classify(cls, request: Request) -> Kind:
        return kind_of(request, cls.summary_mark)

    def prepare(self, resume: bool) -> list[str]:
        workspace = self.workspace
        top = workspace.repo if (workspace.repo / ".git").exists() else workspace.cwd
        for name, text in self.first_run_files.items():
            if not workspace.path(name).exists():
                workspace.write(name, text.replace("{top}", str(top)))
        return list(self.arguments)

    def connect(self) -> None:
        self._request("initialize", {"protocolVersion": 1, "clientCapabilities": {}})
        self._session = self._request("session/new", {"cwd": str(self.workspace.cwd), "mcpServers": []})["sessionId"]

    def say(self, text: str) -> None:
        self._request("session/prompt", {"sessionId": self._session, "prompt": [{"type": "text", "text": text}]})

    def compact(self) -> None:
        before = len(self.process.output)
        self.say("/compact")
        self.process.wait(lambda: self.compacted_mark.encode() in self.process.output[before:], "it to compact")

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        if not self.subagent_tool:
            return super().delegate(subagent, task)
        tool, parameter = self.subagent_tool
        return ScriptedCall(tool, {parameter: subagent, "description": "Survey", "prompt": task})

    def _request(self, method: str, parameters: Json) -> Json:
        self._calls += 1
        self.process.send({"jsonrpc": "2.0", "id": self._calls, "method": method, "params": parameters})
        while "method" in (message := self.process.receive(lambda line: "id" in line, method)):
            self.process.send({"jsonrpc": "2.0", "id": message["id"], **_answer(message)})
        if "result" not in message:
            raise self.process.failure(f"refused {method}")
        return dict(message["result"])


def _answer(question: Json) -> Json:
    """Allows a tool call once, as the user would. The client offers nothing else."""
    options = question.get("params", {}).get("options", ())
    allowing = [option["optionId"] for option in options if option.get("kind") == "allow_once"]
    if not allowing:
        return {"error": {"code": -32601, "message": "Method not found"}}
    return {"result": {"outcome": {"outcome": "selected", "optionId": allowing[0]}}}
