"""What lies around a project: models, variables, arguments, system files, switches, agents and subagents."""

from tests.differential.draft import CANARY
from tests.differential.parts import SKILL_NAMES, skill_text

_LIBRARY = "{{ROOT}}/home/lib"


def _library(draft, *skill_folders):
    """A folder outside the project, for a set-up to add."""
    for name in draft.some(("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/instructions/a.instructions.md"), 2, 4):
        draft.add(f"home/lib/{name}", draft.filled("{rule}\n"))
    for folder in skill_folders:
        path = f"home/lib/{folder}/shared/SKILL.md"
        draft.add(path, skill_text(draft, "shared", path))


def _claude_code(draft):
    settings = f"{draft.one('home', draft.start)}/.claude/settings.json"
    if draft.maybe(0.3):
        draft.add_keys(settings, {"model": draft.one("claude-sonnet-4-5", "claude-haiku-4-5", "opus", "sonnet")})
    if draft.maybe(0.2):
        draft.environment["_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL"] = "1"
    if draft.maybe(0.15):
        overrides = {draft.one(*SKILL_NAMES): draft.one("off", "name-only", "user-invocable-only")}
        draft.add_keys(settings, draft.one({"skillOverrides": overrides}, {"skillListingBudgetFraction": 0.03}))
    if draft.maybe(0.05):
        draft.add_keys(settings, {"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}})
    if draft.maybe(0.2):
        approved = {"hasTrustDialogAccepted": True, "hasClaudeMdExternalIncludesApproved": True}
        draft.add_keys("home/.claude.json", {"projects": {"{{ROOT}}/repo": approved}})
    if draft.maybe(0.2):
        draft.add("system/etc/claude-code/CLAUDE.md", draft.filled("{rule}\n"))
    if draft.maybe(0.2):
        _library(draft, ".claude/skills")
        draft.arguments += ["--add-dir", _LIBRARY]
        draft.environment["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = draft.one("1", "1", "0")
    draft.add("home/.claude/agents/helper.md", draft.agent("helper"))
    if draft.maybe(0.1):
        draft.add_keys(settings, {"agent": "helper"})
    return "helper", "general-purpose", "Explore", "Plan"


def _codex_cli(draft):
    settings = "home/.codex/config.toml"
    if draft.maybe(0.35):
        draft.add_keys(settings, {"model": draft.one("gpt-5.5", "gpt-6.2-sol")})
    if draft.maybe(0.2):
        draft.add_keys(settings, {"skills": {"config": [{"name": draft.one(*SKILL_NAMES), "enabled": False}]}})
    if draft.maybe(0.2):
        draft.add("home/.codex/memories/memory_summary.md", draft.filled("v1\n{rule}\n"))
        draft.add_keys(settings, {"features": {"memories": draft.maybe(0.7)}})
    if draft.maybe(0.15):
        draft.add_keys("system/etc/codex/config.toml", {"project_doc_fallback_filenames": ["CLAUDE.md"]})
        draft.add("system/etc/codex/skills/audit/SKILL.md", draft.agent("audit"))
        draft.skills.append("audit")
    role = {"name": "helper", "description": f"Helps. {CANARY}", "developer_instructions": f"Be strict. {CANARY}"}
    draft.add_keys("home/.codex/agents/helper.toml", role)
    return "helper", "default"


def _gemini_cli(draft):
    settings = draft.one("home/.gemini", f"{draft.start}/.gemini", "system/etc/gemini-cli") + "/settings.json"
    if draft.maybe(0.3):
        draft.add_keys(settings, {"model": {"name": draft.one("gemini-2.5-pro", "gemini-2.5-flash")}})
    if draft.maybe(0.3):
        draft.add_keys(settings, {"skills": draft.one({"disabled": draft.some(SKILL_NAMES, 1, 3)}, {"enabled": False})})
    if draft.maybe(0.3):
        _library(draft, ".gemini/skills")
        if draft.maybe(0.6):
            context = {"includeDirectories": [_LIBRARY], "loadMemoryFromIncludeDirectories": draft.maybe(0.6)}
            draft.add_keys(settings, {"context": context})
        else:
            draft.arguments += ["--include-directories", _LIBRARY]
    if draft.maybe(0.15):
        draft.add_keys(settings, {"context": {"memoryBoundaryMarkers": ["package.json"]}})
        draft.add(f"{draft.somewhere()}/package.json", "{}\n")
    if draft.maybe(0.2):
        draft.add(f"{draft.start}/.gemini/system.md", draft.filled("{rule}\n"))
        draft.environment["GEMINI_SYSTEM_MD"] = draft.one("1", "true", "0")
    draft.add("home/.gemini/agents/helper.md", draft.agent("helper"))
    return "helper", "generalist", "codebase_investigator"


def _opencode(draft):
    settings = draft.one("home/.config/opencode", "repo", "system/etc/opencode") + "/opencode.json"
    if draft.maybe(0.3):
        draft.add_keys(settings, {"model": f"anthropic/{draft.one('claude-sonnet-4-5', 'claude-haiku-4-5')}"})
    for switch in draft.some(("CLAUDE_CODE", "CLAUDE_CODE_PROMPT", "EXTERNAL_SKILLS", "PROJECT_CONFIG"), 0, 1):
        draft.environment[f"OPENCODE_DISABLE_{switch}"] = draft.one("1", "true", "0")
    if draft.maybe(0.2):
        _library(draft, "skills")
        draft.environment["OPENCODE_CONFIG_DIR"] = _LIBRARY
    if draft.maybe(0.4):
        draft.add(settings.replace("opencode.json", "prompts/mine.md"), draft.filled("{rule}\n"))
        agent = {"description": f"Helps. {CANARY}", "prompt": draft.one("{file:./prompts/mine.md}", f"Go. {CANARY}")}
        name, mode = draft.one(("build", "primary"), ("rev", "subagent"), ("plan", "primary"))
        draft.add_keys(settings, {"agent": {name: {**agent, "mode": mode}}})
    draft.add(f"home/{draft.one('.opencode', '.config/opencode')}/agents/helper.md", draft.agent("helper"))
    if draft.maybe(0.15):
        draft.add_keys("home/.config/opencode/opencode.json", {"default_agent": "helper"})
    return "helper", "general", "explore"


def _copilot_cli(draft):
    if draft.maybe(0.3):
        draft.environment["COPILOT_MODEL"] = draft.one("gpt-5.5", "claude-haiku-4.5")
    if draft.maybe(0.3):
        settings = draft.one("home/.copilot", "repo/.github/copilot") + "/settings.json"
        draft.add_keys(settings, {"disabledSkills": draft.some(SKILL_NAMES, 1, 3)})
    if draft.maybe(0.35):
        _library(draft, ".github/skills")
        if draft.maybe(0.5):
            draft.environment["COPILOT_CUSTOM_INSTRUCTIONS_DIRS"] = _LIBRARY
        else:
            draft.arguments += ["--add-dir", _LIBRARY]
    opted_in = draft.one("", "include-custom-instructions: true\n")
    draft.add("home/.copilot/agents/helper.agent.md", draft.agent("helper", opted_in))
    if draft.maybe(0.12):
        draft.arguments += draft.one(["--agent", "helper"], ["--no-custom-instructions"])
    return "helper", "explore", "general-purpose"


def _cline(draft):
    if draft.maybe(0.2):
        draft.arguments += ["--thinking", "low"]
    if draft.maybe(0.1):
        draft.add_keys("home/.cline/data/settings/global-settings.json", {"disabledTools": ["skills"]})
    if draft.maybe(0.4):
        draft.add(f"{draft.one('home', draft.somewhere())}/.cline/agents/helper.yml", draft.agent("helper"))
    return ("spawn_agent",)


def _aider(draft):
    if draft.maybe(0.3):
        draft.arguments += ["--model", "gpt-4.1"]
    if draft.maybe(0.35):
        draft.add(f"{draft.start}/NOTES.md", draft.filled("{rule}\n"))
        if draft.maybe(0.5):
            draft.environment["AIDER_READ"] = "NOTES.md"
        else:
            draft.arguments += ["--read", "NOTES.md"]
    return ()


_SETUPS = {
    add.__name__[1:].replace("_", "-"): add
    for add in (_claude_code, _codex_cli, _gemini_cli, _opencode, _copilot_cli, _cline, _aider)
}


def add_setup(draft):
    """Each harness's function returns the subagents that its agent could start."""
    subagents = _SETUPS[draft.harness](draft) if draft.harness in _SETUPS else ()
    if subagents and draft.maybe(0.12):
        draft.subagent = draft.one(*subagents)
