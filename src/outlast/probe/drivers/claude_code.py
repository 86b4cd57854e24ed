"""Claude Code, in print mode, over lines of JSON."""

from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, Driver
from outlast.probe.model.protocols import Reply, ScriptedCall, strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SUMMARY_MARKERS = ("Respond with TEXT ONLY", "create a detailed summary of the conversation")


class ClaudeCode(Driver):
    program = "claude"
    signature = "Claude Code"
    summary_form = "<summary>\n{}\n</summary>"
    usual_tokens = 1000
    full_tokens = 5_000_000
    filler_sizes = (0, 0)
    resumes = True
    invokes_skills_again = False
    inert_arguments = (
        "--strict-mcp-config",
        "--settings",
        '{"disableAllHooks":true,"disableSkillShellExecution":true}',
    )

    _session = ""

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        switches = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING")
        quiet = dict.fromkeys((*switches, "DISABLE_AUTOUPDATER"), "1")
        return {"ANTHROPIC_BASE_URL": MODEL_URL, "ANTHROPIC_API_KEY": DUMMY_KEY, **quiet}

    @staticmethod
    def classify(request: Request) -> Kind:
        prompts = [message for message in request.body.get("messages", ()) if message.get("role") == "user"]
        content = prompts[-1].get("content") if prompts else ""
        blocks = content if isinstance(content, list) else [{"text": content}]
        # The instruction comes last. Earlier blocks hold the project's own text, which may quote it.
        newest = "".join(strings([block.get("text") for block in blocks[-1:]]))
        if any(marker in newest[:2000] for marker in _SUMMARY_MARKERS):
            return "summary"
        return "main" if request.body.get("tools") else "side"

    def prepare(self, resume: bool) -> list[str]:
        arguments = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
        arguments += ["--permission-mode", "default", "--allowedTools", "Read,Skill"]
        return [*arguments, "--resume", self._session] if resume else arguments

    def connect(self) -> None:
        """It says nothing before the first prompt."""

    def say(self, text: str) -> None:
        self.process.send({"type": "user", "message": {"role": "user", "content": text}})
        result = self.process.receive(lambda event: event.get("type") == "result", "the turn to end")
        self._session = result.get("session_id", self._session)

    def compact(self) -> None:
        self.say("/compact")

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        parameter = "command" if self.model.requests and not self.offers("skill") else "skill"
        calls = [ScriptedCall("Skill", {parameter: name}) for name in skills]
        calls += [ScriptedCall("Read", {"file_path": str(file)}) for file in files]
        return [Reply(calls=(call,)) for call in calls]
