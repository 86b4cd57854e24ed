"""Pi, headless, over its own lines of JSON."""

from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, Driver
from outlast.probe.drivers.listed_skills import skill_files
from outlast.probe.model.protocols import Json, Reply
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_PROVIDER = {
    "baseUrl": f"{MODEL_URL}/v1",
    "api": "openai-completions",
    "apiKey": DUMMY_KEY,
    "models": [{"id": "scripted", "contextWindow": 400_000}],
}


class Pi(Driver):
    program = "pi"
    signature = "pi - AI coding assistant"
    mode = "headless"
    read_tool = ("read", "path")
    full_tokens = 395_000
    filler_sizes = (45_000,) * 2

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        return {"PI_OFFLINE": "1"}

    @staticmethod
    def classify(request: Request) -> Kind:
        return "main" if request.body.get("tools") else "summary"

    def prepare(self, resume: bool) -> list[str]:
        self.workspace.add_settings("home/.pi/agent/models.json", {"providers": {"local": _PROVIDER}})
        # It cannot ask here. This answers yes, unless the user has stored a decision.
        self.workspace.add_settings("home/.pi/agent/settings.json", {"defaultProjectTrust": "always"})
        return ["--mode", "rpc", "--provider", "local", "--model", "scripted"]

    def connect(self) -> None:
        """It says nothing before the first prompt."""

    def _command(self, command: Json) -> None:
        self.process.send(command)
        if not self.process.receive(lambda line: line.get("type") == "response", command["type"]).get("success"):
            raise self.process.failure(f"refused {command['type']}")

    def say(self, text: str) -> None:
        self._command({"type": "prompt", "message": text})
        self.process.receive(lambda line: line.get("type") == "agent_settled", "the turn to end")

    def compact(self) -> None:
        self._command({"type": "compact"})

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        return super().touch([*skill_files(self.model, skills), *files], ())
