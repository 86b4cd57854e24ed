"""Pi, headless, over its own lines of JSON."""

import re
from collections.abc import Sequence
from html import unescape
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, Driver
from outlast.probe.model.protocols import Json, Reply
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_PROVIDER = {
    "baseUrl": f"{MODEL_URL}/v1",
    "api": "openai-completions",
    "apiKey": DUMMY_KEY,
    "models": [{"id": "scripted", "contextWindow": 400_000}],
}
_LISTED_SKILL = re.compile(r"<name>([^<]*)</name>\s*<description>[^<]*</description>\s*<location>([^<]*)</location>")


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
        """It has no tool for skills: the agent reads the file that the listing names."""
        listed = {
            unescape(name): unescape(file) for name, file in _LISTED_SKILL.findall(self.model.of_kind("main")[-1].text)
        }
        return super().touch([*(Path(listed[name]) for name in skills if name in listed), *files], ())
