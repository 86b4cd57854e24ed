"""The harnesses that can be driven."""

from outlast.base.errors import OutlastError
from outlast.catalogue.model import suggest
from outlast.probe.drivers.aider import Aider
from outlast.probe.drivers.base import Driver
from outlast.probe.drivers.claude_code import ClaudeCode
from outlast.probe.drivers.cline import Cline
from outlast.probe.drivers.codex_cli import CodexCli
from outlast.probe.drivers.copilot_cli import CopilotCli
from outlast.probe.drivers.gemini_cli import GeminiCli
from outlast.probe.drivers.opencode import OpenCode
from outlast.probe.drivers.qwen_code import QwenCode

DRIVERS: dict[str, type[Driver]] = {
    "aider": Aider,
    "claude-code": ClaudeCode,
    "cline": Cline,
    "codex-cli": CodexCli,
    "copilot-cli": CopilotCli,
    "gemini-cli": GeminiCli,
    "opencode": OpenCode,
    "qwen-code": QwenCode,
}


def driver_for(harness: str) -> type[Driver]:
    if harness not in DRIVERS:
        raise OutlastError(f"probe has no driver for '{harness}'. {suggest(harness, list(DRIVERS))}")
    return DRIVERS[harness]
