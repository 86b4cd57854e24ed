"""Claude Code, in print mode, over lines of JSON."""

from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, JsonLinesDriver
from outlast.probe.model.protocols import Reply, ScriptedCall, nested_strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SUMMARY_MARKERS = ("Respond with TEXT ONLY", "create a detailed summary of the conversation")


class ClaudeCode(JsonLinesDriver):
    program = "claude"
    signature = "Claude Code"
    mode = "print mode"
    read_tool = ("Read", "file_path")
    skill_tool = ("Skill", "skill", "command")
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
        newest = "".join(nested_strings([block.get("text") for block in blocks[-1:]]))
        if any(marker in newest[:2000] for marker in _SUMMARY_MARKERS):
            return "summary"
        return "main" if request.body.get("tools") else "side"

    def prepare(self, resume: bool) -> list[str]:
        arguments = ["-p", "--verbose", *self.json_arguments, *(["--resume", self.session_id] if resume else [])]
        return [*arguments, "--permission-mode", "default", "--allowedTools", "Read,Skill"]

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        """Up to 2.1.250 it lists the skills that a read reveals one request late. An unknown tool fires no hook."""
        one_more_request = [Reply(calls=(ScriptedCall("Pause", {}),))] if files else []
        return [*super().touch(files, skills), *one_more_request]

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        arguments = {"subagent_type": subagent, "description": "Survey", "prompt": task, "run_in_background": False}
        return ScriptedCall("Agent" if self.offers("Agent") else "Task", arguments)
