"""Cline CLI, in a terminal."""

from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, PROXIED, TerminalDriver
from outlast.probe.model.protocols import Reply, ScriptedCall
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_MODEL = "gpt-5.5"  # With one's own provider, it has no default.
_PROVIDER = "openai-compatible"
_SETTINGS = {
    "provider": _PROVIDER,
    "model": _MODEL,
    "apiKey": DUMMY_KEY,
    "baseUrl": f"{MODEL_URL}/v1",
    "contextWindow": 100_000,
    "modelCatalog": {"loadLatestOnInit": False, "loadPrivateOnAuth": False, "url": f"{MODEL_URL}/catalog"},
}


class Cline(TerminalDriver):
    program = "cline"
    signature = "Cline"
    full_tokens = 95_000
    swelling = 40_000
    filler_sizes = (3300,) * 3
    keeps_half = True
    git_steps = ("add -A", "commit -q --allow-empty -m start")

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        switches = ("CLINE_NO_AUTO_UPDATE", "CLINE_TELEMETRY_DISABLED", "CLINE_DISABLE_CLINE_PASS_NOTICE")
        return {**dict.fromkeys(switches, "1"), "E2E_TEST": "true", **PROXIED}

    @staticmethod
    def classify(request: Request) -> Kind:
        return "main" if request.body.get("tools") else "summary"

    def prepare(self, resume: bool) -> list[str]:
        entry = {"settings": _SETTINGS, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
        providers = {"version": 1, "lastUsedProvider": _PROVIDER, "providers": {_PROVIDER: entry}}
        quiet = {"telemetryOptOut": True, "autoUpdateEnabled": False}
        self.workspace.add_settings("home/.cline/data/settings/providers.json", providers)
        self.workspace.add_settings("home/.cline/data/settings/global-settings.json", quiet)
        return ["-i"]

    def connect(self) -> None:
        self.process.wait(lambda: _MODEL in self.shown, "its prompt")
        self.settle(1)

    def _compactions(self) -> list[int]:
        """Its basic strategy asks no model, so only this file tells."""
        return [
            file.stat().st_mtime_ns for file in self.workspace.home.glob(".cline/data/sessions/*/*.compaction.json")
        ]

    def has_compacted(self, request: Request) -> bool:
        return bool(self._compactions())

    def compact(self) -> None:
        before = self._compactions()
        self.enter("/compact", lambda: self._compactions() != before)
        self.settle(0.8)

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        calls = [ScriptedCall("read_files", {"files": [{"path": str(file)} for file in files]})] if files else []
        calls += [ScriptedCall("skills", {"skill": name}) for name in skills]
        return [Reply(calls=tuple(calls) or (ScriptedCall("run_commands", {"commands": ["true"]}),))]

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        """Its subagents have no names: the agent writes a prompt for each."""
        return ScriptedCall("spawn_agent", {"systemPrompt": "You help the agent.", "task": task})
