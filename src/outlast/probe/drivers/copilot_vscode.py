"""Copilot Chat in VS Code, as Coder builds it: code-server, with its window in a headless Chromium."""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL
from outlast.probe.drivers.listed_skills import skill_files
from outlast.probe.drivers.request_kinds import kind_of
from outlast.probe.drivers.served import HOST, PORT, ServedDriver
from outlast.probe.model.protocols import Json, Reply, ScriptedCall
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_EDITOR_PORT = PORT + 1
_DATA = "home/.config/Code"  # Where the desktop release keeps it.
_EXTENSION = "probe/extensions/probe"
_MANIFEST = {
    "name": "probe",
    "publisher": "outlast",
    "version": "0.0.0",
    "engines": {"vscode": "^1.100.0"},
    "main": "main.js",
    "activationEvents": ["onStartupFinished"],
}
_MODEL = {
    "id": "scripted",
    "name": "Scripted",
    "url": f"{MODEL_URL}/v1/chat/completions",
    "toolCalling": True,
    "vision": False,
    "maxInputTokens": 400_000,
    "maxOutputTokens": 8000,
}
_PROVIDER = {"name": "Probe", "vendor": "customendpoint", "apiType": "chat-completions", "models": [_MODEL]}
_SETTINGS = {
    "chat.disableAIFeatures": False,
    "chat.agent.maxRequests": 10_000,
    "telemetry.telemetryLevel": "off",
    "workbench.reduceMotion": "on",
    "workbench.startupEditor": "none",
}
# Chromium's own sandbox cannot start inside ours, and Debian's wrapper script needs files under /etc.
_WITH_WINDOW = f"""
"$@" &
until : </dev/tcp/{HOST}/{_EDITOR_PORT}; do sleep 0.2; done 2>/dev/null
PATH=/usr/lib/chromium:$PATH chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage \\
  --disable-background-networking --disable-software-rasterizer --remote-debugging-port=0 \\
  --user-data-dir=/tmp/browser --disk-cache-dir="$PROBE_CACHE" "$PROBE_PAGE"
"""
_LINES_READ = 100_000
_PAUSE_SECONDS = 2


class CopilotVsCode(ServedDriver):
    program = "code-server"
    signature = "with Code"
    version_after = "with Code"
    mode = "Local agent in code-server"
    launcher = ("bash", "-c", _WITH_WINDOW, "bash")
    read_tool = ("read_file", "filePath")
    summary_form = "<summary>{}</summary>"

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        return {
            "PROBE_PAGE": f"http://{HOST}:{_EDITOR_PORT}/?{urlencode({'folder': workspace.cwd})}",
            "PROBE_PORT": str(PORT),
            "PROBE_CACHE": str(workspace.cache / "chromium"),
            "NODE_COMPILE_CACHE": str(workspace.cache / "node"),
            "EXTENSIONS_GALLERY": "{}",
            # Stops it starting a second kind of agent, which needs native modules and is restarted until it gives up.
            "VSCODE_AGENT_HOST_BRIDGE_CONNECTION_TOKEN": DUMMY_KEY,
            "FONTCONFIG_FILE": str(workspace.path("probe/fonts.conf")),
        }

    @staticmethod
    def classify(request: Request) -> Kind:
        return kind_of(request, "Summarize the conversation history so far")

    def prepare(self, resume: bool) -> list[str]:
        workspace = self.workspace
        workspace.add_settings(f"{_DATA}/User/settings.json", _SETTINGS)
        workspace.write(f"{_DATA}/User/chatLanguageModels.json", json.dumps([_PROVIDER]))
        workspace.write(f"{_EXTENSION}/package.json", json.dumps(_MANIFEST))
        workspace.write(f"{_EXTENSION}/main.js", Path(__file__).with_suffix(".js").read_bytes())
        workspace.write("probe/fonts.conf", "<fontconfig><dir>/usr/share/fonts</dir></fontconfig>")
        return [
            *("--auth", "none", "--bind-addr", f"{HOST}:{_EDITOR_PORT}"),
            *("--user-data-dir", str(workspace.path(_DATA))),
            *("--extensions-dir", str(workspace.path(_EXTENSION).parent)),
            *("--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"),
            # On a busy machine the window reconnects, and a compressed stream is then unreadable for good.
            *("--vscode-option", "disable-websocket-compression"),
        ]

    def connect(self) -> None:
        self.process.wait(self.workspace.path(f"{_EXTENSION}/listening").exists, "its window to open in Chromium")
        self.process.wait(self._has_model, "Copilot Chat to offer the scripted model")

    def _run(self, action: str, **argument: object) -> Json:
        return dict(self.post(f"/workbench.action.chat.{action}", argument))

    def _has_model(self) -> bool:
        # With no GitHub account, Copilot Chat is off until the user opens "Manage Language Models".
        self._run("manage")
        time.sleep(_PAUSE_SECONDS)
        return "error" not in self._run("open", modelSelector={"vendor": _PROVIDER["vendor"]})

    def say(self, text: str) -> None:
        if self._run("open", query=text, blockOnResponse=True).get("type") == "confirmation":
            self.process.wait(self._allow_tool, "the turn to end")
            time.sleep(_PAUSE_SECONDS)

    def _allow_tool(self) -> bool:
        """It asks before it reads outside the open folder. True once the script is through."""
        self._run("acceptTool")
        return self.process.within(_PAUSE_SECONDS, lambda: not self.model.pending)

    def compact(self) -> None:
        self.say("/compact")

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        tool, parameter = self.read_tool
        return [
            Reply(calls=(ScriptedCall(tool, {parameter: str(file), "startLine": 1, "endLine": _LINES_READ}),))
            for file in (*skill_files(self.model, skills), *files)
        ]

    def leave(self) -> None:
        """It stores a conversation when the user moves on to the next."""
        self._run("newChat")
        time.sleep(_PAUSE_SECONDS)
