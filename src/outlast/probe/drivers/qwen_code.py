"""Qwen Code, headless, over lines of JSON."""

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, JsonLinesDriver
from outlast.probe.model.protocols import nested_strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SETTINGS = {
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
    # Their agents would take the replies that are meant for the conversation.
    "memory": dict.fromkeys(("enableManagedAutoMemory", "enableManagedAutoDream", "enableAutoSkill"), False),
}


class QwenCode(JsonLinesDriver):
    program = "qwen"
    signature = "Qwen Code"
    mode = "headless"
    read_tool = ("read_file", "file_path")
    compact_command = "/compress"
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
        if "<state_snapshot>" in "".join(nested_strings(messages[-1:])) or not request.body.get("tools"):
            return "summary" if "state_snapshot" in request.text else "side"
        return "main"

    def prepare(self, resume: bool) -> list[str]:
        self.workspace.add_settings("home/.qwen/settings.json", _SETTINGS)
        return ["--auth-type", "openai", *self.json_arguments, "--approval-mode", "yolo"]
