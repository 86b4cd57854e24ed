"""The harnesses that can be driven."""

from outlast.base.errors import OutlastError
from outlast.catalogue.model import suggest
from outlast.catalogue.versions import version_key
from outlast.probe.drivers.acp_agents import Kilo, KimiCode, MistralVibe, OpenCode2
from outlast.probe.drivers.aider import Aider
from outlast.probe.drivers.base import Driver
from outlast.probe.drivers.claude_code import ClaudeCode
from outlast.probe.drivers.cline import Cline
from outlast.probe.drivers.codex_cli import CodexCli
from outlast.probe.drivers.copilot_cli import CopilotCli
from outlast.probe.drivers.copilot_vscode import CopilotVsCode
from outlast.probe.drivers.gemini_cli import GeminiCli
from outlast.probe.drivers.opencode import OpenCode
from outlast.probe.drivers.pi import Pi
from outlast.probe.drivers.qwen_code import QwenCode

DRIVERS: dict[str, type[Driver]] = {
    "aider": Aider,
    "claude-code": ClaudeCode,
    "cline": Cline,
    "codex-cli": CodexCli,
    "copilot-cli": CopilotCli,
    "copilot-vscode": CopilotVsCode,
    "gemini-cli": GeminiCli,
    "kilo": Kilo,
    "kimi-code": KimiCode,
    "mistral-vibe": MistralVibe,
    "opencode": OpenCode,
    "pi": Pi,
    "qwen-code": QwenCode,
}
# Harnesses that were rewritten: the first such release, and its driver.
_SUCCESSORS: dict[str, tuple[str, type[Driver]]] = {"opencode": ("2.0.0", OpenCode2)}


def driver_for(harness: str, version: str = "0") -> type[Driver]:
    if harness not in DRIVERS:
        raise OutlastError(f"probe has no driver for '{harness}'. {suggest(harness, list(DRIVERS))}")
    since, successor = _SUCCESSORS.get(harness, ("0", DRIVERS[harness]))
    return successor if version_key(version) >= version_key(since) else DRIVERS[harness]
