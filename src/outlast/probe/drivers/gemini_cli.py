"""Gemini CLI, in a terminal."""

from hashlib import sha256

from outlast.base.files import read_regular_file
from outlast.formats.front_matter import read_front_matter
from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, TerminalDriver
from outlast.probe.model.protocols import ScriptedCall, nested_strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SETTINGS_FILE = "home/.gemini/settings.json"
_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "telemetry": {"enabled": False},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "ui": {"showSpinner": False, "hideBanner": True, "hideTips": True},
}


class GeminiCli(TerminalDriver):
    program = "gemini"
    signature = "Gemini CLI"
    read_tool = ("read_file", "file_path", "absolute_path")
    skill_tool = ("activate_skill", "name")
    summary_form = "<state_snapshot>\n{}\n</state_snapshot>"
    full_tokens = 600_000
    filler_sizes = (6000,) * 4
    resumes = True
    git_steps = ("commit -q --allow-empty -m start",)

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        quiet = {"GEMINI_CLI_NO_RELAUNCH": "true", "NO_COLOR": "1", "SHELL": "/bin/bash"}
        quick = {"NODE_COMPILE_CACHE": str(workspace.cache / "node")}
        return {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": MODEL_URL, **quiet, **quick}

    @staticmethod
    def classify(request: Request) -> Kind:
        if request.path.endswith(":streamGenerateContent"):
            return "main"
        return (
            "summary" if "state_snapshot" in "".join(nested_strings(request.body.get("systemInstruction"))) else "side"
        )

    def prepare(self, resume: bool) -> list[str]:
        self.workspace.add_settings(_SETTINGS_FILE, _SETTINGS)
        if not self.workspace.path("home/.gemini/trustedFolders.json").exists():  # Or a dialog would block.
            self.workspace.add_settings(_SETTINGS_FILE, {"security": {"folderTrust": {"enabled": False}}})
        self._accept_agents()
        return ["--yolo", *(["--resume", "latest"] if resume else [])]

    def _accept_agents(self) -> None:
        """Its question about new agents can come at any time after the prompt, and swallows what is being typed."""
        texts = (read_regular_file(file) for file in self.workspace.cwd.glob(".gemini/agents/*.md") if file.is_file())
        hashes = {str(read_front_matter(text, "yaml").values.get("name")): sha256(text).hexdigest() for text in texts}
        if hashes:
            self.workspace.add_settings("home/.gemini/acknowledgments/agents.json", {str(self.workspace.cwd): hashes})

    def idle(self) -> bool:
        return "Type your message" in self.shown and "esc to cancel" not in self.shown

    def connect(self) -> None:
        self.settle(1.5)

    def compact(self) -> None:
        before = self.model.count("summary")
        self.enter("/compress", lambda: self.model.count("summary") > before)
        self.process.wait(lambda: "Compressing" not in self.shown and self.idle(), "the compaction")
        self.settle(1)

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        return ScriptedCall("invoke_agent", {"agent_name": subagent, "prompt": task})
