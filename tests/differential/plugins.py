"""Plugins and extensions, installed as each harness stores them. Some are switched off."""

from tests.differential.hooks import EVENTS, hooks_table
from tests.differential.parts import SKILL_NAMES, skill_text


def _claude_code(draft, name, is_on):
    folder = f"home/.claude/plugins/cache/ours/{name}/1.0.0"
    entry = {"scope": "user", "installPath": "{{ROOT}}/" + folder, "version": "1.0.0"}
    draft.add_keys("home/.claude/plugins/installed_plugins.json", {"version": 2, "plugins": {f"{name}@ours": [entry]}})
    market = "home/.claude/plugins/marketplaces/ours"
    source = {"source": {"source": "github", "repo": "example/ours"}, "lastUpdated": "2026-12-01T00:00:00Z"}
    draft.add_keys(
        "home/.claude/plugins/known_marketplaces.json", {"ours": {**source, "installLocation": "{{ROOT}}/" + market}}
    )
    listing = {"name": "ours", "owner": {"name": "Team"}, "plugins": [{"name": name, "source": f"./{name}"}]}
    draft.add_keys(f"{market}/.claude-plugin/marketplace.json", listing)
    settings = f"{draft.one('home', draft.start)}/.claude/settings.json"
    draft.add_keys(settings, {"enabledPlugins": {f"{name}@ours": is_on}})
    draft.add_keys(f"{folder}/.claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
    return folder, "${CLAUDE_PLUGIN_ROOT}"


def _codex_cli(draft, name, is_on):
    folder = f"home/.codex/plugins/cache/ours/{name}/local"
    draft.add_keys("home/.codex/config.toml", {"plugins": {f"{name}@ours": {"enabled": is_on}}})
    draft.add_keys(f"{folder}/.codex-plugin/plugin.json", {"name": name})
    return folder, "${PLUGIN_ROOT}"


def _gemini_cli(draft, name, is_on):
    folder = f"home/.gemini/extensions/{name}"
    context = draft.one({}, {"contextFileName": "AGENTS.md"}, {"contextFileName": ["GEMINI.md", "rules/style.md"]})
    draft.add_keys(f"{folder}/gemini-extension.json", {"name": name, "version": "1.0.0", **context})
    if not is_on:
        draft.add_keys("home/.gemini/extensions/extension-enablement.json", {name: {"overrides": ["!{{ROOT}}/*"]}})
    return folder, "${extensionPath}"


def _copilot_cli(draft, name, is_on):
    folder = f"home/.copilot/installed-plugins/ours/{name}"
    entry = {"name": name, "marketplace": "ours", "installed_at": "2026-12-01T00:00:00Z", "enabled": is_on}
    draft.add_keys("home/.copilot/config.json", {"installedPlugins": [{**entry, "cache_path": "{{ROOT}}/" + folder}]})
    draft.add_keys("home/.copilot/settings.json", {"enabledPlugins": {f"{name}@ours": is_on}})
    draft.add_keys(f"{folder}/{draft.one('', '.claude-plugin/', '.github/plugin/')}plugin.json", {"name": name})
    return folder, "${PLUGIN_ROOT}"


def _cline(draft, name, is_on):
    folder = f"home/.agents/plugins/{name}"
    schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
    draft.add_keys(f"{folder}/plugin.json", {"$schema": schema, "name": name})
    if not is_on:
        draft.add_keys("home/.cline/data/settings/global-settings.json", {"disabledAgentPlugins": [name]})
    return folder, None


_INSTALLERS = {
    "claude-code": _claude_code,
    "codex-cli": _codex_cli,
    "gemini-cli": _gemini_cli,
    "copilot-cli": _copilot_cli,
    "cline": _cline,
}
_PREFIXES_SKILLS = ("claude-code", "codex-cli", "cline")


def add_plugins(draft):
    if draft.harness not in _INSTALLERS or not draft.maybe(0.45):
        return
    for name in draft.some(("team", "security", "docs-kit"), 1, 2):
        folder, variable = _INSTALLERS[draft.harness](draft, name, draft.maybe(0.8))
        for skill in draft.some(SKILL_NAMES, 1, 2):
            path = f"{folder}/skills/{skill}/SKILL.md"
            draft.add(path, skill_text(draft, skill, path))
            draft.skills.append(f"{name}:{skill}" if draft.harness in _PREFIXES_SKILLS else skill)
        for file in draft.some(("agents/reviewer.md", "commands/ship.md"), 0, 2):
            draft.add(f"{folder}/{file}", draft.agent(file.rpartition("/")[2].removesuffix(".md")))
        for file in draft.some(("AGENTS.md", "CLAUDE.md", "GEMINI.md", "rules/style.md"), 1, 3):
            draft.add(f"{folder}/{file}", draft.filled("{rule}\n"))
        if draft.harness in EVENTS and draft.maybe(0.4):
            draft.add_keys(f"{folder}/hooks/hooks.json", {"hooks": hooks_table(draft, folder, variable)})
