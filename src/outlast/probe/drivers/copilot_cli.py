"""GitHub Copilot CLI, in a terminal: over ACP it loads nothing on demand."""

import ssl
from pathlib import Path

from outlast.base.files import read_regular_file
from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, TerminalDriver
from outlast.probe.model.protocols import ScriptedCall
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import Workspace

_CERTIFICATES = "home/.certificates.pem"
_SYSTEM_CERTIFICATES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")


class CopilotCli(TerminalDriver):
    program = "copilot"
    signature = "Copilot CLI"
    read_tool = ("view", "path")
    summary_form = "<overview>{}</overview>"
    usual_tokens = 1000
    full_tokens = 340_000
    quit_command = "/exit"

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.6",  # With one's own provider, it has no default.
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "400000",
            "SSL_CERT_FILE": str(workspace.path(_CERTIFICATES)),
            "XDG_CACHE_HOME": str(workspace.cache),
        }

    @staticmethod
    def classify(request: Request) -> Kind:
        if request.headers.get("x-interaction-type") == "conversation-compaction":
            return "summary"
        return "main" if request.body.get("tools") else "side"

    def prepare(self, resume: bool) -> list[str]:
        stores = (*_SYSTEM_CERTIFICATES, ssl.get_default_verify_paths().openssl_cafile)
        store = next((path for path in stores if Path(path).is_file()), None)
        if store is None:
            raise ProbeError("Copilot CLI wants a root certificate even for plain HTTP. Install ca-certificates.")
        self.workspace.write(_CERTIFICATES, read_regular_file(store))
        trusted = {"trustedFolders": [str(self.workspace.repo)]}  # Or a dialog would block.
        self.workspace.add_settings("home/.copilot/config.json", trusted)
        return ["--allow-all-tools", "--allow-all-paths", "--no-auto-update"]

    def idle(self) -> bool:
        return "commands" in self.shown

    def connect(self) -> None:
        self.settle(2)

    def _compactions(self) -> int:
        logs = self.workspace.home.glob(".copilot/session-state/*/events.jsonl")
        return sum(log.read_bytes().count(b'"type":"session.compaction_complete"') for log in logs)

    def compact(self) -> None:
        asked, done = self.model.count("summary"), self._compactions()
        self.enter("/compact", lambda: self.model.count("summary") > asked)
        self.process.wait(lambda: self._compactions() > done, "the compaction")
        self.settle()

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        arguments = {"agent_type": subagent, "name": "survey", "description": "Survey", "prompt": task, "mode": "sync"}
        return ScriptedCall("task", arguments)
