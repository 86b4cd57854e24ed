"""OpenCode 1, as a server, over HTTP."""

import json

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL
from outlast.probe.drivers.served import HOST, PORT, ServedDriver
from outlast.probe.model.protocols import ScriptedCall, nested_strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SETTINGS = {
    "provider": {"anthropic": {"options": {"baseURL": f"{MODEL_URL}/v1", "apiKey": DUMMY_KEY}}},
    "enabled_providers": ["anthropic"],
    "share": "disabled",
    "permission": {"external_directory": "allow"},  # Nobody is there to answer the question.
    **dict.fromkeys(("autoupdate", "lsp", "formatter"), False),
}


def offline_variables(prefix: str) -> dict[str, str]:
    """What points OpenCode, or a fork with another prefix to its variables, at the scripted model alone."""
    switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    offline = {"npm_config_offline": "true", "npm_config_registry": MODEL_URL}
    quiet = {f"{prefix}_DISABLE_{name}": "1" for name in switches}
    return {f"{prefix}_CONFIG_CONTENT": json.dumps(_SETTINGS), **offline, **quiet}


class OpenCode(ServedDriver):
    program = "opencode"
    signature = "opencode serve"
    mode = "server"
    read_tool = ("read", "filePath")
    skill_tool = ("skill", "name")
    full_tokens = 5_000_000
    filler_sizes = (20_000,) * 4

    _session = ""

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        return offline_variables("OPENCODE")

    @staticmethod
    def classify(request: Request) -> Kind:
        if request.body.get("tools"):
            return "main"
        return "side" if "title generator" in "".join(nested_strings(request.body.get("system"))) else "summary"

    def prepare(self, resume: bool) -> list[str]:
        return ["serve", "--hostname", HOST, "--port", str(PORT)]

    def connect(self) -> None:
        self.process.wait(lambda: "listening" in self.process.said, "it to listen")
        self._session = f"/session/{self.post('/session', {'title': 'Probe'})['id']}"

    def say(self, text: str) -> None:
        self.post(f"{self._session}/message", {"parts": [{"type": "text", "text": text}]})

    def compact(self) -> None:
        model = self.model.of_kind("main")[-1].model
        self.post(f"{self._session}/summarize", {"providerID": "anthropic", "modelID": model})

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        return ScriptedCall("task", {"subagent_type": subagent, "description": "Survey", "prompt": task})

    def leave(self) -> None:
        """It has no command to quit with, and has stored each turn already."""
