"""Qwen Code, headless, over lines of JSON."""

from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, Driver
from outlast.probe.model.protocols import Reply, ScriptedCall, strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SETTINGS = {
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
    # Their agents would take the replies that are meant for the conversation.
    "memory": dict.fromkeys(("enableManagedAutoMemory", "enableManagedAutoDream", "enableAutoSkill"), False),
}


class QwenCode(Driver):
    program = "qwen"
    signature = "Qwen Code"
    summary_form = "<state_snapshot>\n{}\n</state_snapshot>"
    full_tokens = 900_000
    filler_sizes = (6000,)  # A compaction that saves nothing is abandoned.

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        model = {"OPENAI_BASE_URL": f"{MODEL_URL}/v1", "OPENAI_API_KEY": DUMMY_KEY, "OPENAI_MODEL": "qwen3-coder-plus"}
        return {**model, "QWEN_CODE_NO_RELAUNCH": "true"}

    @staticmethod
    def classify(request: Request) -> Kind:
        messages = request.body.get("messages", [])
        if "<state_snapshot>" in "".join(strings(messages[-1:])) or not request.body.get("tools"):
            return "summary" if "state_snapshot" in request.text else "side"
        return "main"

    def prepare(self, resume: bool) -> list[str]:
        self.workspace.add_settings("home/.qwen/settings.json", _SETTINGS)
        arguments = ["--auth-type", "openai", "--input-format", "stream-json", "--output-format", "stream-json"]
        return [*arguments, "--approval-mode", "yolo"]

    def connect(self) -> None:
        """It says nothing before the first prompt."""

    def say(self, text: str) -> None:
        self.process.send({"type": "user", "message": {"role": "user", "content": text}})
        self.process.receive(lambda event: event.get("type") == "result", "the turn to end")

    def compact(self) -> None:
        self.say("/compress")

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        calls = [ScriptedCall("skill", {"skill": name}) for name in skills]
        calls += [ScriptedCall("read_file", {"file_path": str(file)}) for file in files]
        return [Reply(calls=(call,)) for call in calls]
