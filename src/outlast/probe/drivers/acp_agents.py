"""The launch settings of each harness that is driven over the Agent Client Protocol."""

import json

from outlast.probe.drivers.acp import AcpDriver
from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL
from outlast.probe.drivers.opencode import offline_variables

_ENDPOINT = f"{MODEL_URL}/v1"
_KIMI_VARIABLES = {
    "KIMI_MODEL_NAME": "scripted",
    "KIMI_MODEL_API_KEY": DUMMY_KEY,
    "KIMI_MODEL_BASE_URL": _ENDPOINT,
    "KIMI_MODEL_PROVIDER_TYPE": "openai",
    "KIMI_DISABLE_TELEMETRY": "1",
    "KIMI_CODE_NO_AUTO_UPDATE": "1",
}
_VIBE_VARIABLES = {
    "SCRIPTED_KEY": DUMMY_KEY,
    "VIBE_PROVIDERS": json.dumps([{"name": "local", "api_base": _ENDPOINT, "api_key_env_var": "SCRIPTED_KEY"}]),
    "VIBE_MODELS": json.dumps([{"name": "scripted", "provider": "local", "alias": "scripted"}]),
    "VIBE_ACTIVE_MODEL": "scripted",
    "VIBE_ENABLE_TELEMETRY": "false",
    "VIBE_ENABLE_UPDATE_CHECKS": "false",
}
_VIBE_TRUST = {"home/.vibe/trusted_folders.toml": 'trusted = ["{top}"]\n'}


class OpenCode2(AcpDriver):
    program = "opencode"
    signature = "opencode v"
    variables = offline_variables("OPENCODE")
    summary_mark = "Return only the structured summary in"
    summary_form = "## Objective\n- {}"
    read_tool = ("read", "path")
    skill_tool = ("skill", "id")
    subagent_tool = ("subagent", "agent")
    full_tokens = 5_000_000
    filler_sizes = (35_000,) * 2


class Kilo(AcpDriver):
    program = "kilo"
    signature = "kilo acp"
    variables = offline_variables("KILO") | {"KILO_TELEMETRY_LEVEL": "off"}
    summary_mark = "Here is the conversation so far"
    read_tool = ("read", "filePath")
    skill_tool = ("skill", "name")
    full_tokens = 5_000_000
    filler_sizes = (35_000,) * 2


class KimiCode(AcpDriver):
    program = "kimi"
    signature = "kimi"
    variables = _KIMI_VARIABLES
    summary_mark = "You are about to run out of context"
    compacted_mark = "Compaction completed"
    read_tool = ("Read", "path")
    skill_tool = ("Skill", "skill")
    full_tokens = 250_000


class MistralVibe(AcpDriver):
    program = "vibe-acp"
    signature = "vibe-acp"
    arguments = ()
    variables = _VIBE_VARIABLES
    first_run_files = _VIBE_TRUST
    summary_mark = "CONTEXT CHECKPOINT COMPACTION"
    summary_form = "<summary>{}</summary>"
    read_tool = ("read_file", "path")
    skill_tool = ("skill", "name")
    full_tokens = 250_000
